//! How a man who means to fight on keeps out of an enemy's reach. He does not make for home, but for
//! open ground, and so goes round his pursuers before they can pen him.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::Actor;

const DIRECTIONS_TRIED: u32 = 16;
/// The seconds ahead at which he judges how near they will be.
const MOMENTS: [f32; 3] = [1.0, 2.0, 3.0];
/// He likes this many seconds of running between himself and the edge of the field.
const ROOM_WANTED: f32 = 10.0;
/// What a metre of that room is worth to him, and holding his course, in metres from the enemy.
const ROOM: f32 = 0.45;
const STEADINESS: f32 = 1.5;
/// Each metre nearer than this to an enemy counts [`CLOSE_CALL`] times more.
const TOO_CLOSE: f32 = 15.0;
const CLOSE_CALL: f32 = 2.0;

impl Actor<'_> {
    /// A point to run for, if he sees an enemy to keep from and has anywhere to go.
    pub(super) fn way_to_evade(&self) -> Option<Vec2> {
        let (position, kind, land) =
            (self.body.position, self.rules.kind(self.unit), &self.rules.terrain.land);
        let pursuers = self.blackboard.in_sight().filter(|it| it.fights && !it.fleeing);
        let away = (position - pursuers.clone().next()?.position).normalize_or(Vec2::X);
        let (run, wanted) =
            (MOMENTS[MOMENTS.len() - 1] * kind.run_speed, ROOM_WANTED * kind.run_speed);
        let merit = |way: Vec2| {
            let gaps = MOMENTS.iter().flat_map(|&seconds| {
                let own = position + way * kind.run_speed * seconds;
                pursuers
                    .clone()
                    .map(move |it| it.position.distance(own) - it.velocity.length() * seconds)
            });
            let (end, beyond) = (position + way * run, position + way * 2.0 * run);
            let is_dead_end = !land.is_clear(end, beyond.clamp(Vec2::ONE, land.size - 1.0), 0.0)
                && land.boulder_in_the_way(end, beyond, 0.0).is_none();
            let to_edge = end.min(land.size - end);
            // A corner has two edges.
            let room = to_edge.min(Vec2::splat(wanted)).element_sum()
                - if is_dead_end { run } else { 0.0 };
            let gap = gaps.fold(f32::MAX, f32::min);
            gap - CLOSE_CALL * (TOO_CLOSE - gap).max(0.0)
                + ROOM * room
                + STEADINESS * way.dot(self.body.velocity) / kind.run_speed
        };
        let ways = (0..DIRECTIONS_TRIED)
            .map(|it| Vec2::from_angle(it as f32 * TAU / DIRECTIONS_TRIED as f32).rotate(away));
        let open =
            ways.filter(|&way| land.is_clear(position, position + way * run / 2.0, kind.radius));
        let (_, way) = open.map(|way| (merit(way), way)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(position + way * run / 2.0)
    }
}
