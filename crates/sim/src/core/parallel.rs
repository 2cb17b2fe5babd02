//! The threads that share a large battle's units.
//!
//! A tick has a score of short parallel passes. Rayon's parallel iterators sleep between them and hand
//! each unit to whichever thread is free: on two threads they ran a battle of 1,000 units at 60% of the
//! rate that it reaches here, and one of 10,000 or more at about 90%. So we take only its pool. The
//! helpers stay awake through a tick, half of the threads keep to each side, and each run of units goes
//! to the same one, and so to one core's cache, until another has nothing to do.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::{ecs::query::ArchetypeFilter, platform::time::Instant, prelude::*};
use rayon::Yield;
use warhive_scenario::Side;

use super::{
    columns::{Columns, Units, runs},
    late_helpers::LateHelpers,
    thread_pool::LazyPool,
};

/// A thread is worth waking only for at least this many units.
const FEWEST_UNITS_EACH: usize = 400;

/// Threads take this many units at a time.
pub const RUN: usize = 128;

/// One thread's jobs.
#[repr(align(128))] // They lie side by side, and must not share a cache line.
struct Queue<J>(Mutex<VecDeque<J>>);

impl<J> Queue<J> {
    fn take(&self, pop: fn(&mut VecDeque<J>) -> Option<J>) -> Option<J> {
        pop(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

#[derive(Resource)]
pub struct TickThreads {
    /// The most threads to use, the calling one included.
    pub threads: usize,
    helpers: LazyPool,
    pub lateness: LateHelpers,
    /// For benchmarks on one thread: the time in passes so far, less each one's longest job.
    pub divisible: Option<Mutex<Duration>>,
}

impl Default for TickThreads {
    fn default() -> Self {
        Self { threads: 1, helpers: default(), lateness: default(), divisible: None }
    }
}

impl TickThreads {
    /// The threads at work in this tick.
    pub fn size(&self) -> usize {
        1 + self.helpers_at_work().map_or(0, rayon::ThreadPool::current_num_threads)
    }

    fn helpers_at_work(&self) -> Option<&rayon::ThreadPool> {
        self.helpers.get().filter(|_| !self.lateness.are_left_out())
    }

    /// Wakes as many helpers as these units need. They stay awake until the result is dropped.
    pub fn wake(&mut self, units: usize) -> Option<Arc<()>> {
        let wanted = self.threads.min(units / FEWEST_UNITS_EACH).max(1);
        self.helpers.resize(wanted - 1);
        self.helpers.get()?;
        self.lateness.begin_tick(Instant::now());
        let (helpers, awake) = (self.helpers_at_work()?, Arc::new(()));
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

    /// Does every job, in no set order. Each comes with the side whose data it works on. Each thread has
    /// one of the `scratches` to itself.
    pub fn share<J: Send, S: Send>(
        &self,
        jobs: impl IntoIterator<Item = (Side, J)>,
        scratches: &mut [S],
        work: impl Fn(J, &mut S) + Sync,
    ) {
        // Through a pointer, so that a pass's body is compiled once.
        let work: &(dyn Fn(J, &mut S) + Sync) = &work;
        let ([own, others @ ..], jobs) = (&mut scratches[..self.size()], jobs.into_iter()) else {
            return;
        };
        let Some(helpers) = self.helpers_at_work() else {
            return self.work_alone(jobs.map(|(_, job)| job), own, work);
        };

        let mut dealt: Vec<_> = (0..self.size()).map(|_| VecDeque::new()).collect();
        let mut turns = [0, 1].map(|first| (first..self.size()).step_by(2).cycle());
        for (side, job) in jobs {
            dealt[turns[side as usize].next().unwrap_or(0)].push_back(job);
        }
        let helping = (dealt.iter().map(VecDeque::len).sum::<usize>().max(1) - 1).min(others.len());
        let queues: Vec<_> = dealt.into_iter().map(|it| Queue(Mutex::new(it))).collect();
        let take_part = &|thread: usize, scratch: &mut S| {
            std::iter::from_fn(|| queues[thread].take(VecDeque::pop_front))
                .for_each(|job| work(job, scratch));
            for other in queues[thread + 1..].iter().chain(&queues[..thread]) {
                std::iter::from_fn(|| other.take(VecDeque::pop_back))
                    .for_each(|job| work(job, scratch));
            }
        };
        let started = &AtomicUsize::new(0);
        helpers.in_place_scope(|scope| {
            let busy = Arc::new(());
            for (scratch, thread) in others.iter_mut().zip(1..=helping) {
                let busy = busy.clone();
                scope.spawn(move |_| {
                    started.fetch_add(1, Relaxed);
                    take_part(thread, scratch);
                    drop(busy);
                });
            }
            take_part(0, own);
            if started.load(Relaxed) < helping {
                let since = Instant::now();
                while started.load(Relaxed) < helping {
                    std::thread::yield_now();
                }
                self.lateness.note_wait(since.elapsed());
            }
            // The scope would wait too, but by sleeping, and waking takes longer than a job.
            while Arc::strong_count(&busy) > 1 {
                std::thread::yield_now();
            }
        });
    }

    fn work_alone<J, S>(
        &self,
        jobs: impl Iterator<Item = J>,
        scratch: &mut S,
        work: &dyn Fn(J, &mut S),
    ) {
        let Some(divisible) = &self.divisible else {
            return jobs.for_each(|job| work(job, scratch));
        };
        let (mut all, mut longest) = (Duration::ZERO, Duration::ZERO);
        for job in jobs {
            let started = Instant::now();
            work(job, scratch);
            let spent = started.elapsed();
            (all, longest) = (all + spent, longest.max(spent));
        }
        *divisible.lock().unwrap_or_else(PoisonError::into_inner) += all - longest;
    }

    /// The same, for jobs that need no scratch.
    pub fn each<J: Send>(
        &self,
        jobs: impl IntoIterator<Item = (Side, J)>,
        work: impl Fn(J) + Sync,
    ) {
        self.share(jobs, &mut vec![(); self.size()], |job, ()| work(job));
    }

    /// Runs `work` on each unit that is `due`.
    pub fn each_unit<D: Columns, F: ArchetypeFilter, S: Send>(
        &self,
        units: &mut Units<D, F>,
        scratches: &mut [S],
        due: impl Fn(&D::Row<'_>) -> bool + Sync,
        work: impl Fn(D::Row<'_>, &mut S) + Sync,
    ) {
        self.share(runs(units, RUN), scratches, |(count, mut run), scratch| {
            // Cut again here, the compiler knows every column's length, and drops those that `due` does not read.
            let mut run = D::split_off(&mut run, count);
            for index in 0..count {
                if due(&D::row(&mut run, index)) {
                    work(D::row(&mut run, index), scratch);
                }
            }
        });
    }
}
