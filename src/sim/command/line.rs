//! A line of battle: who stands where in it, and how it moves.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;

use crate::{
    scenario::Army,
    sim::{
        UnitId,
        clock::{Clock, Tick},
        world::terrain::nearest_on_segment,
    },
};

/// A point that moves in a straight line and then stops. Anyone who knows it can work out where
/// it is now, so a line keeps step without further orders.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Course {
    pub from: Vec2,
    pub to: Vec2,
    pub start: Tick,
    pub speed: f32,
    pub facing: Vec2,
}

impl Course {
    pub fn standing(position: Vec2, facing: Vec2) -> Self {
        Self { from: position, to: position, start: 0, speed: 0.0, facing }
    }

    pub fn position(&self, clock: Clock) -> Vec2 {
        self.from.move_towards(self.to, self.speed * clock.since(self.start))
    }

    pub fn has_arrived(&self, clock: Clock) -> bool {
        self.speed * clock.since(self.start) >= self.from.distance(self.to)
    }

    pub fn velocity(&self, clock: Clock) -> Vec2 {
        let speed = if self.has_arrived(clock) { 0.0 } else { self.speed };
        (self.to - self.from).normalize_or_zero() * speed
    }

    pub fn shifted(self, offset: Vec2) -> Self {
        Self { from: self.from + offset, to: self.to + offset, ..self }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    /// The middle of the front rank.
    pub front: Course,
    spacing: f32,
    files: u32,
    ranks: u32,
    /// Each unit's place, by id. Places count down the first file, then the second, and so on.
    places: Arc<[(UnitId, u32)]>,
    /// A General who keeps behind the line, and how far behind.
    general: Option<(UnitId, f32)>,
}

impl Line {
    /// A standing line, filled from its right wing to its left in the order given.
    pub fn new(
        army: &Army,
        front: Vec2,
        facing: Vec2,
        mut fighters: Vec<UnitId>,
        general: Option<UnitId>,
    ) -> Self {
        let has_troops = fighters.iter().any(|&id| Some(id) != general);
        let general = general.filter(|_| has_troops && !army.command.general_leads);
        fighters.retain(|&id| Some(id) != general);
        let (files, ranks) = army.formation.shape(fighters.len() as u32);
        let mut places: Vec<_> = fighters.into_iter().zip(0..).collect();
        places.sort_unstable();
        Self {
            front: Course::standing(front, facing),
            spacing: army.spacing(),
            files,
            ranks,
            places: places.into(),
            general: general.map(|id| (id, army.command.general_behind)),
        }
    }

    /// The same line, setting off now from where it is to go so many metres forward and left.
    pub fn moving(&self, clock: Clock, metres: Vec2, speed: f32) -> Self {
        let from = self.front.position(clock);
        Self {
            front: Course {
                from,
                to: from + self.front.facing.rotate(metres.with_x(metres.x.max(0.0))),
                start: clock.now,
                speed,
                facing: self.front.facing,
            },
            ..self.clone()
        }
    }

    pub fn width(&self) -> f32 {
        (self.files - 1) as f32 * self.spacing
    }

    pub fn depth(&self) -> f32 {
        (self.ranks - 1) as f32 * self.spacing
    }

    /// Metres from the front rank to a point.
    pub fn distance(&self, clock: Clock, point: Vec2) -> f32 {
        let (middle, wing) =
            (self.front.position(clock), self.front.facing.perp() * self.width() / 2.0);
        nearest_on_segment(middle - wing, middle + wing, point).distance(point)
    }

    /// The course of one unit's place. Someone who was given none falls in behind.
    pub fn course_of(&self, id: UnitId) -> Course {
        let place =
            self.places.binary_search_by_key(&id, |(id, _)| *id).map(|index| self.places[index].1);
        let at = |file: u32, rank: u32| {
            (file as f32 * self.spacing - self.width() / 2.0, rank as f32 * self.spacing)
        };
        let (left, back) = match (place, self.general) {
            (Ok(place), _) => at(place / self.ranks, place % self.ranks),
            (_, Some((general, behind))) if general == id => {
                (0.0, self.depth() + behind.max(self.spacing))
            }
            _ => at(id.0 % self.files, self.ranks + id.0 / self.files % 2),
        };
        self.front.shifted(self.front.facing.perp() * left - self.front.facing * back)
    }
}
