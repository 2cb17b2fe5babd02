//! Couriers, and the General's guard that most of them are drawn from. A courier is a man on the
//! field. He rides to where an officer was believed to be, and looks for him.

use bevy::prelude::*;
use warhive_scenario::{Movement, OrderKind, Rank, State, guards_place};
use warhive_tactics::{Errand, RngPurpose};

use super::order_delivery::HAILING_RANGE;
use crate::{
    agent::Mind,
    core::{Body, Clock, EventKind, Identity, Mishap, Rules, ThinkSchedule, Units},
    knowledge::{Blackboard, Orders, Superiors, WatchedOfficer},
    omniscient::messaging::{Destination, Message, Order, Outbox, Outputs},
};

/// An errand comes before his body's calls, and after a retreat.
const PRIORITY: f32 = 7.0;

/// He gives up after this many times as long as the ride should take, and [`TIMEOUT_MARGIN`].
const TIMEOUT_FACTOR: f32 = 2.0;

/// In seconds.
const TIMEOUT_MARGIN: f32 = 20.0;

/// If the officer is not at the place, he casts this many metres farther along the army's way.
const SEARCH_LEGS: f32 = 30.0;

/// A guard gives his horse back this near to his place, in metres.
const DISMOUNTS: f32 = 10.0;

struct Courier<'a> {
    rules: &'a Rules,
    clock: Clock,
    unit: &'a Identity,
    body: &'a mut Body,
    blackboard: &'a mut Blackboard,
    orders: &'a mut Orders,
    outputs: &'a mut Outputs,
}

impl Courier<'_> {
    fn set_off(&mut self, errand: &mut Errand) {
        let Self { rules, clock, unit, .. } = *self;
        let Errand { sender, to, place, .. } = *errand;
        let speed = rules.army(unit.side).messages.courier_speed;
        let seconds = TIMEOUT_FACTOR * self.body.position.distance(place) / speed + TIMEOUT_MARGIN;
        errand.ride = Some((clock.now, clock.after(seconds)));
        self.body.mount = speed / rules.kind(unit).run_speed;
        self.blackboard.watched = Some(WatchedOfficer::sought_at(to, place));
        let order = Order::new(rules, unit, OrderKind::Plan, clock.now, self.orders.next_number());
        let action = rules.scenario.library.movements[Movement::Ride as usize];
        self.orders.offer(Order {
            action,
            priority: PRIORITY,
            rank: Rank::Captain,
            is_call: true,
            ..order
        });
        self.outputs.record(unit, EventKind::CourierSent { sender, to });
    }

    /// Returns how the errand has ended, if it has.
    fn ride(&mut self, errand: &Errand, mind: &Mind) -> Option<Result<(), Mishap>> {
        let Self { rules, clock, unit, .. } = *self;
        let (began, gives_up) = errand.ride?;
        let is_recalled =
            self.orders.is_withdrawn() || mind.state == State::Routed || mind.pad.is_some();
        let sought =
            self.blackboard.watched.as_mut().filter(|it| it.id == errand.to && !it.is_dead);
        let sought = match sought.filter(|_| clock.now <= gives_up) {
            _ if mind.state.has_fallen() && mind.state != State::Fled => {
                return Some(Err(Mishap::Fell));
            }
            _ if is_recalled || mind.state == State::Fled => return Some(Err(Mishap::Quit)),
            None => return Some(Err(Mishap::NotFound)),
            Some(sought) => sought,
        };
        let metres = sought.position.distance(self.body.position);
        let is_in_sight = sought.known == clock.now;
        if metres <= (HAILING_RANGE * rules.settings.senses.shout).max(3.0) {
            let lot = rules.rng.share(RngPurpose::Courier, [unit.id.0, began, 0]);
            if lot < rules.army(unit.side).messages.courier_loss {
                return Some(Err(Mishap::Astray));
            } else if is_in_sight {
                return Some(Ok(()));
            } else if metres <= 3.0 {
                sought.position += SEARCH_LEGS * errand.mission.tasks.first()?.1.axis;
            }
        }
        self.orders.command_post = Some(Box::new(Destination::Point(sought.position)));
        None
    }

    fn carry(&mut self, mut errand: Box<Errand>, mind: &Mind) {
        if errand.ride.is_none() {
            self.set_off(&mut errand);
        }
        let Some(ending) = self.ride(&errand, mind) else {
            return self.orders.errand = Some(errand);
        };
        let Errand { sender, to, mission, ride, .. } = *errand;
        let event = match ending {
            Ok(()) => {
                self.outputs.send(self.unit, to, Message::Mission(Box::new(mission)));
                EventKind::CourierArrived {
                    sender,
                    to,
                    delay: ride.map_or(0.0, |it| self.clock.since(it.0)),
                }
            }
            Err(why) => EventKind::CourierLost { sender, to, why },
        };
        self.outputs.record(self.unit, event);
        (self.blackboard.watched, self.orders.command_post) = (None, None);
        let is_the_ride = |order: &Order| order.sender == self.unit.id;
        self.orders.offered.retain(|it| !is_the_ride(&it.order));
        if self.orders.held.as_ref().is_some_and(is_the_ride) {
            self.orders.resume();
        }
        if self.orders.guard.is_none() {
            self.body.mount = 1.0;
        }
    }

    fn stand_guard(&mut self, place: u8, superiors: &Superiors) {
        let post = superiors.commander.position + guards_place(place.into());
        let facing = self.rules.scenario.orders_of_battle[self.unit.side].facing;
        let is_on_duty = !self.orders.is_withdrawn();
        self.orders.keeps_back = true;
        self.orders.command_post = is_on_duty.then(|| Box::new(Destination::post(post, facing)));
        if !is_on_duty || post.distance(self.body.position) <= DISMOUNTS {
            self.body.mount = 1.0;
        }
    }
}

pub fn carry_orders(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut outbox: Outbox,
    mut units: Units<(
        &ThinkSchedule,
        &Identity,
        &Mind,
        &Superiors,
        &mut Body,
        &mut Blackboard,
        &mut Orders,
    )>,
) {
    outbox.each_unit(
        &mut units,
        |it| match it.0.is_alive() {
            true => it.0.looks && (it.6.errand.is_some() || it.6.guard.is_some()),
            false => it.6.errand.is_some(),
        },
        |(_, unit, mind, superiors, body, blackboard, orders), outputs| {
            let mut courier =
                Courier { rules: &rules, clock: *clock, unit, body, blackboard, orders, outputs };
            if let Some(errand) = courier.orders.errand.take() {
                courier.carry(errand, mind);
            }
            if let Some(place) = courier.orders.guard.filter(|_| courier.orders.errand.is_none()) {
                courier.stand_guard(place, superiors);
            }
        },
    );
}
