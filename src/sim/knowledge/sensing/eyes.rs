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
    /// Nothing but that and the lie of the ground does.
    pub is_in_the_open: bool,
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
        let is_in_the_open = rules.terrain.land.is_open_country(body.position, sight);
        let has_clear_view = is_in_the_open && rules.terrain.land.relief.is_none();
        Self {
            rules,
            truth,
            clock,
            unit,
            position: body.position,
            sight,
            has_clear_view,
            is_in_the_open,
        }
    }

    #[inline]
    pub fn sees(&self, point: Vec2) -> bool {
        let land = &self.rules.terrain.land;
        let is_in_range = || self.position.distance_squared(point) <= self.sight * self.sight;
        match () {
            _ if self.has_clear_view => is_in_range(),
            _ if self.is_in_the_open => {
                is_in_range() && !land.is_in_dead_ground(self.position, point)
            }
            _ => land.is_visible(self.position, self.sight, point),
        }
    }

    /// A unit, living or dead, if it is in sight.
    pub fn find(&self, id: UnitId) -> Option<&'a Appearance> {
        Some(self.truth.appearance(id)).filter(|appearance| self.sees(appearance.position))
    }
}
