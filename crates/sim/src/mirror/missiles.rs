//! An entity for each missile in the air.

use bevy::prelude::*;
use warhive_scenario::UnitId;

use super::{
    entities::Mirrored,
    pose::{Frame, Pose},
};
use crate::omniscient::combat::Missile;

/// The top of a missile's flight, as a share of its length.
const ARC: f32 = 0.12;

/// A missile in the air. In 3D it flies in an arc.
#[derive(Component, Clone, Copy, Debug, Deref)]
pub struct MirroredMissile(pub Missile);

/// Where it is, and how high.
fn flight(missile: &Missile, frame: &Frame) -> (Pose, f32) {
    let ticks = f64::from(missile.lands - missile.loosed);
    let along = ((frame.moment() + 1.0 - f64::from(missile.loosed)) / ticks).clamp(0.0, 1.0) as f32;
    let way = missile.to - missile.from;
    let pose = Pose { position: missile.from + way * along, facing: way.normalize_or(Vec2::X) };
    (pose, 4.0 * along * (1.0 - along) * ARC * way.length())
}

pub fn mirror_missiles(
    frame: Frame,
    mut commands: Commands,
    mut mirrored: Local<Mirrored<(u32, UnitId, [u32; 2])>>,
    mut missiles: Query<(&MirroredMissile, &mut Transform)>,
) {
    mirrored.begin(frame.battle.as_deref(), &mut commands);
    for missile in frame.battle.iter().flat_map(|it| it.missiles()) {
        let key = (missile.loosed, missile.shooter.id, missile.to.to_array().map(f32::to_bits));
        if mirrored.keep(&key).is_none() {
            let (pose, lift) = flight(missile, &frame);
            let bundle = (MirroredMissile(*missile), frame.transform(pose, lift));
            mirrored.spawn(key, missile.shooter.side, &mut commands, bundle);
        }
    }
    mirrored.end(&mut commands);
    for (missile, mut transform) in &mut missiles {
        let (pose, lift) = flight(missile, &frame);
        frame.place(&mut transform, pose, lift);
    }
}
