//! The unifier: it blends the experts' proposals, and sets the virtual controller.

use bevy::prelude::*;
use warhive_scenario::Flocking;

use super::{
    avoidance::give_way, experts::Proposals, player_input::player_controls, right_of_way::make_way,
};
use crate::{
    agent::{
        mind::Mind,
        planning::{Intent, Proposal},
    },
    core::{
        Body, Controller, DRESSING_RANGE, Guard, Identity, Push, RankSupport, Rules, ThinkSchedule,
        Units,
    },
    formation::Member,
    knowledge::Blackboard,
    omniscient::messaging::Outbox,
};

/// A wish to move more slowly than this, in metres a second, is dropped, so that units stand still.
pub const DEAD_ZONE: f32 = 0.25;

/// With no way round, a unit that must get through presses on at this speed until others yield.
const ELBOWING_SPEED: f32 = 1.6;

/// With an enemy this near, in metres, men in the ranks no longer pass between their friends.
const RANKS_CLOSE: f32 = 10.0;

/// The mean of the proposals, each weighted by its expert's confidence.
fn blend(proposals: &Proposals, settings: &Flocking) -> Vec2 {
    let Proposals { pathfinder, attacker, flocker, added, cohesion, .. } = *proposals;
    if !settings.blend {
        return added.or(pathfinder).or(attacker).or(flocker).map_or(Vec2::ZERO, |it| it.velocity);
    }
    let confidence = |it: Option<Proposal>| it.map_or(0.0, |it| it.confidence);
    let total =
        confidence(pathfinder) + confidence(attacker) + confidence(flocker) + confidence(added);
    let part =
        |it: Option<Proposal>| it.map_or(Vec2::ZERO, |it| it.velocity * it.confidence / total);
    part(pathfinder) + part(attacker) + part(flocker) + part(added) + cohesion
}

fn velocity(
    rules: &Rules,
    intent: &Intent,
    proposals: &Proposals,
    body: &Body,
    radius: f32,
    blackboard: &Blackboard,
    slips: bool,
) -> Vec2 {
    let drive = blend(proposals, &rules.settings.flocking);
    // Giving way never speeds him up, so one who is in his place need not look for a way.
    if drive.length() + proposals.separation.length() < 0.99 * DEAD_ZONE {
        return Vec2::ZERO;
    }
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
    let drive = give_way(&rules.terrain.land, drive, body, radius, blackboard, target, slips)
        .unwrap_or(drive.clamp_length_max(elbowing));
    Some(drive + proposals.separation * if slips { RankSupport::SLIPPING } else { 1.0 })
        .filter(|merged| merged.length() > DEAD_ZONE)
        .unwrap_or_default()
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
    mut outbox: Outbox,
    mut units: Units<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Blackboard,
        &Mind,
        &Intent,
        &Proposals,
        &Member,
        &mut Controller,
    )>,
) {
    outbox.each_unit(
        &mut units,
        |it| (it.0.thinks | it.0.steers) & !it.0.is_carried,
        |(_, unit, body, blackboard, mind, intent, proposals, member, controller), _| {
            if let Some(pad) = mind.pad {
                *controller = player_controls(&rules, unit, body, blackboard, pad);
                return;
            }
            let kind = rules.kind(unit);
            let (land, homewards) = (&rules.terrain.land, -rules.terrain.base(unit.side).forward);
            let walking = proposals.pathfinder.filter(|_| matches!(intent, Intent::Walk { .. }));
            let heading = walking.and_then(|it| it.velocity.try_normalize());
            let was_yielding = controller.push.is_some_and(|push| push.is_yielding);
            let slips = match member.place {
                Some(_) => !blackboard.is_pressed(body.position, RANKS_CLOSE),
                None => mind.state.is_flight() && rules.settings.is_drilled(unit.side),
            };
            let yielding = match intent {
                _ if slips => None,
                // Nobody turns his back on an enemy to let a friend by.
                Intent::Engage { strike: Some(_), .. } => None,
                _ => {
                    make_way(land, body, kind.radius, blackboard, heading, homewards, was_yielding)
                }
            };
            let (velocity, push) = match yielding {
                Some((velocity, push)) => (velocity, Some(push)),
                None => (
                    velocity(&rules, intent, proposals, body, kind.radius, blackboard, slips),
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
                off_place: match *intent {
                    Intent::KeepPlace { place, .. } => Some(body.position - place),
                    _ => None,
                },
                ranks: member.place.map(|place| place.ranks),
                slips,
                effort: controller.effort,
            };
        },
    );
}
