//! Whether the state that a unit enters agrees with the orders in force.

use warhive_scenario::{OrderKind, ParentState, State};
use warhive_sim::{Battle, UnitSample};

use super::figures::SideMeasures;

#[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
fn agrees(order: OrderKind, state: State, (fights, hunts): (bool, bool)) -> bool {
    use OrderKind as Order;
    use State::*;
    match order {
        _ if matches!(state, Waver | Routed) => false,
        // A trade is plied under any order but one to leave.
        _ if state.is_interrupt() => !matches!(order, Order::Regroup | Order::Retreat),
        Order::Forage => {
            state.parent() == ParentState::Foraging
                || matches!(state, Alert | CallToArms)
                || (hunts && matches!(state, Hunt | Attack))
        }
        Order::Regroup | Order::Retreat => matches!(state, Retreating | Flee),
        Order::Rejoin | Order::Plan => !matches!(state, Retreating | Flee),
        _ if !fights => state == Flee,
        Order::Muster | Order::Advance | Order::Rally => state == Flock,
        Order::Charge | Order::Engage => matches!(state, Charge | Hunt | Attack | Defend),
        Order::Gather => matches!(state, Manoeuvre | Flock | Charge | Hunt | Attack | Defend),
        _ => unreachable!(),
    }
}

pub fn judge(battle: &Battle, entry: &UnitSample, side: &mut SideMeasures) {
    // None of these is the unit's choice.
    if entry.state.parent() == ParentState::Ended {
        return;
    }
    let tallies = [&mut side.general.conformance, &mut side.captains.conformance];
    for (order, tally) in battle.orders_in_force(entry.id).into_iter().zip(tallies) {
        if let Some(order) = order {
            tally.entries += 1;
            tally.agreeing +=
                u64::from(agrees(order, entry.state, battle.fights_and_hunts(entry.id)));
        }
    }
}
