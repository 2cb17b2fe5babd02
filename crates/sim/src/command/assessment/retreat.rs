//! Whether an officer has cause to retreat, whether he may, and when his stand at the base ends.

use warhive_scenario::{Mode, OrderKind, State};

use super::retreat_conditions::retreat_condition;
use crate::{
    agent::{Mind, judge_order},
    core::{Beliefs, Body, Clock, Identity, RetreatCondition, Rules},
    knowledge::{Officer, Orders},
    omniscient::messaging::Order,
};

/// By his beliefs, or under the random control by the lot that it drew for him.
pub fn cause_to_retreat(
    rules: &Rules,
    unit: &Identity,
    officer: &Officer,
    beliefs: &Beliefs,
) -> Option<RetreatCondition> {
    match rules.mode(unit.side) {
        Mode::Random => officer.cause_by_lot,
        _ => retreat_condition(beliefs, &rules.army(unit.side).retreat),
    }
}

/// A captain who runs or hides by design is in no fight whose odds he could count.
pub fn beliefs_on_duty(beliefs: Beliefs, duty: State) -> Beliefs {
    let is_apart = matches!(duty, State::Withdraw | State::Ambush);
    Beliefs { enemy_troops: if is_apart { 0 } else { beliefs.enemy_troops }, ..beliefs }
}

/// The order that a captain would give if he had cause to retreat, unless he may give none.
pub fn retreat_order(
    officer: &Officer,
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    orders: &Orders,
    mind: &Mind,
) -> Option<OrderKind> {
    let settings = &rules.army(unit.side).command;
    let is_leaving = (orders.held)
        .is_some_and(|order| matches!(order.kind, OrderKind::Retreat | OrderKind::Regroup));
    // An order that he himself refused, or has finished with, is not given again at once.
    let is_too_soon =
        officer.retreated.is_some_and(|then| clock.since(then) < settings.engage_time);
    let is_battle = orders.is_called_to_arms() || orders.is_detached();
    let kind = if is_battle { OrderKind::Retreat } else { OrderKind::Regroup };
    // A plan of high enough priority means: stay, whatever the odds.
    let order = Order::new(rules, unit, kind, clock.now, 0);
    let must_stay =
        orders.is_detached() && judge_order(orders, settings, &order, mind).refusal.is_some();
    (!is_leaving && !is_too_soon && !must_stay && mind.state != State::Routed).then_some(kind)
}

/// Whether he has been back at the base for the length of a stand.
pub fn stand_is_over(
    officer: &mut Officer,
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    body: &Body,
) -> bool {
    if rules.terrain.base(unit.side).contains(body.position) {
        officer.stand_began.get_or_insert(clock.now);
    }
    officer
        .stand_began
        .is_some_and(|began| clock.since(began) >= rules.army(unit.side).retreat.stand)
}
