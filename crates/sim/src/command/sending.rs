//! How an officer who plans gets an order to each of those under him: he shouts it, sounds it on
//! the horn, or sends a courier. He does so again until a report shows that it has arrived.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{ChainOfCommand, Doctrine, Messages, Rank, UnitId};
use warhive_tactics::{Errand, Holder, KnownBody, Mission, Picture, Tick};

use super::planning::{Planning, is_his};
use crate::{
    core::{Clock, EventKind, Identity, Rules},
    knowledge::Officer,
    omniscient::messaging::{Message, Outputs, Status},
};

/// An order that no report has acknowledged, this many intervals after it should have arrived, is
/// sent again.
const UNACKNOWLEDGED: f32 = 2.5;

/// A courier calls out his order from this share of earshot.
pub const HAILS_FROM: f32 = 0.6;

/// The seconds that it takes to give an order and have it understood.
const TELLING: f32 = 1.0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Sent {
    /// By command: the date of the order, whom it went to, and when he will stop waiting.
    orders: BTreeMap<usize, (Tick, UnitId, Tick)>,
    /// When he last sent each courier.
    couriers: BTreeMap<UnitId, Tick>,
}

#[derive(Clone, Copy, PartialEq)]
enum Means {
    Word,
    Horn,
    Courier,
}

/// An officer who plans, with what he knows besides his picture.
#[derive(Clone, Copy)]
pub struct Desk<'a> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub position: Vec2,
    pub doctrine: &'a Doctrine,
    pub officer: &'a Officer,
}

impl<'a> Desk<'a> {
    pub fn chain(&self) -> &'a ChainOfCommand {
        &self.rules.scenario.orders_of_battle[self.unit.side].chain
    }

    fn messages(&self) -> &'a Messages {
        &self.rules.army(self.unit.side).messages
    }

    /// How an order would go to a place, and the seconds that it would take.
    fn means(&self, place: Vec2, manoeuvre: Option<usize>) -> (Means, f32) {
        let (settings, messages) = (&self.rules.settings, self.messages());
        let metres = self.position.distance(place);
        let entry = manoeuvre.and_then(|it| settings.manoeuvres.values().nth(it));
        let by_word = TELLING + messages.delay * metres / 100.0;
        match () {
            _ if metres <= settings.senses.shout => (Means::Word, by_word),
            _ if metres <= messages.horn && entry.is_some_and(|it| it.horn == Some(true)) => {
                (Means::Horn, by_word)
            }
            _ if !messages.couriers => (Means::Word, by_word),
            _ => {
                let ride = metres - HAILS_FROM * settings.senses.shout;
                (Means::Courier, 2.0 * TELLING + ride / messages.courier_speed)
            }
        }
    }

    pub fn seconds_to_tell(
        &self,
        picture: &Picture,
        body: &KnownBody,
        manoeuvre: Option<usize>,
    ) -> f32 {
        let holder = body.group.and_then(|group| picture.holders[usize::from(group)]);
        self.means(holder.map_or(body.centre, |it| it.position), manoeuvre).1
    }

    /// One of his guard if any is at hand, and otherwise the nearest private who can be spared.
    fn courier(&self, sent: &Sent) -> Option<UnitId> {
        let Self { rules, clock, unit, officer, .. } = *self;
        let guard = &rules.scenario.orders_of_battle[unit.side].guard;
        let people = officer.situation.as_ref().map_or(&officer.squad, |it| &it.subordinates);
        let is_free = |it: &&Status| {
            let has_reported_since = |&then: &Tick| it.dated > then + clock.ticks(TELLING);
            it.rank == Rank::Private
                && it.position.distance(self.position) <= rules.settings.senses.shout
                && is_his(rules, unit.side, it.group)
                && !(it.withdrawn || it.detached || it.is_fighting || it.is_courier)
                && sent.couriers.get(&it.id).is_none_or(has_reported_since)
        };
        let claim =
            |it: &&Status| (!guard.contains(&it.id), it.position.distance(self.position) as u32);
        people
            .living(clock, self.messages().silence)
            .filter(is_free)
            .min_by_key(claim)
            .map(|it| it.id)
    }

    /// The commands that he gives orders to, with their officers. A wing that he holds himself
    /// needs no order, but its parts do.
    fn subordinates(&self, wing: Option<usize>, picture: &Picture) -> Vec<(usize, Holder)> {
        let held = self.chain().under(wing).filter_map(|it| Some((it, picture.holders[it]?)));
        held.flat_map(|(command, holder)| {
            match self.chain().is_wing(command) && holder.id == self.unit.id {
                true => self.subordinates(Some(command), picture),
                false => vec![(command, holder)],
            }
        })
        .collect()
    }

    pub fn send_orders(
        &self,
        planning: &mut Planning,
        picture: &Arc<Picture>,
        outputs: &mut Outputs,
    ) {
        let Self { rules, clock, unit, .. } = *self;
        let mut has_sounded = false;
        for (command, holder) in self.subordinates(planning.wing, picture) {
            let groups = self.chain().groups_in(command).filter(|&group| {
                is_his(rules, unit.side, Some(group))
                    && picture.friends.iter().any(|it| it.group == Some(group))
            });
            let tasks = groups.filter_map(|group| Some((group, planning.tasks.get(&group)?)));
            let held =
                |group: u8| picture.holders[usize::from(group)].map(|it| it.task.map(|it| it.0));
            let awaited = tasks
                .clone()
                .filter(|(group, task)| held(*group).is_some_and(|it| it < Some(task.issued)));
            let Some(issued) = awaited.map(|it| it.1.issued).max() else { continue };
            let last = planning.sent.orders.get(&command);
            if last.is_some_and(|it| (it.0, it.1) == (issued, holder.id) && clock.now < it.2) {
                continue;
            }
            let Planning { manoeuvre, .. } = *planning;
            let tasks = tasks.map(|(group, task)| (group, task.clone())).collect();
            let mission = Mission { command, manoeuvre, tasks, picture: picture.clone() };
            let (means, seconds) = self.means(holder.position, manoeuvre);
            if means == Means::Courier {
                let Some(courier) = self.courier(&planning.sent) else { continue };
                let errand = Errand {
                    sender: unit.id,
                    to: holder.id,
                    place: holder.position,
                    mission,
                    ride: None,
                };
                outputs.send(unit, courier, Message::Errand(Box::new(errand)));
                planning.sent.couriers.insert(courier, clock.now);
            } else {
                outputs.send(unit, holder.id, Message::Mission(Box::new(mission)));
                has_sounded |= means == Means::Horn;
            }
            // A wing's officer must pass it on in his turn.
            let stages = if self.chain().is_wing(command) { 2.0 } else { 1.0 };
            let wait = stages * (seconds + UNACKNOWLEDGED * self.messages().interval);
            planning.sent.orders.insert(command, (issued, holder.id, clock.after(wait)));
        }
        let call = planning.manoeuvre.and_then(|it| rules.settings.manoeuvres.keys().nth(it));
        if let Some(name) = call.filter(|_| has_sounded) {
            outputs.record(unit, EventKind::Horn { manoeuvre: name.as_str().into() });
        }
    }
}
