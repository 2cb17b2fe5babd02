//! What one unit can see from where it stands.

use bevy::prelude::*;

use crate::{
    scenario::UnitId,
    sim::{
        core::{Body, Clock, Identity, Rules},
        world::{Appearance, TrueState},
    },
};

pub struct Eyes<'a> {
    pub rules: &'a Rules,
    pub truth: &'a TrueState,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub position: Vec2,
    pub sight: f32,
    /// Nothing but distance hides anything from here.
    pub has_clear_view: bool,
}

impl<'a> Eyes<'a> {
    pub fn of(
        rules: &'a Rules,
        truth: &'a TrueState,
        clock: Clock,
        unit: &'a Identity,
        body: &Body,
    ) -> Self {
        let sight = rules.terrain.land.sight_from(body.position, rules.kind(unit).sight);
        let has_clear_view = rules.terrain.land.is_open_country(body.position, sight);
        Self { rules, truth, clock, unit, position: body.position, sight, has_clear_view }
    }

    #[inline]
    pub fn sees(&self, point: Vec2) -> bool {
        match self.has_clear_view {
            true => self.position.distance_squared(point) <= self.sight * self.sight,
            false => self.rules.terrain.land.is_visible(self.position, self.sight, point),
        }
    }

    /// A unit, living or dead, if it is in sight.
    pub fn find(&self, id: UnitId) -> Option<&'a Appearance> {
        Some(self.truth.appearance(id)).filter(|appearance| self.sees(appearance.position))
    }
}
