//! An officer's roll: the last known state of each subordinate.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Serialize;

use crate::sim::{
    Rank, UnitId,
    clock::{Clock, Tick},
    world::crowd::Figure,
};

/// What a unit says of itself in a report.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Status {
    pub id: UnitId,
    pub rank: Rank,
    pub captain: Option<UnitId>,
    pub group: Option<u8>,
    pub position: Vec2,
    pub facing: Vec2,
    /// When it said so.
    pub dated: Tick,
    pub fights: bool,
    pub is_harvester: bool,
    pub injured: bool,
    pub withdrawn: bool,
    pub detached: bool,
    pub in_place: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Entry {
    status: Status,
    /// When the officer last had fresh word or sight of it.
    heard: Tick,
    /// Who gave that word, unless it was sight. Nothing decides by it, so it is not hashed.
    #[serde(skip)]
    sender: Option<UnitId>,
    /// Its death was seen or reported. A death presumed from silence is not final; this is.
    is_dead: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Roll(BTreeMap<UnitId, Entry>);

impl Roll {
    pub fn note(&mut self, status: Status, sender: Option<UnitId>, now: Tick) {
        let fresh = Entry { status, heard: now, sender, is_dead: false };
        let entry = self.0.entry(status.id).or_insert(fresh);
        if status.dated > entry.status.dated && !entry.is_dead {
            *entry = fresh;
        }
    }

    /// Updates a subordinate from the officer's own sight of it.
    pub fn see(&mut self, id: UnitId, figure: &Figure, now: Tick) {
        if let Some(entry) = self.0.get_mut(&id) {
            (entry.heard, entry.sender) = (now, None);
            entry.is_dead = figure.died.is_some();
            entry.status.position = figure.position;
            entry.status.injured = figure.injured;
        }
    }

    /// Returns whether the unit is on this roll.
    pub fn note_death(&mut self, id: UnitId) -> bool {
        self.0.get_mut(&id).map(|entry| entry.is_dead = true).is_some()
    }

    pub fn release(&mut self, id: UnitId) {
        self.0.remove(&id);
    }

    /// Strikes off the dead and the long silent, and returns those known to be dead.
    pub fn purge(&mut self, clock: Clock, silence: f32) -> impl Iterator<Item = UnitId> {
        let gone = self
            .0
            .extract_if(.., move |_, entry| entry.is_dead || clock.since(entry.heard) > silence);
        gone.filter(|(_, entry)| entry.is_dead).map(|(id, _)| id)
    }

    /// Everyone who has been on the roll since its last purge.
    pub fn everyone(&self) -> impl Iterator<Item = &Status> + Clone {
        self.0.values().map(|entry| &entry.status)
    }

    /// Those believed alive, in the order of their ids.
    pub fn living(&self, clock: Clock, silence: f32) -> impl Iterator<Item = &Status> + Clone {
        let earliest = clock.now.saturating_sub(clock.ticks(silence));
        let living = self.0.values().filter(move |entry| !entry.is_dead && entry.heard >= earliest);
        living.map(|entry| &entry.status)
    }

    /// The same, each with who told of it, and when that knowledge dates from.
    #[cfg(feature = "window")]
    pub fn sources(
        &self,
        clock: Clock,
        silence: f32,
    ) -> impl Iterator<Item = (&Status, Option<UnitId>, Tick)> {
        self.living(clock, silence).map(|status| {
            let Entry { heard, sender, .. } = self.0[&status.id];
            (status, sender, if sender.is_some() { status.dated } else { heard })
        })
    }

    pub fn get(&self, id: UnitId) -> Option<&Status> {
        self.0.get(&id).map(|entry| &entry.status)
    }
}
