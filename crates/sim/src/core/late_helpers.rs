//! Leaves a battle's helper threads out while other programs have their cores.
//!
//! A pass cannot end until each helper has looked in. One that has no core takes milliseconds to,
//! in each of a tick's passes, which makes a small battle a hundred times slower than on one thread.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use bevy::platform::time::Instant;

/// A tick's waiting that is put up with. A helper that has a core wakes well within it.
const TOLERATED: Duration = Duration::from_millis(2);

/// They are left out for this many times as long as they were waited for, which bounds the loss.
const PENALTY: u32 = 20;

#[derive(Default)]
pub struct LateHelpers {
    /// For tests, which must know that the work was shared.
    pub is_forgiven: bool,
    nanoseconds_waited: AtomicU64,
    left_out_until: Option<Instant>,
}

impl LateHelpers {
    /// For a helper who had not begun when there was no work left.
    pub fn note_wait(&self, waited: Duration) {
        self.nanoseconds_waited.fetch_add(waited.as_nanos() as u64, Relaxed);
    }

    pub fn begin_tick(&mut self, now: Instant) {
        let waited = Duration::from_nanos(std::mem::take(self.nanoseconds_waited.get_mut()));
        if waited > TOLERATED && !self.is_forgiven {
            self.left_out_until = Some(now + waited * PENALTY);
        }
        self.left_out_until.take_if(|until| *until <= now);
    }

    pub fn are_left_out(&self) -> bool {
        self.left_out_until.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn helpers_who_kept_a_tick_waiting_are_left_out_and_then_tried_again() {
        let (start, mut helpers) = (Instant::now(), LateHelpers::default());
        let mut are_left_out = |waits: &[u64], at| {
            waits.iter().for_each(|&it| helpers.note_wait(Duration::from_millis(it)));
            helpers.begin_tick(start + Duration::from_millis(at));
            helpers.are_left_out()
        };
        assert!((0..10).all(|at| !are_left_out(&[1], at)));
        assert!(are_left_out(&[3, 2], 10) && are_left_out(&[], 109));
        assert!(!are_left_out(&[], 110));
    }
}
