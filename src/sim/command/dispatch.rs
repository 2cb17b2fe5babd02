//! An order or a signal on its way from an officer to some of his side.
//!
//! One courier carries it, so those who stand together get it, or miss it, together.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    chain::Superiors,
    line::Course,
    officer::Officer,
    order::{IncomingOrder, Order},
    orders::Orders,
    post::{Channel, Message, MessageQueue},
    roll::Status,
    station::FormationSlot,
};
use crate::{
    scenario::{Address, OrderKind, Rank, Register, StepId},
    sim::{
        Event, EventKind, Loss, OrderNote, UnitId,
        agent::registers::{OrderDetails, RegisterValue},
        clock::Clock,
        dice::Purpose,
        outbox::Outputs,
        rules::Rules,
        unit::{Body, Identity},
    },
};

enum Content {
    Order(Order, Vec<(Register, RegisterValue)>),
    Signal(OrderNote, u8),
}

pub struct Dispatch {
    to: Address,
    /// Who is meant, when that is a matter of the sender's own roll.
    named: Option<Vec<UnitId>>,
    content: Content,
    /// By id.
    slots: Vec<(UnitId, FormationSlot)>,
}

/// An officer with something to send.
pub struct Sender<'a> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub body: &'a Body,
    pub officer: &'a mut Officer,
    pub orders: &'a mut Orders,
    pub outputs: &'a mut Outputs,
}

impl Sender<'_> {
    /// Those whom he believes an address to mean.
    pub fn party(&self, to: Address) -> Vec<Status> {
        let subordinates = self
            .officer
            .situation
            .as_ref()
            .map_or(&self.officer.squad, |situation| &situation.subordinates);
        let is_meant = |status: &&Status| match to {
            Address::Nearby(metres) => status.position.distance(self.body.position) <= metres,
            _ => to.means(status.id, status.group, status.captain),
        };
        let living =
            subordinates.living(self.clock, self.rules.army(self.unit.side).messages.silence);
        living.filter(|status| status.id != self.unit.id).filter(is_meant).copied().collect()
    }

    pub fn new_order(&mut self, kind: OrderKind, place: Option<Vec2>) -> Order {
        let order =
            Order::new(self.rules, self.unit, kind, self.clock.now, self.orders.next_number());
        // A captain who commands the side speaks with a General's rank.
        let rank = if self.officer.situation.is_some() { Rank::General } else { order.rank };
        Order { rank, course: place.map(|place| Course::standing(place, Vec2::ZERO)), ..order }
    }

    /// Sends an action from the library, with a copy of the sender's registers.
    pub fn send_plan(
        &mut self,
        to: Address,
        action: StepId,
        priority: f32,
        place: Option<Vec2>,
        held: &[(Register, RegisterValue)],
    ) {
        let order = Order { action, priority, ..self.new_order(OrderKind::Plan, place) };
        let (side, party) = (self.unit.side, self.party(to));
        let deployed = &self.rules.scenario.orders_of_battle[side];
        let group = match to {
            Address::Group(group) if usize::from(group) < deployed.groups.len() => Some(group),
            _ => None,
        };
        let slots = match group.is_some() && self.officer.situation.is_none() {
            // A captain has no reports from a whole group, and knows only how it was drawn up.
            true => (deployed.units.iter().enumerate())
                .filter(|(_, deployed_unit)| deployed_unit.group == group)
                .filter_map(|(index, _)| {
                    Some((
                        deployed.id(index),
                        FormationSlot::as_deployed(deployed, deployed.id(index))?,
                    ))
                })
                .collect(),
            false => FormationSlot::for_party(self.rules, self.clock, side, &party, group, None),
        };
        self.send(to, &party, Content::Order(order, held.into()), slots);
    }

    /// Sends one of a captain's usual orders to some of his troops.
    pub fn send_to_troops(
        &mut self,
        order: Order,
        party: &[Status],
        slots: Vec<(UnitId, FormationSlot)>,
    ) {
        self.send(Address::Troops, party, Content::Order(order, Vec::new()), slots);
    }

    pub fn send_signal(&mut self, to: Address, signal: u8) {
        let note = OrderNote {
            sender: self.unit.id,
            number: self.orders.next_number(),
            action: self.rules.settings.signals[usize::from(signal)].text.as_str().into(),
            scripted: true,
        };
        self.send(to, &self.party(to), Content::Signal(note, signal), Vec::new());
    }

    fn send(
        &mut self,
        to: Address,
        party: &[Status],
        content: Content,
        mut slots: Vec<(UnitId, FormationSlot)>,
    ) {
        slots.sort_by_key(|(id, _)| *id);
        let named = to.is_own_troops().then(|| party.iter().map(|status| status.id).collect());
        self.outputs.dispatch(self.unit, Dispatch { to, named, content, slots });
    }
}

