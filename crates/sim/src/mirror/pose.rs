//! Turns a place and a facing on the map into a `Transform`.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::omniscient::runtime::{Battle, BattleClock};

/// Where the ground lies in your world. One of its units is a metre, and an entity faces along its own X.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// For 2D: X is east and Y is north. Z is left as you set it, so you can use it for layers.
    Xy,
    /// For 3D: X is east, Y is the height, and -Z is north.
    Xz,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    pub facing: Vec2,
}

impl Pose {
    pub fn towards(self, other: Self, share: f32) -> Self {
        let facing = self.facing.lerp(other.facing, share).normalize_or(other.facing);
        Self { position: self.position.lerp(other.position, share), facing }
    }
}

/// The battle, and the moment of it that this frame shows.
#[derive(SystemParam)]
pub struct Frame<'w> {
    pub battle: Option<Res<'w, Battle>>,
    clock: Res<'w, BattleClock>,
    plane: Res<'w, Plane>,
}

impl Frame<'_> {
    /// How far it is from the last tick but one to the last.
    pub fn share(&self) -> f32 {
        let is_over = self.battle.as_ref().is_none_or(|it| it.outcome().is_some());
        if is_over { 1.0 } else { self.clock.overstep_fraction() }
    }

    /// In ticks.
    pub fn moment(&self) -> f64 {
        self.battle.as_ref().map_or(0.0, |it| f64::from(it.tick()) - 1.0) + f64::from(self.share())
    }

    /// `lift` is in metres above the ground. The scale is the app's own.
    pub fn place(&self, transform: &mut Transform, Pose { position, facing }: Pose, lift: f32) {
        let height = || self.battle.as_ref().map_or(0.0, |it| it.terrain().height(position)) + lift;
        (transform.translation, transform.rotation) = match *self.plane {
            Plane::Xy => {
                (position.extend(transform.translation.z), Quat::from_rotation_z(facing.to_angle()))
            }
            Plane::Xz => {
                (vec3(position.x, height(), -position.y), Quat::from_rotation_y(facing.to_angle()))
            }
        };
    }

    pub fn transform(&self, pose: Pose, lift: f32) -> Transform {
        let mut transform = Transform::default();
        self.place(&mut transform, pose, lift);
        transform
    }
}
