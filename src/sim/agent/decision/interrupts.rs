//! When a unit leaves its duty for a while: for fear, for its wounds, or to ply its trade.

use super::director::Director;
use crate::{
    scenario::{ParentState, State, Stimulus},
    sim::agent::{mind::Mind, morale::MoraleState, planning::Plan},
};

/// A patient whose nurse has said nothing for this many seconds goes back to his duty.
const CARE_LAPSES: f32 = 3.0;

impl Director<'_> {
    /// Only a rout comes before a fight: a patient who turned his back on a blow would not last.
    pub(super) fn interrupt(&self, mind: &Mind, stimulus: Stimulus) -> Option<State> {
        let Self { rules, clock, unit, body, blackboard, orders } = *self;
        let is_leaving = matches!(mind.duty, State::Withdraw | State::Retreating);
        if mind.morale_state == MoraleState::Routed {
            return Some(State::Routed);
        }
        if is_leaving || stimulus >= Stimulus::Contact {
            return None;
        }
        let is_cared_for = |then| {
            clock.since(then) <= CARE_LAPSES
                && body.health < rules.settings.economy.nursed_to * rules.kind(unit).health
        };
        if blackboard.cared_for.is_some_and(is_cared_for) {
            return Some(State::Convalesce);
        }
        let is_pressed = |range| blackboard.is_pressed(body.position, range);
        if mind.morale_state == MoraleState::Wavering
            && is_pressed(rules.army(unit.side).morale.danger_range)
        {
            return Some(State::Waver);
        }
        blackboard.work_targets.as_ref().filter(|_| mind.duty != State::Ambush)?;

        let (kind, is_foraging) = (rules.kind(unit), mind.duty.parent() == ParentState::Foraging);
        // A gatherer at work takes his load home as he always does.
        let has_spoils =
            body.load > 0.0 && (mind.state == State::Scavenge || !(kind.gathers && is_foraging));
        let may_scavenge =
            kind.scavenges && !orders.keeps_back && !rules.is_injured(unit, body.health);
        match stimulus {
            Stimulus::Sight => None,
            _ if blackboard.mark().is_some() => Some(State::Shoot),
            _ if kind.nurses
                && (blackboard.patient().is_some() || !(is_foraging || kind.fights)) =>
            {
                Some(State::Tend)
            }
            _ if may_scavenge && (blackboard.remains().is_some() || has_spoils) => {
                (!is_pressed(kind.wary)).then_some(State::Scavenge)
            }
            _ => None,
        }
    }

    pub(super) fn keep_to(&self, mind: &mut Mind, interrupt: State) {
        if mind.state != interrupt || mind.plan.is_none() {
            (mind.state, mind.reaction, mind.cause) = (interrupt, None, None);
            mind.plan = self.rules.behaviour(interrupt).map(|action| Plan::new(action, self.clock));
        }
    }
}
