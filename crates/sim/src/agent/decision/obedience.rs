//! Whether a unit obeys an order: its weight must beat what the unit is already doing.

use warhive_scenario::{CommandSettings, OrderKind, State};

use crate::{
    agent::mind::Mind,
    core::{Clock, EventKind, Identity, Refusal, Rules},
    knowledge::{Orders, WeighedOrder},
    omniscient::messaging::{IncomingOrder, Order, Outputs},
};

pub struct OrderJudgement {
    /// What the order must outweigh.
    pub threshold: f32,
    /// Why it is refused, if it does not.
    pub refusal: Option<Refusal>,
}

/// What an order must outweigh, and why it is refused if it does not.
pub fn judge_order(
    orders: &Orders,
    settings: &CommandSettings,
    order: &Order,
    mind: &Mind,
) -> OrderJudgement {
    let weight = order.weight(settings);
    let busy = settings.thresholds.or_zero(mind.state).max(settings.thresholds.or_zero(mind.duty));
    if mind.pad.is_some() {
        return OrderJudgement { threshold: busy, refusal: Some(Refusal::Driven) };
    }
    if let Some(held) = orders.held {
        let bar = held.weight(settings);
        let is_outweighed = match held.kind {
            // "Forage" only releases the side, and leaves its captains free to act.
            OrderKind::Forage => false,
            // The commander has taken the army out of its officers' hands.
            _ if held.is_call && order.is_standing && order.issued > held.issued => false,
            // He has since given it back to them, with a new plan.
            OrderKind::Charge
                if held.is_standing && order.is_call && order.issued > held.issued =>
            {
                false
            }
            _ if held.rank > order.rank => weight <= bar,
            OrderKind::Plan | OrderKind::Retreat => weight < bar,
            _ => false,
        };
        if is_outweighed {
            return OrderJudgement { threshold: bar, refusal: Some(Refusal::HoldsWeightierOrder) };
        }
    }
    OrderJudgement { threshold: busy, refusal: (weight <= busy).then_some(Refusal::Busy) }
}

/// Returns the order that the unit now obeys, if it takes a new one.
pub fn weigh_orders(
    orders: &mut Orders,
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    mind: &Mind,
    outputs: &mut Outputs,
) -> Option<IncomingOrder> {
    let settings = &rules.army(unit.side).command;
    // `on_record` is what has been said of this order already, so that it is not said again.
    let mut obeys = |orders: &Orders, order: &Order, on_record: Option<bool>| {
        let OrderJudgement { threshold, refusal } = judge_order(orders, settings, order, mind);
        let is_news = on_record.is_none_or(|obeyed| !obeyed && refusal.is_none());
        if is_news && order.sender != unit.id {
            outputs.record(
                unit,
                order_event(
                    rules,
                    clock,
                    order,
                    order.weight(settings),
                    threshold,
                    refusal,
                    mind.state,
                ),
            );
        }
        refusal.is_none()
    };
    if let Some(order) = orders.standing.filter(|_| !orders.standing_is_obeyed) {
        orders.standing_is_obeyed = obeys(orders, &order, orders.standing_on_record);
        *orders.standing_on_record.get_or_insert(false) |= orders.standing_is_obeyed;
        if orders.standing_is_obeyed {
            orders.held = Some(order);
            return Some(order.into());
        }
    }
    while !orders.offered.is_empty() {
        let offer = orders.offered.remove(0);
        orders.offered.shrink_to_fit();
        let identity = offer.order.identity();
        let on_record = orders.weighed.filter(|it| it.identity == identity).map(|it| it.is_obeyed);
        let is_obeyed = obeys(orders, &offer.order, on_record);
        orders.weighed = Some(WeighedOrder { identity, is_obeyed });
        if is_obeyed {
            orders.held = Some(offer.order);
            return Some(offer);
        }
    }
    None
}

pub fn order_event(
    rules: &Rules,
    clock: Clock,
    order: &Order,
    weight: f32,
    threshold: f32,
    refusal: Option<Refusal>,
    state: State,
) -> EventKind {
    let Order { range, error, issued, .. } = *order;
    let order = order.note(rules);
    match refusal {
        Some(why) => EventKind::OrderRefused { order, why, weight, threshold, state },
        None => EventKind::OrderObeyed {
            order,
            weight,
            threshold,
            range,
            error,
            delay: clock.since(issued),
        },
    }
}
