//! The unifier, and the virtual controller that it drives: a stick and buttons.
//!
//! Physics reads nothing else of a unit's mind, so anything that sets these can drive a unit.

use bevy::prelude::*;
use serde::Serialize;

use super::{
    attention::ThinkSchedule,
    blackboard::Blackboard,
    director::Mind,
    experts::Proposals,
    intent::Intent,
    pad,
    right_of_way::{Push, make_way},
    steering::give_way,
};
use crate::geometry::Land;
use crate::sim::{
    UnitId,
    outbox::Outbox,
    rules::Rules,
    unit::{Body, Identity, Sides},
};

/// A wish to move more slowly than this, in metres a second, is dropped, so that units stand still.
const DEAD_ZONE: f32 = 0.25;

/// With no way round, a unit that must get through presses on at this speed until others yield.
const ELBOWING_SPEED: f32 = 1.6;

/// A unit this near to its place in the line, in metres, faces the way that the line does.
const DRESSING_RANGE: f32 = 2.5;

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Controller {
    /// At full tilt, length 1, the unit runs as fast as it can.
    pub stick: Vec2,
    /// The way to face. Without it, a unit faces the way that it goes.
    pub aim: Option<Vec2>,
    /// Whom to strike, and with which of the MDP's actions.
    pub strike: Option<(UnitId, u8)>,
    /// Where to shoot.
    pub shoot: Option<Vec2>,
    pub guard: Option<Guard>,
    /// The way that it is shouldering, whether or not it is getting anywhere.
    pub push: Option<Push>,
    pub work: Option<Work>,
    /// Stamina to spend once, on the next movement.
    pub effort: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Guard {
    /// Parrying between its own blows.
    Ready,
    /// Doing nothing but parry.
    Braced,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Work {
    Collect(u32),
    Salvage(u32),
    Unload,
    Recover,
    Tend(UnitId),
}

fn velocity(
    land: &Land,
    intent: &Intent,
    proposals: &Proposals,
    body: &Body,
    radius: f32,
    blackboard: &Blackboard,
) -> Vec2 {
    let flock = proposals.flocker.unwrap_or_default();
    let drive = proposals.pathfinder.or(proposals.attacker);
    let drive = drive.unwrap_or(flock.place + flock.alignment + flock.cohesion);
    let target = match intent {
        Intent::Engage { enemy, .. } => Some(enemy.id),
        _ => None,
    };
    // Pressing on towards an enemy would only crush the rank in front.
    let must_get_through = target.is_none()
        && blackboard.enemies.iter().all(|enemy| {
            enemy.fleeing
                || (enemy.position - body.position).dot(drive) <= 0.0
                || matches!(intent, Intent::KeepPlace { .. })
        });
    let elbowing = if must_get_through { ELBOWING_SPEED } else { 0.0 };
    let drive = give_way(land, drive, body, radius, blackboard, target)
        .unwrap_or(drive.clamp_length_max(elbowing));
    Some(drive + flock.separation).filter(|merged| merged.length() > DEAD_ZONE).unwrap_or_default()
}

fn aim(intent: &Intent, position: Vec2) -> Option<Vec2> {
    let point = match *intent {
        Intent::KeepPlace { place, facing, .. } if place.distance(position) < DRESSING_RANGE => {
            return Some(facing);
        }
        Intent::Engage { enemy, .. } => enemy.position,
        Intent::Shoot { at } => at,
        Intent::Guard { towards } | Intent::Stand { towards, .. } => towards?,
        Intent::Idle | Intent::Walk { .. } | Intent::KeepPlace { .. } => return None,
    };
    (point - position).try_normalize()
}

pub fn unify(
    rules: Res<Rules>,
    mut outbox: ResMut<Outbox>,
    mut units: Sides<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Blackboard,
        &Mind,
        &Intent,
        &Proposals,
        &mut Controller,
    )>,
) {
    outbox.each_unit(
        &mut units,
        |it| it.0.thinks,
        |(_, unit, body, blackboard, mind, intent, proposals, mut controller), _| {
            if let Some(pad) = mind.pad {
                *controller = pad::controls(&rules, unit, body, blackboard, pad);
                return;
            }
            let kind = rules.kind(unit);
            let (land, homewards) = (&rules.terrain.land, -rules.terrain.base(unit.side).forward);
            let heading = proposals.pathfinder.and_then(Vec2::try_normalize);
            let was_yielding = controller.push.is_some_and(|push| push.is_yielding);
            let yielding = match intent {
                // Nobody turns his back on an enemy to let a friend by.
                Intent::Engage { strike: Some(_), .. } => None,
                _ => {
                    make_way(land, body, kind.radius, blackboard, heading, homewards, was_yielding)
                }
            };
            let (velocity, push) = match yielding {
                Some((velocity, push)) => (velocity, Some(push)),
                None => (
                    velocity(land, intent, proposals, body, kind.radius, blackboard),
                    heading.map(|heading| Push { heading, is_yielding: false }),
                ),
            };
            *controller = Controller {
                stick: (velocity / kind.run_speed).clamp_length_max(1.0),
                aim: aim(intent, body.position),
                strike: match *intent {
                    Intent::Engage { enemy, strike } => strike.map(|strike| (enemy.id, strike)),
                    _ => None,
                },
                shoot: match *intent {
                    Intent::Shoot { at } => Some(at),
                    _ => None,
                },
                guard: match intent {
                    Intent::Guard { .. } => Some(Guard::Braced),
                    Intent::Engage { .. } | Intent::KeepPlace { .. } => Some(Guard::Ready),
                    _ => None,
                },
                work: match *intent {
                    Intent::Stand { work, .. } => work,
                    _ => None,
                },
                push,
                effort: controller.effort,
            };
        },
    );
}
