//! A line of battle as an order describes it: who stands where, and how it moves.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;
use warhive_terrain::{centre_of, nearest_on_segment};

use super::course::Course;
use crate::core::Clock;

#[derive(Clone, Debug, Serialize)]
pub struct BattleLine {
    /// The middle of the front rank.
    pub front: Course,
    pub spacing: f32,
    /// Its depth and its width.
    pub size: Vec2,
    /// By id: where each unit stands from the middle of the front rank, and the way that it faces.
    pub places: Arc<[(UnitId, Vec2, Vec2)]>,
    /// By group: the middle of its places, from the same point.
    pub middles: Arc<BTreeMap<Option<u8>, Vec2>>,
}

impl BattleLine {
    /// The middle of each group's places.
    pub fn middles_of(
        places: impl Iterator<Item = (Option<u8>, Vec2)>,
    ) -> Arc<BTreeMap<Option<u8>, Vec2>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        places.for_each(|(group, offset)| groups.entry(group).or_default().push(offset));
        let middle = |(group, offsets)| Some((group, centre_of(offsets)?));
        Arc::new(groups.into_iter().filter_map(middle).collect())
    }

    /// From a unit's own `course` to that of the middle of his body.
    pub fn to_middle(&self, group: Option<u8>, course: Course) -> Vec2 {
        self.middles.get(&group).map_or(Vec2::ZERO, |middle| self.front.to + middle - course.to)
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
