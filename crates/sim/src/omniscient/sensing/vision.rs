//! What one unit can see from where it stands.

use bevy::prelude::*;
use warhive_scenario::UnitId;

use crate::{
    core::{Clock, Identity, Rules},
    omniscient::world::{Appearance, TrueState},
};

pub struct Vision<'a> {
    pub rules: &'a Rules,
    pub truth: &'a TrueState,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub position: Vec2,
    pub sight: f32,
    /// Nothing hides anything from him within this many metres.
    pub clear_range: f32,
}

impl<'a> Vision<'a> {
    pub fn of(
        rules: &'a Rules,
        truth: &'a TrueState,
        clock: Clock,
        unit: &'a Identity,
        position: Vec2,
    ) -> Self {
        let sight = rules.terrain.land.sight_from(position, rules.kind(unit).sight);
        let clear_range = rules.terrain.land.clear_range(position, sight);
        Self { rules, truth, clock, unit, position, sight, clear_range }
    }

    #[inline(always)]
    pub fn sees(&self, point: Vec2) -> bool {
        let squared = self.position.distance_squared(point);
        squared <= self.clear_range * self.clear_range
            || (squared <= self.sight * self.sight && self.sees_afar(point))
    }

    /// For a point within his sight, and beyond his clear range.
    fn sees_afar(&self, point: Vec2) -> bool {
        let land = &self.rules.terrain.land;
        match &land.relief {
            // With any clear range, there is no rock or wood in sight.
            Some(relief) if self.clear_range > 0.0 => relief.is_clear_between(self.position, point),
            _ => land.is_visible(self.position, self.sight, point),
        }
    }

    /// A unit, living or dead, if it is in sight.
    #[inline]
    pub fn find(&self, id: UnitId) -> Option<Appearance> {
        Some(self.truth.appearance(id)).filter(|appearance| self.sees(appearance.position))
    }
}
