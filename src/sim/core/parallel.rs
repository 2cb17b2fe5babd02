//! The threads that share a large battle's units.
//!
//! A tick has a dozen short parallel passes. Rayon's parallel iterators sleep between them and hand
//! each unit to whichever thread is free: in the `throughput` benchmark, two threads ran at 60% of
//! the rate that they reach here. So we take only its pool. The helpers stay awake through a tick,
//! and each side keeps to one thread, and so to one core's cache, until another has nothing to do.

use std::sync::{
    Arc, Mutex, TryLockError,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use arrayvec::ArrayVec;
use bevy::{
    ecs::query::{IterQueryData, QueryFilter, QueryItem},
    prelude::*,
};
use rayon::{ThreadPoolBuilder, Yield};

use super::unit::Sides;

/// A thread is worth waking only for at least this many units.
const FEWEST_UNITS_EACH: usize = 400;

/// Threads that share a lane take this many items at a time.
const CHUNK: usize = 32;

type Start<'a, T, D> = &'a mut (dyn FnMut(&mut D, &AtomicBool) -> Vec<T> + Send);

/// One side's part of a pass.
#[repr(align(128))] // Two lie side by side, and must not share a cache line.
struct Lane<'a, T, D> {
    /// The job that starts it, until a thread takes that. Then the items left for any thread.
    work: Mutex<(Option<Start<'a, T, D>>, Vec<T>)>,
    is_wanted: AtomicBool,
}

impl<'a, T, D> Lane<'a, T, D> {
    /// `start` works through the items until its flag is raised, and returns the rest.
    fn new(start: Start<'a, T, D>) -> Self {
        Self { work: Mutex::new((Some(start), Vec::new())), is_wanted: AtomicBool::new(false) }
    }

    fn finish(&self, scratch: &mut D, work: impl Fn(T, &mut D)) {
        loop {
            let chunk: ArrayVec<_, CHUNK> = match self.work.try_lock() {
                Ok(mut held) => {
                    let (start, left) = &mut *held;
                    if let Some(start) = start.take() {
                        *left = start(scratch, &self.is_wanted);
                    }
                    left.drain(left.len().saturating_sub(CHUNK)..).collect()
                }
                Err(TryLockError::WouldBlock) => {
                    self.is_wanted.store(true, Relaxed);
                    std::thread::yield_now();
                    continue;
                }
                Err(TryLockError::Poisoned(_)) => return,
            };
            if chunk.is_empty() {
                return;
            }
            chunk.into_iter().for_each(|item| work(item, scratch));
        }
    }
}

/// Works through one side's units that are due until the flag is raised, and returns the rest.
fn start_on<'w, 's, D: IterQueryData, F: QueryFilter, S>(
    units: &'w mut Query<'_, 's, D, F>,
    due: impl Fn(&QueryItem<'w, 's, D>) -> bool,
    work: impl Fn(QueryItem<'w, 's, D>, &mut S),
) -> impl FnMut(&mut S, &AtomicBool) -> Vec<QueryItem<'w, 's, D>> {
    let mut units = Some(units);
    move |scratch, is_wanted| {
        let mut left = Vec::new();
        units.take().into_iter().flatten().filter(&due).for_each(|unit| {
            if is_wanted.load(Relaxed) { left.push(unit) } else { work(unit, scratch) }
        });
        left
    }
}

#[derive(Resource)]
pub struct TickThreads {
    /// The most threads to use, the calling one included.
    pub threads: usize,
    helpers: Option<rayon::ThreadPool>,
}

impl Default for TickThreads {
    fn default() -> Self {
        Self { threads: 1, helpers: None }
    }
}

impl TickThreads {
    /// The threads at work in this tick.
    pub fn size(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, rayon::ThreadPool::current_num_threads)
    }

    /// Wakes as many helpers as these units need. They stay awake until the result is dropped.
    pub fn wake(&mut self, units: usize) -> Option<Arc<()>> {
        let wanted = self.threads.min(units / FEWEST_UNITS_EACH).max(1);
        if wanted != self.size() {
            // If the system has no threads to give, this one does the work alone.
            let start = || ThreadPoolBuilder::new().num_threads(wanted - 1).build().ok();
            self.helpers = (wanted > 1).then(start).flatten();
        }
        let (helpers, awake) = (self.helpers.as_ref()?, Arc::new(()));
        let keeps_awake = Arc::downgrade(&awake);
        helpers.spawn_broadcast(move |_| {
            while keeps_awake.strong_count() > 0 {
                if rayon::yield_now() != Some(Yield::Executed) {
                    std::thread::yield_now();
                }
            }
        });
        Some(awake)
    }

    /// Runs `own` here and the other jobs on the helpers, and returns when all are done.
    fn run(&self, own: impl FnOnce(), others: impl Iterator<Item = impl FnOnce() + Send>) {
        let Some(helpers) = &self.helpers else {
            own();
            return others.for_each(|job| job());
        };
        helpers.in_place_scope(|scope| {
            let busy = Arc::new(());
            for job in others {
                let busy = busy.clone();
                scope.spawn(move |_| {
                    job();
                    drop(busy);
                });
            }
            own();
            // The scope would wait too, but by sleeping, and waking takes longer than a chunk.
            while Arc::strong_count(&busy) > 1 {
                std::thread::yield_now();
            }
        });
    }

    /// Runs the defenders' job and the aggressors', at once if there is a helper.
    pub fn both(&self, defenders: impl FnOnce(), aggressors: impl FnOnce() + Send) {
        self.run(defenders, [aggressors].into_iter());
    }

    /// Runs `work` on each unit that is `due`. Each thread has one of the `scratches` to itself.
    pub fn each_unit<D: IterQueryData, S: Send>(
        &self,
        units: &mut Sides<D>,
        scratches: &mut [S],
        due: impl Fn(&QueryItem<D>) -> bool + Sync,
        work: impl Fn(QueryItem<D>, &mut S) + Sync,
    ) where
        for<'w, 's> QueryItem<'w, 's, D>: Send,
    {
        let mut defenders = start_on(&mut units.0, &due, &work);
        let mut aggressors = start_on(&mut units.1, &due, &work);
        self.share(&[Lane::new(&mut defenders), Lane::new(&mut aggressors)], scratches, &work);
    }

    fn share<T: Send, D: Send>(
        &self,
        lanes: &[Lane<T, D>; 2],
        scratches: &mut [D],
        work: impl Fn(T, &mut D) + Sync,
    ) {
        let take_part = &|thread: usize, scratch: &mut D| {
            lanes[thread % 2].finish(scratch, &work);
            lanes[1 - thread % 2].finish(scratch, &work);
        };
        let [own, others @ ..] = &mut scratches[..self.size()] else { return };
        let others =
            others.iter_mut().zip(1..).map(|(scratch, thread)| move || take_part(thread, scratch));
        self.run(|| take_part(0, own), others);
    }
}
