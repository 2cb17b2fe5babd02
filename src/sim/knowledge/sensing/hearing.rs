//! Hands messages and bulletins to those whom they have reached.

use bevy::{ecs::query::QueryFilter, prelude::*};

use crate::{
    scenario::{PerSide, Side},
    sim::{
        core::{
            Body, Clock, EventKind, Identity, Loss, Purpose, Roster, Rules, Sides, ThinkSchedule,
        },
        knowledge::{Blackboard, Officer, Orders, SharedBlackboards, Superiors},
        messaging::{Channel, Envelope, Message, MessageQueue, Outbox, Outputs},
    },
};

type Receiver = (
    &'static mut ThinkSchedule,
    &'static Identity,
    &'static Body,
    &'static mut Blackboard,
    &'static mut Superiors,
    &'static mut Orders,
    Option<&'static mut Officer>,
);

pub fn deliver(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut message_queue: ResMut<MessageQueue>,
    mut outbox: Outbox,
    (mut defenders, mut aggressors): Sides<Receiver>,
) {
    let [first, second] = Side::BOTH.map(|side| message_queue.sides[side].take_arrivals(*clock));
    let (rules, clock, roster, message_queue) = (&*rules, &*clock, &*roster, &*message_queue);
    outbox.each_side(
        |outputs| hand_out(first, &mut defenders, rules, clock, roster, message_queue, outputs),
        |outputs| hand_out(second, &mut aggressors, rules, clock, roster, message_queue, outputs),
    );
}

fn hand_out(
    envelopes: Vec<Envelope>,
    units: &mut Query<Receiver, impl QueryFilter>,
    rules: &Rules,
    clock: &Clock,
    roster: &Roster,
    message_queue: &MessageQueue,
    outputs: &mut Outputs,
) {
    for Envelope { from, to, blur, message, .. } in envelopes {
        let Ok((mut schedule, unit, body, mut blackboard, mut superiors, mut orders, officer)) =
            units.get_mut(roster.entity(to))
        else {
            continue;
        };
        if !schedule.is_alive() || message_queue.is_cut(from, to) {
            let why = if schedule.is_alive() { Loss::CutOff } else { Loss::Dead };
            let (order, range) = match message {
                Message::Order(offer) => (offer.order.note(rules), offer.order.range),
                Message::Signal(note, _, range) => (note, range),
                _ => continue,
            };
            outputs.record(unit, EventKind::OrderLost { order, why, range });
            continue;
        }
        if matches!(message, Message::ReportToPassOn(_)) {
            outputs.send(unit, from, Message::Heard);
        }
        match (message, officer) {
            (Message::ReportToPassOn(report), Some(mut officer)) if officer.situation.is_none() => {
                officer.hold_to_pass_on(report, blur, *clock)
            }
            (Message::Heard, _) => {
                superiors.over.iter_mut().filter(|it| it.0 == from).for_each(|it| it.1 = clock.now)
            }
            (Message::Report(report), Some(mut officer)) => {
                officer.hear(
                    unit,
                    *clock,
                    from,
                    report.contents(),
                    blur,
                    &mut blackboard,
                    &mut superiors,
                );
            }
            (Message::SquadReport(report) | Message::ReportToPassOn(report), Some(mut officer)) => {
                officer.hear(
                    unit,
                    *clock,
                    from,
                    report.contents(),
                    blur,
                    &mut blackboard,
                    &mut superiors,
                );
            }
            (Message::Leaving, Some(mut officer)) => officer.squad.release(from),
            (Message::RollCall(position, troops_left, order), _)
                if superiors.captain.is_some_and(|it| it.id == from) =>
            {
                superiors.hear_from(from, position + blur, *clock);
                superiors.troops_left = troops_left;
                if let Some(order) = order {
                    orders.offer(order.as_heard(position.distance(body.position), blur));
                    schedule.thinks |= orders.has_one_to_weigh();
                }
            }
            (Message::Order(offer), _) => {
                orders.offer(*offer);
                schedule.thinks = true;
            }
            (Message::Mission(mission), _) => {
                let is_for_a_wing =
                    rules.scenario.orders_of_battle[unit.side].chain.is_wing(mission.command);
                orders.take_mission(mission, is_for_a_wing, *clock)
            }
            (Message::Errand(errand), _) => _ = orders.errand.get_or_insert(errand),
            (Message::Signal(order, signal, _), _) => {
                orders.signals |= 1 << signal;
                outputs.record(unit, EventKind::SignalHeard { order });
            }
            // Its old captain missed the first word of its leaving.
            (Message::RollCall(..), _) => outputs.send(unit, from, Message::Leaving),
            (Message::Alarm(position), _) => {
                blackboard.alarm = Some((position + blur, clock.now));
                blackboard.shouted_to = Some(clock.now);
            }
            (Message::Care, _) => blackboard.cared_for = Some(clock.now),
            (
                Message::Report(_)
                | Message::SquadReport(_)
                | Message::ReportToPassOn(_)
                | Message::Leaving,
                None,
            ) => {}
        }
    }
}

pub fn hear_bulletins(
    rules: Res<Rules>,
    clock: Res<Clock>,
    boards: Res<SharedBlackboards>,
    message_queue: Res<MessageQueue>,
    mut outbox: Outbox,
    mut units: Sides<(
        &mut ThinkSchedule,
        &Identity,
        &Body,
        &mut Superiors,
        &mut Orders,
        &mut Blackboard,
    )>,
) {
    let pace = PerSide::from_fn(|side| Channel::metres_a_tick(&rules.army(side).messages, *clock));
    let has_arrived = |unit: &Identity, body: &Body, superiors: &Superiors| {
        boards[unit.side].bulletin_from(superiors.next_bulletin).filter(|(_, bulletin)| {
            // Half a tick rounds its delay to the nearest tick, as any message's is.
            let spread = pace[unit.side] * ((clock.now - bulletin.sent) as f32 + 0.5);
            bulletin.origin.distance_squared(body.position) < spread * spread
        })
    };
    outbox.each_unit(
        &mut units,
        |it| it.0.is_alive() && has_arrived(it.1, it.2, &it.3).is_some(),
        |(mut schedule, unit, body, mut superiors, mut orders, mut blackboard), outputs| {
            while let Some((serial, bulletin)) = has_arrived(unit, body, &superiors) {
                let channel =
                    Channel::new(&rules.army(unit.side).messages, bulletin.origin, body.position);
                superiors.next_bulletin = serial + 1;
                let range = bulletin.origin.distance(body.position);
                let is_cut = message_queue.is_cut(bulletin.sender, unit.id);
                let Some(blur) = channel
                    .transmit(rules.rng, Purpose::Bulletin, [unit.id.0, serial])
                    .filter(|_| !is_cut)
                else {
                    if bulletin.sent == bulletin.order.issued {
                        let order = bulletin.order_for(&rules, unit).note(&rules);
                        outputs.record(
                            unit,
                            EventKind::OrderLost {
                                order,
                                why: if is_cut { Loss::CutOff } else { Loss::OnTheWay },
                                range,
                            },
                        );
                    }
                    continue;
                };
                superiors.read(bulletin, unit.id, *clock);
                orders.hear_standing(&rules, unit, bulletin, range, blur);
                if let (None, Some(base)) = (blackboard.enemy_base, bulletin.enemy_base) {
                    blackboard.enemy_base = Some(base + blur);
                }
                schedule.thinks |= orders.has_one_to_weigh();
            }
        },
    );
}