impl Address {
    pub(in crate::sim) fn is_own_troops(self) -> bool {
        matches!(self, Self::Troops | Self::Nearby(_))
    }

    fn means(self, id: UnitId, group: Option<u8>, captain: Option<UnitId>) -> bool {
        match self {
            Self::Side | Self::Troops | Self::Nearby(_) => true,
            Self::TroopsOf(officer) => id == officer || captain == Some(officer),
            Self::Group(index) => group == Some(index),
            Self::Unit(unit) => id == unit,
        }
    }
}

impl Dispatch {
    /// Sets the courier off. He finds the living wherever they truly are: that is physics.
    pub fn carry<'a>(
        self,
        rules: &Rules,
        clock: Clock,
        sender: &Identity,
        find: impl Fn(UnitId) -> Option<(&'a Identity, &'a Body, &'a Superiors)>,
        message_queue: &mut MessageQueue,
        events: &mut Vec<Event>,
    ) {
        let Some((_, &Body { position: origin, .. }, _)) = find(sender.id) else { return };
        let candidates: Vec<_> = match (&self.named, self.to) {
            (Some(named), _) => named.iter().filter_map(|&id| find(id)).collect(),
            (None, Address::Unit(id)) => find(id).into_iter().collect(),
            (None, _) => {
                (0..).map_while(|id| find(UnitId(id))).filter(|it| it.1.fell.is_none()).collect()
            }
        };
        let receivers = candidates.into_iter().filter(|(unit, _, superiors)| {
            unit.side == sender.side
                && unit.id != sender.id
                && self.to.means(unit.id, unit.group, superiors.captain.map(|captain| captain.id))
        });

        let (order, priority) = match &self.content {
            Content::Order(order, _) => (order.note(rules), Some(order.priority)),
            Content::Signal(note, _) => (note.clone(), None),
        };
        let (to, receivers_count) =
            (self.describe(rules, sender), receivers.clone().count() as u32);
        let sent =
            EventKind::OrderSent { order: order.clone(), to, priority, receivers: receivers_count };
        events.push(Event::by_unit(clock.now, sender, sent));

        for (unit, body, _) in receivers {
            let channel = Channel::new(&rules.army(sender.side).messages, origin, body.position);
            let range = origin.distance(body.position);
            match channel.carry(rules.rng, Purpose::Order, [sender.id.0, order.number]) {
                Some(blur) => message_queue.sides[sender.side].put(
                    clock,
                    &channel,
                    sender.id,
                    unit.id,
                    blur,
                    self.message_for(unit.id, range, blur),
                ),
                None => {
                    let lost =
                        EventKind::OrderLost { order: order.clone(), why: Loss::OnTheWay, range };
                    events.push(Event::by_unit(clock.now, unit, lost));
                }
            }
        }
    }

    fn message_for(&self, id: UnitId, range: f32, blur: Vec2) -> Message {
        match &self.content {
            Content::Signal(note, signal) => Message::Signal(note.clone(), *signal, range),
            Content::Order(order, held) => {
                let listed = self.slots.binary_search_by_key(&id, |(id, _)| *id);
                let slot = listed.ok().map(|index| self.slots[index].1);
                let details =
                    OrderDetails { slot, held: held.clone(), blur: Vec2::ZERO }.blurred(blur);
                Message::Order(Box::new(IncomingOrder {
                    order: order.as_heard(range, blur),
                    details: Some(Box::new(details)),
                }))
            }
        }
    }

    fn describe(&self, rules: &Rules, sender: &Identity) -> Arc<str> {
        let deployed = &rules.scenario.orders_of_battle[sender.side];
        let name = |id: UnitId| match deployed.names.get(&id) {
            Some(name) => name.text.clone(),
            None => format!("unit {}", id.0.wrapping_sub(deployed.first_id).wrapping_add(1)),
        };
        match self.to {
            Address::Side => "the whole side".into(),
            Address::Troops => "his troops".into(),
            Address::Nearby(_) => "the troops near him".into(),
            Address::TroopsOf(id) => format!("{} and his troops", name(id)).into(),
            Address::Group(index) => {
                rules.scenario.groups(sender.side).nth(index.into()).unwrap_or("no one").into()
            }
            Address::Unit(id) => name(id).into(),
        }
    }
}
