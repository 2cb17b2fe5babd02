//! A point on the move.

use bevy::prelude::*;
use serde::Serialize;
use warhive_tactics::Tick;

use crate::core::Clock;

/// A point that moves in a straight line and then stops. Anyone who knows it can work out where
/// it is now, so a line keeps step without further orders.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Course {
    pub from: Vec2,
    pub to: Vec2,
    pub start: Tick,
    pub speed: f32,
}

impl Course {
    pub fn standing(position: Vec2) -> Self {
        Self { from: position, to: position, start: 0, speed: 0.0 }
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
