//! Repeatable unevenness for the scenery. None of it touches the battle's own random streams.

use bevy::prelude::*;
use warhive_terrain::Area;

/// A number from 0 up to 1 that depends only on the key.
pub fn scatter(seed: u64, key: [i32; 2]) -> f32 {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(key.map(i32::to_le_bytes).as_flattened(), seed);
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// A direction that depends only on the key.
pub fn random_direction(seed: u64, key: [i32; 2]) -> Vec2 {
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

/// The most trees, reeds or ripples of one kind. On a large map they stand farther apart.
const MOST_MARKS: f32 = 9_000.0;

/// Points spread over an area about `spacing` apart, each with a number from 0 to 1 of its own.
pub fn marks(area: &Area, spacing: f32, seed: u64) -> (Vec<(Vec2, f32)>, f32) {
    let triangles = area.triangles();
    let size: f32 = triangles.iter().map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
    let spacing = spacing.max((size / MOST_MARKS).sqrt());
    let mut marks = Vec::new();
    for [a, b, c] in triangles {
        let [low, high] =
            [a.min(b).min(c), a.max(b).max(c)].map(|it| (it / spacing).floor().as_ivec2());
        for key in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| [x, y])) {
            let jitter = vec2(scatter(seed, key), scatter(seed + 1, key));
            let point = (IVec2::from(key).as_vec2() + 0.1 + 0.8 * jitter) * spacing;
            let sides =
                [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from) > 0.0);
            if sides == [true; 3] || sides == [false; 3] {
                marks.push((point, scatter(seed + 2, key)));
            }
        }
    }
    // From the north, so that a tree overlaps the one behind it.
    marks.sort_by(|a, b| b.0.y.total_cmp(&a.0.y));
    (marks, spacing)
}
