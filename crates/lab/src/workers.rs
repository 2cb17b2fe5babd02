//! Many jobs, shared out among threads.

use std::sync::mpsc;

use rayon::{ThreadPoolBuilder, prelude::*};

/// Each thread does jobs with its own copy of `work`. `take` gets the results on this thread, as
/// they come, and an error from it stops the rest.
pub fn run_in_parallel<Job: Send, Done: Send, Error>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: usize,
    work: impl FnMut(Job) -> Done + Clone + Send,
    take: impl FnMut(Done) -> Result<(), Error>,
) -> Result<(), Error> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
    pool.expect("the system has threads to give").in_place_scope(|scope| {
        // Made in here, so that an error drops the receiver and the workers stop.
        let (sender, results) = mpsc::sync_channel(0);
        scope.spawn(move |_| {
            let jobs = jobs.par_bridge();
            jobs.try_for_each_with((sender, work), |(sender, work), job| {
                sender.send(work(job)).ok()
            });
        });
        results.into_iter().try_for_each(take)
    })
}
