//! Many jobs, shared out among threads.

use std::sync::{Mutex, PoisonError, mpsc};

/// Each thread does jobs with its own copy of `work`. `take` gets the results on this thread, as
/// they come, and an error from it stops the rest.
pub fn share_out<Job, Done: Send, Error>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: usize,
    work: impl FnMut(Job) -> Done + Clone + Send,
    take: impl FnMut(Done) -> Result<(), Error>,
) -> Result<(), Error> {
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    std::thread::scope(|scope| {
        // Made in here, so that an error drops the receiver and the workers stop.
        let (sender, results) = mpsc::sync_channel(0);
        for (sender, work) in vec![(sender, work); threads] {
            scope.spawn(move || {
                std::iter::from_fn(next_job).map(work).try_for_each(|done| sender.send(done).ok())
            });
        }
        results.into_iter().try_for_each(take)
    })
}
