//! Where a General who plans stands: close behind his troops, where he can see, and away from danger.

use bevy::prelude::*;
use warhive_scenario::Arm;
use warhive_tactics::{KnownBody, TacticalPicture};

use crate::{core::Rules, omniscient::messaging::Destination};

/// In a miniature, he is safe this many seconds from the nearest enemy who is free to come for him.
const SAFE: f32 = 12.0;

/// What each thing is worth to him, in metres from the middle of his army: a second of safety, a
/// metre of height, and a metre that he need not walk.
const SAFETY: f32 = 12.0;
const HEIGHT: f32 = 2.0;
const STAYING: f32 = 0.3;

/// The speed at which he supposes an enemy to come, in metres a second for each unit of pace.
const CHARGE: f32 = 3.4;

fn seconds_of_safety(point: Vec2, picture: &TacticalPicture, safe: f32) -> f32 {
    let sooner = |least: f32, enemy: &KnownBody| {
        let from = enemy.nearest_point(point);
        let is_between = |it: &KnownBody| {
            it.arm() != Arm::Bows
                && [0.3, 0.5, 0.7].iter().any(|&share| {
                    it.local(from.lerp(point, share)).abs().cmple(it.half + 2.0).all()
                })
        };
        let (metres, speed) = (from.distance(point), CHARGE * enemy.quality.pace);
        let if_free = (metres - f32::from(enemy.shoots()) * 0.6 * enemy.quality.range) / speed;
        match () {
            _ if if_free >= least => least,
            _ if enemy.is_engaged || picture.friends.iter().any(is_between) => {
                least.min(metres / speed * 3.0)
            }
            _ => if_free,
        }
    };
    picture.enemies.iter().filter(|it| !it.is_guess || it.age > 0.0).fold(safe, sooner)
}

/// `None` if he has no body to stand by. `behind` is the room that he likes to leave.
pub fn command_post(
    rules: &Rules,
    picture: &TacticalPicture,
    position: Vec2,
    behind: f32,
) -> Option<Destination> {
    let (land, safe) = (&rules.terrain.land, SAFE * rules.scale());
    let count: f32 = picture.friends.iter().map(|it| it.count).sum();
    let middle = picture.friends.iter().map(|it| it.centre * it.count).sum::<Vec2>() / count;
    let posts = picture.friends.iter().flat_map(|body| {
        let offsets = [1.0, 2.5, 5.0].into_iter().flat_map(move |far| {
            [0.0, -0.7, 0.7].map(|left| vec2(-body.half.x - far * behind, left * body.half.y))
        });
        offsets.map(|offset| (body.centre + body.facing.rotate(offset), body.facing))
    });
    let is_free = |point: Vec2| {
        land.is_open(point, 1.0)
            && picture.friends.iter().all(|it| it.nearest_point(point).distance(point) > 2.0)
    };
    let merit = |point: Vec2| {
        let safety = seconds_of_safety(point, picture, safe)
            .min(seconds_of_safety(position.midpoint(point), picture, safe) + safe / 6.0);
        SAFETY * safety + HEIGHT * land.height(point)
            - point.distance(middle)
            - STAYING * point.distance(position)
    };
    let best = posts
        .filter(|it| is_free(it.0))
        .map(|it| (merit(it.0), it))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, (post, facing))| Destination::post(post, facing))
}
