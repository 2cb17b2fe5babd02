//! Simulated time. Settings are in seconds, so that the tick rate changes as little as it can.

use bevy::prelude::*;
use serde::Serialize;
use warhive_tactics::Tick;

#[derive(Resource, Clone, Copy, Debug, Serialize)]
pub struct Clock {
    /// The tick being run, or between steps the last one run. The first is 1.
    pub now: Tick,
    /// Ticks a second.
    pub rate: u32,
}

impl Clock {
    /// The length of a tick in seconds.
    pub fn step(self) -> f32 {
        1.0 / self.rate as f32
    }

    /// Seconds since `then`, or 0 if it is still to come.
    pub fn since(self, then: Tick) -> f32 {
        self.now.saturating_sub(then) as f32 / self.rate as f32
    }

    /// As the last tick left it.
    pub fn previous(self) -> Self {
        Self { now: self.now.saturating_sub(1), ..self }
    }

    pub fn next(self) -> Self {
        Self { now: self.now + 1, ..self }
    }

    pub fn ticks(self, seconds: f32) -> Tick {
        (seconds * self.rate as f32 + 0.5) as Tick
    }

    pub fn after(self, seconds: f32) -> Tick {
        self.now.saturating_add(self.ticks(seconds))
    }
}

pub fn advance_clock(mut clock: ResMut<Clock>) {
    clock.now += 1;
}
