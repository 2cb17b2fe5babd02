//! The threads that share a large battle's units.
//!
//! A tick has ten short parallel passes. Bevy's pool sleeps between them and hands each unit to
//! whichever thread is free, which cost about as much as the second thread saved. Here the helpers
//! stay awake through a tick, and a unit keeps to one thread, and so to one core's cache.

use std::sync::{Arc, Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

use super::UnitId;

/// A thread is worth waking only for at least this many units.
const FEWEST_UNITS_EACH: usize = 400;

/// So many consecutive ids keep to one thread. They mostly stand together.
const BLOCK: usize = 256;

/// A thread takes this many units at a time: first its own, and then what others have left.
const HELPING: usize = 32;

pub struct Crew {
    /// The most threads to use, the calling one included.
    pub threads: usize,
    helpers: Option<ThreadPool>,
}

impl Default for Crew {
    fn default() -> Self {
        Self { threads: 1, helpers: None }
    }
}

impl Crew {
    /// The threads at work in this tick.
    pub fn size(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Wakes as many helpers as these units need. They stay awake until the result is dropped.
    pub fn muster(&mut self, units: usize) -> Option<Arc<()>> {
        let wanted = self.threads.min(units / FEWEST_UNITS_EACH).max(1);
        if wanted != self.size() {
            // If the system has no threads to give, this one does the work alone.
            let start = || ThreadPoolBuilder::new().num_threads(wanted - 1).build().ok();
            self.helpers = (wanted > 1).then(start).flatten();
        }
        let (helpers, shift) = (self.helpers.as_ref()?, Arc::new(()));
        let on_duty = Arc::downgrade(&shift);
        helpers.spawn_broadcast(move |_| {
            while on_duty.strong_count() > 0 {
                if rayon_core::yield_now() != Some(Yield::Executed) {
                    std::thread::yield_now();
                }
            }
        });
        Some(shift)
    }

    /// Runs `work` on every item. Each thread has one of the `desks` to itself.
    pub fn share<T: Send, D: Send>(
        &self,
        items: impl Iterator<Item = (UnitId, T)>,
        desks: &mut [D],
        work: impl Fn(T, &mut D) + Sync,
    ) {
        let size = self.size();
        let room = items.size_hint().1.unwrap_or(0) / size + BLOCK;
        let mut lanes: Vec<_> = (0..size).map(|_| Vec::with_capacity(room)).collect();
        let (mut block, mut lane) = (0, 0);
        items.for_each(|(id, item)| {
            if id.index() / BLOCK != block {
                (block, lane) = (id.index() / BLOCK, id.index() / BLOCK % size);
            }
            lanes[lane].push(Some(item));
        });
        let lanes: Vec<_> =
            lanes.iter_mut().map(|lane| Mutex::new(lane.chunks_mut(HELPING))).collect();
        let run = |own: usize, desk: &mut D| {
            for lane in (own..own + size).map(|lane| lane % size) {
                let next = || {
                    let mut helpings = lanes[lane].lock().unwrap_or_else(PoisonError::into_inner);
                    if lane == own { helpings.next() } else { helpings.next_back() }
                };
                while let Some(helping) = next() {
                    helping.iter_mut().filter_map(Option::take).for_each(|item| work(item, desk));
                }
            }
        };
        let [first, others @ ..] = &mut desks[..size] else { return };
        let Some(helpers) = &self.helpers else { return run(0, first) };
        helpers.in_place_scope(|scope| {
            let (run, busy) = (&run, Arc::new(()));
            for desk in others {
                let busy = busy.clone();
                scope.spawn(move |_| {
                    run(1 + rayon_core::current_thread_index().unwrap_or(0), desk);
                    drop(busy);
                });
            }
            run(0, first);
            // The scope would wait too, but by sleeping, and waking takes longer than a helping.
            while Arc::strong_count(&busy) > 1 {
                std::thread::yield_now();
            }
        });
    }
}
