//! What a body remembers of its dealings with friends, from one move to the next.

use bevy::prelude::*;
use serde::Serialize;
use warhive_tactics::Tick;

use crate::core::{Clock, HaltCause};

/// Two goals this near, in metres, are the same.
pub const SAME_GOAL: f32 = 3.0;
/// It does not give the same cause again within this many seconds.
const SAYS_AGAIN: f32 = 30.0;

/// Where a body stands in place of a goal that friends hold.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Substitute {
    pub goal: Vec2,
    pub place: Vec2,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Traffic {
    pub velocity: Vec2,
    /// When it came to rest, if it means to stay.
    pub settled: Option<Tick>,
    pub waiting_since: Option<Tick>,
    /// Since when friends who could let it through have barred its way, and until when they do let it.
    pub blocked_since: Option<Tick>,
    pub let_through_until: Tick,
    /// It has narrowed its front to pass between friends, and keeps it so until this tick.
    pub narrow_until: Tick,
    /// The end of a leg round friends, and when it will think again.
    pub detour: Option<(Vec2, Tick)>,
    pub substitute: Option<Substitute>,
    /// Where it is stepping aside to.
    pub aside: Option<Vec2>,
    /// Until this tick, it takes a crossing to be still in use.
    pub crossing_taken_until: Tick,
    /// Why it last stopped short of its goal, and when that last held.
    pub said: Option<(HaltCause, Tick)>,
}

impl Traffic {
    /// Notes a move. Returns its cause for a halt, if that is news.
    pub fn end_move(
        &mut self,
        clock: Clock,
        velocity: Vec2,
        is_moving: bool,
        is_hindered: bool,
        halt: Option<HaltCause>,
    ) -> Option<HaltCause> {
        self.velocity = velocity;
        self.settled = (!is_moving && !is_hindered).then(|| self.settled.unwrap_or(clock.now));
        if !is_hindered {
            (self.waiting_since, self.blocked_since) = (None, None);
        }
        let cause = halt?;
        let before = self.said.replace((cause, clock.now));
        before
            .is_none_or(|(said, when)| said != cause || clock.since(when) > SAYS_AGAIN)
            .then_some(cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_given_once_while_it_lasts_and_again_after_a_while() {
        let mut traffic = Traffic::default();
        let mut says = |second: u32, cause| {
            traffic
                .end_move(Clock { now: second, rate: 1 }, Vec2::ZERO, false, true, Some(cause))
                .is_some()
        };
        assert_eq!((0..100).filter(|&second| says(second, HaltCause::CrossingTaken)).count(), 1);
        assert!(
            says(100, HaltCause::Enemy)
                && !says(120, HaltCause::Enemy)
                && says(160, HaltCause::Enemy)
        );
    }

    #[test]
    fn a_body_has_settled_only_if_it_neither_moves_nor_waits() {
        let mut traffic = Traffic::default();
        let mut settled = |now, is_moving, is_hindered| {
            traffic.end_move(Clock { now, rate: 1 }, Vec2::ZERO, is_moving, is_hindered, None);
            traffic.settled
        };
        let found = [
            settled(1, true, false),
            settled(2, false, true),
            settled(3, false, false),
            settled(4, false, false),
        ];
        assert_eq!(found, [None, None, Some(3), Some(3)]);
    }
}
