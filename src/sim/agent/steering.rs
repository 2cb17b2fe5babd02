//! Giving way: a unit steps round those in its path, and waits if there is no way round.

use arrayvec::ArrayVec;
use bevy::prelude::*;

use super::blackboard::{ATTENDED, Blackboard};
use crate::{
    geometry::Land,
    sim::{UnitId, unit::Body},
};

/// How far ahead a unit looks for someone in its way, in seconds of travel and at most in metres.
const LOOKAHEAD: (f32, f32) = (0.6, 1.5);

/// The room that it leaves between itself and those it passes or waits behind, in metres.
const ELBOW_ROOM: f32 = 0.2;

/// The turns that it will make to get by, as the cosine and sine of 0°, 25°, 50° and 75°.
const SWERVES: [Vec2; 4] =
    [vec2(1.0, 0.0), vec2(0.906, 0.423), vec2(0.643, 0.766), vec2(0.259, 0.966)];

/// The velocity nearest to `wanted` that runs into no one but `target`, if there is one.
pub fn give_way(
    land: &Land,
    wanted: Vec2,
    body: &Body,
    radius: f32,
    blackboard: &Blackboard,
    target: Option<UnitId>,
) -> Option<Vec2> {
    let Some(heading) = wanted.try_normalize() else {
        return Some(wanted);
    };
    let speed = wanted.length();
    let friends = blackboard
        .neighbours
        .iter()
        .map(|friend| (friend.position, friend.velocity, friend.radius));
    let enemies = blackboard.in_sight().filter(|enemy| Some(enemy.id) != target);
    let enemies = enemies.map(|enemy| (enemy.position, enemy.velocity, enemy.radius));
    // Someone going the same way about as fast is not in the way.
    let in_the_way =
        friends.chain(enemies).filter(|(_, velocity, _)| velocity.dot(heading) < 0.6 * speed);
    let blockers: ArrayVec<_, { 2 * ATTENDED }> = in_the_way
        .map(|(position, _, other)| (position - body.position, radius + other + ELBOW_ROOM))
        .collect();

    let ahead = (speed * LOOKAHEAD.0).min(LOOKAHEAD.1);
    let is_free = |direction: &Vec2| {
        blockers.iter().all(|&(offset, touching)| {
            let along = offset.dot(*direction);
            along <= 0.25 * touching || offset.distance(*direction * along.min(ahead)) >= touching
        }) && (*direction == heading
            || land.is_open(body.position + *direction * radius, 0.8 * radius))
    };
    // It keeps to the side that it has begun on. Two that meet head on both go right.
    let hand = if heading.perp_dot(body.velocity) > 0.1 { 1.0 } else { -1.0 };
    let is_committed = heading.perp_dot(body.velocity).abs() > 0.3 * speed;
    let turn = |(swerve, hand): (Vec2, f32)| vec2(swerve.x, swerve.y * hand).rotate(heading);
    let own_side = SWERVES.into_iter().map(|swerve| (swerve, hand));
    let either_side = SWERVES.into_iter().flat_map(|swerve| [(swerve, hand), (swerve, -hand)]);
    let direction = match is_committed {
        true => own_side.map(turn).find(is_free),
        false => either_side.map(turn).find(is_free),
    }?;
    Some(direction * speed * (0.5 + 0.5 * direction.dot(heading)))
}
