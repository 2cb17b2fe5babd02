//! Messages in flight. Delay, loss and blur all grow with the range.

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::TAU,
};

use bevy::{ecs::query::QueryFilter, math::ops, prelude::*};
use serde::Serialize;

use super::{
    chain::Superiors,
    officer::Officer,
    order::{IncomingOrder, Order},
    orders::Orders,
    reports::{Report, Totals},
};
use crate::{
    scenario::{Messages, PerSide, Side},
    sim::{
        EventKind, Loss, OrderNote, UnitId,
        agent::{attention::ThinkSchedule, blackboard::Blackboard},
        clock::{Clock, Tick},
        dice::{Purpose, RandomStreams},
        outbox::{Outbox, Outputs},
        rules::Rules,
        unit::{Body, Identity, Roster, Sides},
        world::crowd::{Appearance, TrueState},
    },
};

/// The scenario gives its rates for this many metres.
const RATED_RANGE: f32 = 100.0;

/// How many friends a shout can reach.
const MOST_HEARERS: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub enum Message {
    /// From a unit to its captain, or to the commander if it has none.
    Report(Report),
    /// From a captain to the commander.
    Totals(Box<Totals>),
    /// From a captain to each of the troops: he lives, he is here, this share of them are left,
    /// and this order of his still stands.
    RollCall(Vec2, f32, Option<Order>),
    Order(Box<IncomingOrder>),
    /// One of the scenario's signals, and how far it came.
    Signal(OrderNote, u8, f32),
    /// The sender has joined another captain.
    Leaving,
    /// There is an enemy here.
    Alarm(Vec2),
    /// From a nurse: come away with me.
    Care,
}

pub enum Hearers {
    Unit(UnitId),
    Earshot,
}

/// The way between a sender and a receiver.
pub struct Channel<'a> {
    rates: &'a Messages,
    /// In multiples of [`RATED_RANGE`].
    range: f32,
}

impl<'a> Channel<'a> {
    pub fn new(rates: &'a Messages, from: Vec2, to: Vec2) -> Self {
        Self { rates, range: from.distance(to) / RATED_RANGE }
    }

    /// With no delay, it is infinite.
    pub fn metres_a_tick(rates: &Messages, clock: Clock) -> f32 {
        RATED_RANGE * clock.step() / rates.delay.abs()
    }

    pub fn delay(&self) -> f32 {
        self.rates.delay * self.range
    }

    /// The error that the message's positions pick up on the way, or `None` if it is lost.
    pub fn carry(&self, rng: RandomStreams, purpose: Purpose, key: [u32; 2]) -> Option<Vec2> {
        let throw = |which| rng.share(purpose, [key[0], key[1], which]);
        let arrives = throw(0) < ops::powf(1.0 - self.rates.loss, self.range);
        arrives.then(|| {
            Vec2::from_angle(throw(1) * TAU) * throw(2).sqrt() * self.rates.blur * self.range
        })
    }
}

#[derive(Clone, Debug, Serialize)]
struct Envelope {
    from: UnitId,
    to: UnitId,
    #[serde(skip)]
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window shows it"))]
    sent: Tick,
    blur: Vec2,
    message: Message,
}

/// One side's messages, by the tick of arrival and then in the order of sending.
#[derive(Clone, Default, Serialize)]
pub struct SideQueue(BTreeMap<Tick, Vec<Envelope>>);

#[derive(Resource, Clone, Default, Serialize)]
pub struct MessageQueue {
    pub sides: PerSide<SideQueue>,
    /// Those whom an intervention has cut off.
    pub cut_off: BTreeSet<UnitId>,
}

impl MessageQueue {
    pub fn is_cut(&self, from: UnitId, to: UnitId) -> bool {
        from != to && (self.cut_off.contains(&from) || self.cut_off.contains(&to))
    }

    /// Each message's sender and receiver, how far along it is, and whether it is an order.
    #[cfg(feature = "window")]
    pub fn in_flight(&self, clock: Clock) -> impl Iterator<Item = (UnitId, UnitId, f32, bool)> {
        let sides = Side::BOTH.into_iter().flat_map(|side| &self.sides[side].0);
        sides.flat_map(move |(&arrival, envelopes)| {
            envelopes.iter().map(move |it| {
                let along = (clock.now - it.sent) as f32 / (arrival - it.sent) as f32;
                (
                    it.from,
                    it.to,
                    along,
                    matches!(it.message, Message::Order(_) | Message::Signal(..)),
                )
            })
        })
    }
}

