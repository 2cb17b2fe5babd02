//! A line of battle: who stands where in it, and how it moves.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;

use crate::{
    geometry::{Shape, nearest_on_segment},
    scenario::Army,
    sim::{
        UnitId,
        clock::{Clock, Tick},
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
pub struct BattleLine {
    /// The middle of the front rank.
    pub front: Course,
    spacing: f32,
    /// Its depth and its width.
    size: Vec2,
    /// By id: where each unit stands from the middle of the front rank, and the way that it faces.
    places: Arc<[(UnitId, Vec2, Vec2)]>,
}

impl BattleLine {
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
        let (block, spacing) =
            (army.block(Shape::Line, fighters.len().max(1) as u32, None), army.spacing());
        let corner = block.place(0).0 * spacing;
        let place = |(id, index)| {
            (id, facing.rotate(block.place(index).0 * spacing - corner.with_y(0.0)), facing)
        };
        let behind = 2.0 * corner.x + army.command.general_behind.max(spacing);
        let general = general.map(|id| (id, -facing * behind, facing));
        let mut places: Vec<_> = fighters.into_iter().zip(0..).map(place).chain(general).collect();
        places.sort_unstable_by_key(|(id, ..)| *id);
        Self {
            front: Course::standing(front, facing),
            spacing,
            size: 2.0 * corner.abs(),
            places: places.into(),
        }
    }

    /// An army as its scenario draws it up, by id. Its front is that of those `in_front`.
    pub fn as_drawn_up(
        army: &Army,
        facing: Vec2,
        stands: &[(UnitId, Vec2, Vec2)],
        in_front: impl Iterator<Item = Vec2>,
    ) -> Self {
        let along = |point: Vec2| vec2(facing.dot(point), facing.perp_dot(point));
        let bounds = in_front.fold(Rect::EMPTY, |bounds, point| bounds.union_point(along(point)));
        let front = facing.rotate(vec2(bounds.max.x, bounds.center().y));
        Self {
            front: Course::standing(front, facing),
            spacing: army.spacing(),
            size: bounds.size(),
            places: stands
                .iter()
                .map(|&(id, position, facing)| (id, position - front, facing))
                .collect(),
        }
    }

    /// The same line, setting off now from where it is to go so many metres forward and left.
    pub fn moving(&self, clock: Clock, metres: Vec2, speed: f32) -> Self {
        let from = self.front.position(clock);
        Self {
            front: Course {
                from,
                to: from + self.front.facing.rotate(metres),
                start: clock.now,
                speed,
                facing: self.front.facing,
            },
            ..self.clone()
        }
    }

    pub fn depth(&self) -> f32 {
        self.size.x
    }

    /// Metres from the front rank to a point.
    pub fn distance(&self, clock: Clock, point: Vec2) -> f32 {
        let (middle, wing) =
            (self.front.position(clock), self.front.facing.perp() * self.size.y / 2.0);
        nearest_on_segment(middle - wing, middle + wing, point).distance(point)
    }

    /// The course of one unit's place. Someone who was given none falls in behind.
    pub fn course_of(&self, id: UnitId) -> Course {
        if let Ok(index) = self.places.binary_search_by_key(&id, |(id, ..)| *id) {
            let (_, offset, facing) = self.places[index];
            return Course { facing, ..self.front.shifted(offset) };
        }
        let files = (self.size.y / self.spacing) as u32 + 1;
        let back = self.size.x + (1 + id.0 / files % 2) as f32 * self.spacing;
        let left = (id.0 % files) as f32 * self.spacing - self.size.y / 2.0;
        self.front.shifted(self.front.facing.rotate(vec2(-back, left)))
    }
}
