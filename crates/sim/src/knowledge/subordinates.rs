//! An officer's list of his subordinates, with the last known state of each.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;
use warhive_tactics::Tick;

use crate::{
    core::Clock,
    omniscient::{messaging::Status, world::Appearance},
};

#[derive(Clone, Copy, Debug, Serialize)]
struct SubordinateRecord {
    status: Status,
    /// When the officer last had fresh word or sight of it.
    heard: Tick,
    /// When he last saw it himself. It is only shown.
    #[serde(skip)]
    seen: Tick,
    /// Who gave that word, unless it was sight. Nothing decides by it, so it is not hashed.
    #[serde(skip)]
    sender: Option<UnitId>,
    /// Its death was seen or reported. A death presumed from silence is not final; this is.
    is_dead: bool,
}

impl SubordinateRecord {
    fn update_seen(&mut self, appearance: &Appearance, now: Tick) {
        (self.heard, self.sender, self.is_dead) = (now, None, appearance.fell.is_some());
        self.seen = now;
        (self.status.position, self.status.injured) = (appearance.position, appearance.injured);
        self.status.withdrawn |= appearance.routed;
    }
}

/// In the order of ids.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Subordinates(Vec<SubordinateRecord>);

impl Subordinates {
    fn place(&self, id: UnitId) -> Result<usize, usize> {
        // A commander's list has everyone, so the place is mostly just a subtraction away.
        let guess =
            self.0.first().map_or(0, |first| id.index().wrapping_sub(first.status.id.index()));
        match self.0.get(guess) {
            Some(entry) if entry.status.id == id => Ok(guess),
            _ => self.0.binary_search_by_key(&id, |entry| entry.status.id),
        }
    }

    pub fn note(&mut self, status: Status, sender: Option<UnitId>, now: Tick) {
        let fresh = SubordinateRecord { status, heard: now, seen: 0, sender, is_dead: false };
        match self.place(status.id).map(|place| &mut self.0[place]) {
            Ok(entry) if status.dated > entry.status.dated && !entry.is_dead => *entry = fresh,
            Ok(_) => {}
            Err(place) => self.0.insert(place, fresh),
        }
    }

    /// The same, from a roll that does not say who the man's captain is.
    pub fn note_from_roll(&mut self, status: Status, sender: UnitId, now: Tick) {
        let captain = self.get(status.id).and_then(|known| known.captain);
        self.note(Status { captain, ..status }, Some(sender), now);
    }

    /// Word that he is still with his body, and no more.
    pub fn note_presence(&mut self, id: UnitId, now: Tick) {
        if let Ok(place) = self.place(id) {
            self.0[place].heard = now;
        }
    }

    /// Updates a subordinate from the officer's own sight of it.
    pub fn update_seen(&mut self, id: UnitId, appearance: &Appearance, now: Tick) {
        if let Ok(place) = self.place(id) {
            self.0[place].update_seen(appearance, now);
        }
    }

    /// The same, for each that he can `find` of the first `most`, and of the dormant, who send him
    /// no reports.
    pub fn update_all_seen(
        &mut self,
        most: usize,
        find: impl Fn(UnitId) -> Option<Appearance>,
        now: Tick,
    ) {
        for (index, entry) in self.0.iter_mut().enumerate() {
            if let Some(seen) = find(entry.status.id).filter(|it| index < most || it.is_dormant) {
                entry.update_seen(&seen, now);
            }
        }
    }

    /// Returns whether the unit is on this list.
    pub fn note_death(&mut self, id: UnitId) -> bool {
        self.place(id).map(|place| self.0[place].is_dead = true).is_ok()
    }

    pub fn release(&mut self, id: UnitId) {
        self.0.retain(|entry| entry.status.id != id);
    }

    /// Strikes off the dead and the long silent, and returns those known to be dead.
    pub fn purge(&mut self, clock: Clock, silence: f32) -> impl Iterator<Item = UnitId> {
        let gone =
            self.0.extract_if(.., move |entry| entry.is_dead || clock.since(entry.heard) > silence);
        gone.filter(|entry| entry.is_dead).map(|entry| entry.status.id)
    }

    /// Everyone who has been on the list since its last purge.
    pub fn everyone(&self) -> impl Iterator<Item = &Status> + Clone {
        self.0.iter().map(|entry| &entry.status)
    }

    fn living_entries(
        &self,
        clock: Clock,
        silence: f32,
    ) -> impl Iterator<Item = &SubordinateRecord> + Clone {
        let earliest = clock.now.saturating_sub(clock.ticks(silence));
        self.0.iter().filter(move |entry| !entry.is_dead && entry.heard >= earliest)
    }

    /// Those believed alive, in the order of their ids.
    pub fn living(&self, clock: Clock, silence: f32) -> impl Iterator<Item = &Status> + Clone {
        self.living_entries(clock, silence).map(|entry| &entry.status)
    }

    /// The same, each with who told of it, and when that knowledge dates from.
    pub fn sources(
        &self,
        clock: Clock,
        silence: f32,
    ) -> impl Iterator<Item = (&Status, Option<UnitId>, Tick)> {
        self.living_entries(clock, silence).map(
            |SubordinateRecord { status, heard, sender, .. }| {
                (status, *sender, if sender.is_some() { status.dated } else { *heard })
            },
        )
    }

    /// When a man was where he is believed to be: at his report, or at a later sight of him.
    pub fn dated(&self, status: &Status) -> Tick {
        self.place(status.id).map_or(0, |place| self.0[place].seen).max(status.dated)
    }

    pub fn get(&self, id: UnitId) -> Option<&Status> {
        self.place(id).ok().map(|place| &self.0[place].status)
    }
}
