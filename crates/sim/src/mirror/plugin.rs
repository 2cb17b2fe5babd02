//! Adds the mirror's systems to an app.

use bevy::prelude::*;

use super::{bodies::mirror_bodies, missiles::mirror_missiles, pose::Plane, units::mirror_units};
use crate::omniscient::runtime::StepBattle;

/// Keeps an entity in your app for each unit, body of troops and missile of the [`Battle`](crate::Battle)
/// resource. Each has a `Transform` that moves smoothly between ticks, and nothing to draw: add your own sprite or
/// mesh. Add [`WarhivePlugin`](crate::WarhivePlugin) too.
///
/// They follow a rewind, and go when the battle does. They show the truth, and changing them does nothing to it.
#[derive(Clone, Copy, Debug)]
pub struct MirrorPlugin {
    /// Where the ground lies in your world.
    pub plane: Plane,
    /// Whether there is a [`MirroredUnit`](super::MirroredUnit) for each unit. All three are on by default.
    pub units: bool,
    /// The same for [`MirroredBody`](super::MirroredBody).
    pub bodies: bool,
    /// The same for [`MirroredMissile`](super::MirroredMissile).
    pub missiles: bool,
}

impl Default for MirrorPlugin {
    fn default() -> Self {
        Self { plane: Plane::Xy, units: true, bodies: true, missiles: true }
    }
}

/// The set in `Update` in which the entities are brought up to date. Read them after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MirrorBattle;

impl Plugin for MirrorPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.plane).configure_sets(Update, MirrorBattle.after(StepBattle));
        if self.units {
            app.add_systems(Update, mirror_units.in_set(MirrorBattle));
        }
        if self.bodies {
            app.add_systems(Update, mirror_bodies.in_set(MirrorBattle));
        }
        if self.missiles {
            app.add_systems(Update, mirror_missiles.in_set(MirrorBattle));
        }
    }
}
