//! What a unit made of those around it at its last look. Its morale goes by this.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Surroundings {
    pub friends_fallen: f32,
    pub enemies_fallen: f32,
    /// As shares of those in range.
    pub friends_routed: f32,
    pub enemies_routed: f32,
    pub has_officer: bool,
    pub has_general: bool,
    pub has_lost_captain: bool,
    pub is_in_danger: bool,
    /// Whom it followed at that look.
    pub captain: Option<UnitId>,
}
