//! How often a body moves. One that is far from any enemy, and only stands or marches straight on,
//! takes long steps.

use bevy::prelude::*;
use serde::Serialize;
use warhive_tactics::Tick;

use super::living_members::LivingMembers;

/// A long step lasts this many think periods.
const LONG_STEP: u32 = 5;

/// What a body must stop and think about, if it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
struct RethinkCues {
    in_ranks: usize,
    stragglers: usize,
    /// When its latest order was given, and when its leader began his step of it.
    ordered: Tick,
    step_began: Option<Tick>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Rhythm {
    next_move: Tick,
    /// That of the step under way.
    velocity: Vec2,
    cues: RethinkCues,
}

impl Rhythm {
    /// `None` if the body is in the middle of a long step. Otherwise this sets the length of the
    /// next, and returns what is left undone of one that it cuts short.
    pub fn begin_move(
        &mut self,
        living: &mut LivingMembers,
        step_began: Option<Tick>,
    ) -> Option<Vec2> {
        let now = RethinkCues {
            in_ranks: living.in_ranks().count() + living.dormant_count(),
            stragglers: living.present().filter(|man| man.member.place.is_none()).count(),
            ordered: living.in_ranks().map(|man| man.member.ordered).max().unwrap_or(0),
            step_began,
        };
        let is_calm = std::mem::replace(&mut self.cues, now) == now
            && living.dormant.is_some()
            && living.in_ranks().all(|man| man.member.nearest_enemy.is_none());
        let clock = living.clock;
        if is_calm && clock.now < self.next_move {
            return None;
        }
        let undone = self.next_move.saturating_sub(clock.now) as f32 * clock.step();

        living.period *= if is_calm { LONG_STEP } else { 1 };
        self.next_move = clock.now + living.period;
        Some(self.velocity * undone)
    }

    /// Notes a move at this velocity, which the body can keep up for so many seconds more.
    pub fn end_move(&mut self, living: &LivingMembers, velocity: Vec2, seconds: f32) {
        let long_step = (LONG_STEP * living.rules.think_period) as f32 * living.clock.step();
        self.velocity = velocity;
        if seconds < 2.0 * long_step {
            self.cues = default();
        }
    }
}
