//! Giving way: a unit steps round those in its path, and waits if there is no way round.

use bevy::{math::FloatPow, prelude::*};
use warhive_scenario::UnitId;
use warhive_terrain::Land;

use crate::{
    core::{Body, RankSupport},
    knowledge::Blackboard,
    omniscient::messaging::ATTENDED,
};

/// How far ahead a unit looks for someone in its way, in seconds of travel.
const LOOKAHEAD_SECONDS: f32 = 0.6;

/// The farthest that it looks, in metres.
const LONGEST_LOOKAHEAD: f32 = 1.5;

/// The room that it leaves between itself and those it passes or waits behind, in metres.
const ELBOW_ROOM: f32 = 0.2;

/// The turns that it will make to get by: 0°, 25°, 50° and 75°.
const SWERVE_COSINES: Vec4 = vec4(1.0, 0.906, 0.643, 0.259);

/// Of the same turns.
const SWERVE_SINES: Vec4 = vec4(0.0, 0.423, 0.766, 0.966);

/// The velocity nearest to `wanted` that runs into no one but `target`, if there is one.
pub fn give_way(
    land: &Land,
    wanted: Vec2,
    body: &Body,
    radius: f32,
    blackboard: &Blackboard,
    target: Option<UnitId>,
    slips: bool,
) -> Option<Vec2> {
    let Some(heading) = wanted.try_normalize() else {
        return Some(wanted);
    };
    let speed = wanted.length();
    let ahead = Vec4::splat((speed * LOOKAHEAD_SECONDS).min(LONGEST_LOOKAHEAD));
    // Only those within a stride can bar any way. The rest are written over, with no branch.
    let (mut others, mut count) = ([(Vec2::ZERO, 0.0); 2 * ATTENDED], 0);
    let mut note = |position: Vec2, velocity: Vec2, other_radius: f32, counts: bool| {
        let (offset, touching) = (position - body.position, radius + other_radius + ELBOW_ROOM);
        let is_near = offset.length_squared() < (1.01 * (ahead.x + touching)).squared();
        // Someone going the same way about as fast is not in the way.
        let is_slower = velocity.dot(heading) < 0.6 * speed;
        others[count] = (offset, touching);
        count += usize::from(counts & is_near & is_slower);
    };
    for friend in &blackboard.neighbours {
        let touching = (radius + friend.radius) * if slips { RankSupport::SLIPPING } else { 1.0 };
        note(friend.position, friend.velocity, touching - radius, true);
    }
    for enemy in blackboard.in_sight() {
        note(enemy.position, enemy.velocity, enemy.radius, Some(enemy.id) != target);
    }
    let others = &others[..count];

    // Mostly the way straight on is free, and no swerve need be tried.
    let is_barred = others.iter().fold(false, |any, &(offset, touching)| {
        let along = offset.dot(heading);
        let gone = if along < ahead.x { along } else { ahead.x };
        let gap_squared = gone * (gone - 2.0 * along) + offset.length_squared();
        any | ((along > 0.25 * touching) & (gap_squared < touching * touching))
    });
    if !is_barred {
        return Some(wanted);
    }

    // It keeps to the side that it has begun on. Two that meet head on both go right.
    let hand = if heading.perp_dot(body.velocity) > 0.1 { 1.0 } else { -1.0 };
    let is_committed = heading.perp_dot(body.velocity).abs() > 0.3 * speed;

    // A bit for each swerve that is barred: four to that side, and then four to the other.
    let mut barred = if is_committed { 0xf0 } else { 0 };
    for &(offset, touching) in others {
        let (before, beside) = (offset.dot(heading), hand * heading.perp_dot(offset));
        let bars = |beside: f32| {
            let along = SWERVE_COSINES * before + SWERVE_SINES * beside;
            let gone = along.min(ahead);
            let gap_squared = gone * (gone - 2.0 * along) + offset.length_squared();
            (along.cmpgt(Vec4::splat(0.25 * touching))
                & gap_squared.cmplt(Vec4::splat(touching * touching)))
            .bitmask()
        };
        barred |= bars(beside) | bars(-beside) << 4;
    }
    let free = [1, 5, 2, 6, 3, 7].into_iter().filter(|bit| barred >> bit & 1 == 0);
    let direction = free
        .map(|bit: usize| {
            vec2(
                SWERVE_COSINES[bit % 4],
                SWERVE_SINES[bit % 4] * if bit < 4 { hand } else { -hand },
            )
            .rotate(heading)
        })
        .find(|&direction| land.is_open(body.position + direction * radius, 0.8 * radius))?;
    Some(direction * speed * (0.5 + 0.5 * direction.dot(heading)))
}
