//! The `Random` control: the same bodies, senses and plans, chosen among by lot.

use arrayvec::ArrayVec;

use super::{
    Beliefs, RetreatCondition,
    agent::{director::Mind, plan::Plan},
    clock::Clock,
    dice::Purpose,
    rules::Rules,
    unit::Identity,
};
use crate::scenario::{Mode, Named, State};

/// A unit draws again when its plan ends, or after this many seconds.
const LONGEST_CHOICE: f32 = 5.0;

/// The mean seconds between one officer's retreats. It makes battles about as long as usual.
const RETREAT_INTERVAL: f32 = 600.0;

fn draw<T: Copy>(rules: &Rules, clock: Clock, unit: &Identity, lots: &[T]) -> T {
    let throw = rules.rng.hash(Purpose::RandomControl, [unit.id.0, clock.now, 0]);
    lots[(throw % lots.len() as u64) as usize]
}

/// Puts a unit in any state that has a plan, whatever it knows or has been told.
pub fn direct(rules: &Rules, clock: Clock, unit: &Identity, mind: &mut Mind) {
    if mind.plan.is_some_and(|plan| clock.since(plan.began) < LONGEST_CHOICE) {
        return;
    }
    // An interrupt needs a cause, such as a mark to shoot at, which no lot can give.
    let can_be_drawn = |state: &State| !state.is_interrupt() && *state != State::Captured;
    let lots: ArrayVec<_, { State::ALL.len() }> =
        State::ALL.iter().copied().filter(can_be_drawn).collect();
    let state = draw(rules, clock, unit, &lots);
    if let Some(action) = rules.behaviour(state).filter(|_| state.runs_a_plan()) {
        mind.end(state);
        mind.plan = Some(Plan::new(action, clock));
    }
}

/// An officer's cause to retreat at this look: by his beliefs, or under the control by lot.
pub fn cause(
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    beliefs: &Beliefs,
) -> Option<RetreatCondition> {
    if rules.mode(unit.side) != Mode::Random {
        return beliefs.cause(&rules.army(unit.side).retreat);
    }
    let chance = rules.think_period as f32 * clock.step() / RETREAT_INTERVAL;
    let retreats = rules.rng.share(Purpose::RandomControl, [unit.id.0, clock.now, 1]) < chance;
    retreats.then(|| draw(rules, clock, unit, &RetreatCondition::ALL))
}
