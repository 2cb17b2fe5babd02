//! Repeatable unevenness for the scenery. None of it touches the battle's own random streams.

use bevy::prelude::*;

/// A number from 0 up to 1 that depends only on the key.
pub fn scatter(seed: u64, key: [i32; 2]) -> f32 {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(key.map(i32::to_le_bytes).as_flattened(), seed);
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// A direction that depends only on the key.
pub fn any_way(seed: u64, key: [i32; 2]) -> Vec2 {
    Vec2::from_angle(scatter(seed, key) * std::f32::consts::TAU)
}

/// Smooth value noise from 0 to 1, with features one unit apart, which repeats after `period`.
pub fn smooth(seed: u64, point: Vec2, period: i32) -> f32 {
    let corner = point.floor();
    let within = point - corner;
    let eased = within * within * (3.0 - 2.0 * within);
    let at = |x, y| {
        scatter(seed, (corner.as_ivec2() + ivec2(x, y)).rem_euclid(IVec2::splat(period)).to_array())
    };
    at(0, 0).lerp(at(1, 0), eased.x).lerp(at(0, 1).lerp(at(1, 1), eased.x), eased.y)
}
