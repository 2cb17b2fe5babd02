//! How an officer who plans gets an order to each of those under him: he shouts it, sounds it on
//! the horn, or sends a courier.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{ChainOfCommand, Doctrine, Messages, Rank, UnitId};
use warhive_tactics::{Holder, KnownBody, Picture, Tick};

use super::own_groups::is_his;
use crate::{
    core::{Clock, Identity, Rules},
    knowledge::Officer,
    omniscient::messaging::Status,
};

/// A courier calls out his order from this share of earshot.
pub const HAILS_FROM: f32 = 0.6;

/// The seconds that it takes to give an order and have it understood.
const TELLING: f32 = 1.0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Sent {
    /// By command: the date of the order, whom it went to, and when he will stop waiting.
    pub(super) orders: BTreeMap<usize, (Tick, UnitId, Tick)>,
    /// When he last sent each courier.
    pub(super) couriers: BTreeMap<UnitId, Tick>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Means {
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

    pub(super) fn messages(&self) -> &'a Messages {
        &self.rules.army(self.unit.side).messages
    }

    /// How an order would go to a place, and the seconds that it would take.
    pub(super) fn means(&self, place: Vec2, manoeuvre: Option<usize>) -> (Means, f32) {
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
    pub(super) fn courier(&self, sent: &Sent) -> Option<UnitId> {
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
    pub(super) fn subordinates(
        &self,
        wing: Option<usize>,
        picture: &Picture,
    ) -> Vec<(usize, Holder)> {
        let held = self.chain().under(wing).filter_map(|it| Some((it, picture.holders[it]?)));
        held.flat_map(|(command, holder)| {
            match self.chain().is_wing(command) && holder.id == self.unit.id {
                true => self.subordinates(Some(command), picture),
                false => vec![(command, holder)],
            }
        })
        .collect()
    }
}
