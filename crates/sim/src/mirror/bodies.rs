//! An entity for each body of troops on the field.

use bevy::prelude::*;
use warhive_scenario::{Arm, Side, UnitId};
use warhive_tactics::STEP;

use super::{
    entities::Mirrored,
    pose::{Frame, Pose},
};
use crate::omniscient::{inspect::BodyOfTroops, runtime::Battle};

/// Summing up single men is slow, so in a battle of blows it is done once in so many seconds.
const SUMMED_UP: f32 = 0.5;

/// A body of troops that has men on the field. Its `Transform` is at its middle.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct MirroredBody {
    /// Its side.
    pub side: Side,
    /// Its place in [`Scenario::groups`](warhive_scenario::Scenario::groups), by which an input names it. The
    /// troops who are in no group have none.
    pub group: Option<u8>,
    /// Its group's name.
    pub name: Option<String>,
    /// That of most of its men.
    pub arm: Arm,
    /// Its depth and its frontage in metres, which lie along the entity's X and across it.
    pub size: Vec2,
    /// Those who have not run.
    pub men: u32,
    /// Those who are running.
    pub routed: u32,
    /// Whether it is fighting hand to hand.
    pub is_engaged: bool,
    /// Its officer, or else one of its men.
    pub officer: UnitId,
    /// Its last two.
    poses: [Pose; 2],
}

impl MirroredBody {
    fn of(battle: &Battle, body: &BodyOfTroops, before: Option<Pose>) -> Self {
        let (BodyOfTroops { side, routed, officer, .. }, block) = (body, body.block());
        let now = Pose { position: block.centre, facing: block.facing };
        Self {
            side: *side,
            group: block.group,
            name: block
                .group
                .and_then(|it| battle.scenario().groups(*side).nth(it.into()))
                .map(Into::into),
            arm: body.arm(),
            size: 2.0 * block.half,
            men: block.count as u32,
            routed: *routed,
            is_engaged: block.is_engaged,
            officer: *officer,
            poses: [before.unwrap_or(now), now],
        }
    }
}

pub fn mirror_bodies(
    frame: Frame,
    mut commands: Commands,
    mut mirrored: Local<Mirrored<(Side, Option<u8>)>>,
    mut last_tick: Local<u32>,
    mut bodies: Query<(&mut MirroredBody, &mut Transform)>,
) {
    let Some(battle) = frame.battle.as_ref() else { return mirrored.begin(None, &mut commands) };
    let seconds = if battle.scenario().settings.has_bouts() { STEP } else { SUMMED_UP };
    let (now, period) = (battle.tick(), ((seconds * battle.tick_rate() as f32) as u32).max(1));
    let before = std::mem::replace(&mut *last_tick, now);
    if now / period != before / period || now < before || mirrored.is_of_another(battle) {
        let follows = before / period + 1 == now / period;
        mirrored.begin(Some(battle), &mut commands);
        for body in battle.bodies().0 {
            let key = (body.side, body.shape.group);
            match mirrored.keep(&key).and_then(|it| bodies.get_mut(it).ok()) {
                Some((mut own, _)) => {
                    *own = MirroredBody::of(battle, &body, follows.then_some(own.poses[1]))
                }
                None => {
                    let own = MirroredBody::of(battle, &body, None);
                    mirrored.spawn(
                        key,
                        body.side,
                        &mut commands,
                        (frame.transform(own.poses[1], 0.0), own),
                    );
                }
            }
        }
        mirrored.end(&mut commands);
    }
    let share = ((now % period) as f32 + frame.share()) / period as f32;
    for (body, mut transform) in &mut bodies {
        frame.place(&mut transform, body.poses[0].towards(body.poses[1], share), 0.0);
    }
}
