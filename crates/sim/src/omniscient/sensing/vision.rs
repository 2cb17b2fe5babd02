//! What one unit can see from where it stands.

use bevy::prelude::*;
use warhive_scenario::UnitId;

use crate::{
    core::{Clock, FactorsInForce, Identity, Rules},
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
    /// The same, or among rocks and woods, as far as his neighbours if none of those is so near.
    pub near_range: f32,
}

impl<'a> Vision<'a> {
    pub fn of(
        rules: &'a Rules,
        factors: &FactorsInForce,
        truth: &'a TrueState,
        clock: Clock,
        unit: &'a Identity,
        position: Vec2,
    ) -> Self {
        let land = &rules.terrain.land;
        let sight = land.sight_from(position, rules.kind(unit).sight * factors.of(unit.id).sight);
        let clear_range = land.clear_range(position, sight);
        let near_range = match clear_range > 0.0 {
            true => clear_range,
            false => land.clear_range(position, rules.settings.senses.neighbourhood.min(sight)),
        };
        Self { rules, truth, clock, unit, position, sight, clear_range, near_range }
    }

    /// That of an assessor, from whom nothing is hidden.
    pub fn perfect(
        rules: &'a Rules,
        truth: &'a TrueState,
        clock: Clock,
        unit: &'a Identity,
        position: Vec2,
    ) -> Self {
        let [sight, clear_range, near_range] = [f32::INFINITY; 3];
        Self { rules, truth, clock, unit, position, sight, clear_range, near_range }
    }

    #[inline(always)]
    pub fn sees(&self, point: Vec2) -> bool {
        let squared = self.position.distance_squared(point);
        squared <= self.near_range * self.near_range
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