impl SideQueue {
    /// Takes a message that will arrive.
    pub fn put(
        &mut self,
        clock: Clock,
        channel: &Channel,
        from: UnitId,
        to: UnitId,
        blur: Vec2,
        message: Message,
    ) {
        let arrival = clock.after(channel.delay()).max(clock.now + 1);
        self.0.entry(arrival).or_default().push(Envelope {
            from,
            to,
            sent: clock.now,
            blur,
            message,
        });
    }

    /// `serial` tells this message from the others of its side and tick.
    pub fn send(
        &mut self,
        rules: &Rules,
        clock: Clock,
        truth: &TrueState,
        sender: UnitId,
        address: Hearers,
        message: Message,
        serial: u32,
    ) {
        let &Appearance { position: origin, side, .. } = truth.appearance(sender);
        let mut send_to = |to: UnitId, copy: u32, message| {
            let channel =
                Channel::new(&rules.army(side).messages, origin, truth.appearance(to).position);
            let key = [clock.now, (2 * serial + side as u32) * MOST_HEARERS as u32 + copy];
            if let Some(blur) = channel.carry(rules.rng, Purpose::MessageQueue, key) {
                self.put(clock, &channel, sender, to, blur, message);
            }
        };
        match address {
            Hearers::Unit(to) => send_to(to, 0, message),
            Hearers::Earshot => {
                let earshot = rules.settings.senses.shout;
                let friends = &truth.living[side];
                let hearers =
                    friends.nearest::<MOST_HEARERS>(origin, 0.0, earshot, |it| it.id != sender);
                for ((_, hearer), copy) in hearers.into_iter().zip(0..) {
                    send_to(hearer.id, copy, message.clone());
                }
            }
        }
    }
}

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
    mut outbox: ResMut<Outbox>,
    (mut defenders, mut aggressors): Sides<Receiver>,
) {
    let [first, second] =
        Side::BOTH.map(|side| message_queue.sides[side].0.remove(&clock.now).unwrap_or_default());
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
        match (message, officer) {
            (Message::Report(report), Some(mut officer)) => {
                officer.hear(
                    unit,
                    *clock,
                    from,
                    report.news(),
                    blur,
                    &mut blackboard,
                    &mut superiors,
                );
            }
            (Message::Totals(totals), Some(mut officer)) => {
                officer.hear(
                    unit,
                    *clock,
                    from,
                    totals.news(),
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
            (Message::Report(_) | Message::Totals(_) | Message::Leaving, None) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::scenario;

    /// The delay, the share lost and the largest error, over many messages.
    fn measure(rates: &str, metres: f32) -> (f32, f32, f32) {
        let settings = scenario(&format!("(messages: ({rates}))")).settings;
        let channel = Channel::new(&settings.defenders.messages, Vec2::ZERO, Vec2::X * metres);
        let blurs = (0..10_000).filter_map(|key| {
            channel.carry(RandomStreams { seed: 1 }, Purpose::MessageQueue, [key, 0])
        });
        let blurs: Vec<_> = blurs.map(Vec2::length).collect();
        (channel.delay(), 1.0 - blurs.len() as f32 / 1e4, blurs.into_iter().fold(0.0, f32::max))
    }

    #[test]
    fn delay_loss_and_blur_grow_with_range_as_the_scenario_says() {
        for (metres, expected) in [(100.0, (3.0, 0.2, 5.0)), (200.0, (6.0, 0.36, 10.0))] {
            let (delay, loss, blur) = measure("delay: 3, loss: 0.2, blur: 5", metres);
            assert_eq!(delay, expected.0);
            assert!(
                (loss - expected.1).abs() < 0.02 && (blur - expected.2).abs() < 0.05,
                "{loss} {blur}"
            );
        }
    }

    #[test]
    fn zero_rates_give_instant_and_perfect_call_outs() {
        assert_eq!(measure("delay: 0, loss: 0, blur: 0", 900.0), (0.0, 0.0, 0.0));
    }
}
