//! The `Random` control: the same bodies, senses and plans, chosen among by lot.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use warhive_scenario::{Mode, Named, State};
use warhive_tactics::RngPurpose;

use crate::{
    agent::{Mind, Plan},
    core::{Clock, Identity, RetreatCondition, Rules, ThinkSchedule},
    knowledge::Officer,
};

/// A unit draws again when its plan ends, or after this many seconds.
const LONGEST_CHOICE: f32 = 5.0;

/// The mean seconds between one officer's retreats. It makes battles about as long as usual.
const RETREAT_INTERVAL: f32 = 600.0;

fn draw<T: Copy>(rules: &Rules, clock: Clock, unit: &Identity, lots: &[T]) -> T {
    let throw = rules.rng.hash(RngPurpose::RandomControl, [unit.id.0, clock.now, 0]);
    lots[(throw % lots.len() as u64) as usize]
}

/// Puts a unit in any state that has a plan, whatever it knows or has been told.
fn pick_random_state(rules: &Rules, clock: Clock, unit: &Identity, mind: &mut Mind) {
    if mind.plan.is_some_and(|plan| clock.since(plan.began) < LONGEST_CHOICE) {
        return;
    }
    // An interrupt needs a cause, such as a mark to shoot at, which no lot can give.
    let can_be_drawn =
        |state: &State| !state.is_interrupt() && !matches!(state, State::Captured | State::Fled);
    let lots: ArrayVec<_, { State::ALL.len() }> =
        State::ALL.iter().copied().filter(can_be_drawn).collect();
    let state = draw(rules, clock, unit, &lots);
    if let Some(action) = rules.behaviour(state).filter(|_| state.runs_a_plan()) {
        mind.end(state);
        mind.plan = Some(Plan::new(action, clock));
    }
}

pub fn pick_random_states(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut units: Query<(&ThinkSchedule, &Identity, &mut Mind)>,
) {
    for (schedule, unit, mut mind) in &mut units {
        if schedule.thinks && rules.mode(unit.side) == Mode::Random && mind.pad.is_none() {
            pick_random_state(&rules, *clock, unit, &mut mind);
        }
    }
}

/// Draws, for each officer who is about to assess, whether he has cause to retreat.
pub fn pick_random_retreats(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut officers: Query<(&ThinkSchedule, &Identity, &mut Officer)>,
) {
    let chance = rules.think_period as f32 * clock.step() / RETREAT_INTERVAL;
    for (schedule, unit, mut officer) in &mut officers {
        if schedule.looks && rules.mode(unit.side) == Mode::Random {
            let throw = rules.rng.share(RngPurpose::RandomControl, [unit.id.0, clock.now, 1]);
            officer.cause_by_lot =
                (throw < chance).then(|| draw(&rules, *clock, unit, &RetreatCondition::ALL));
        }
    }
}
