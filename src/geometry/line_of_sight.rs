//! Whether the ground hides one point from another.
//!
//! The map is cut into squares, and a ray is cast only between the middles of two squares, once.
//! An answer depends on nothing but the ground, so forgetting one cannot change a battle.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::math::{UVec2, Vec2};

use super::{HeightGrid, cell_of};

/// About the side of a square, in metres.
const SQUARE: f32 = 4.0;

/// The ground hides nobody within this many metres.
pub const NEVER_HIDDEN: f32 = 12.0;

/// The cache holds two to the power of this many answers.
const SLOT_BITS: u32 = 16;

/// A column's or a row's number fits in this many bits, on the largest map.
const BITS: u32 = 13;

pub struct LineOfSight {
    counts: UVec2,
    squares_per_metre: Vec2,
    eye_height: f32,
    /// Each holds a pair of squares, above a bit that says whether they see each other.
    slots: Box<[AtomicU64]>,
}

impl LineOfSight {
    pub fn new(size: Vec2, eye_height: f32) -> Self {
        let counts = (size / SQUARE).round();
        Self {
            counts: counts.as_uvec2(),
            squares_per_metre: counts / size,
            eye_height,
            slots: (0..1 << SLOT_BITS).map(|_| AtomicU64::new(u64::MAX)).collect(),
        }
    }

    /// Whether two people see each other's heads. It is the same both ways.
    #[inline]
    pub fn joins(&self, heights: &HeightGrid, a: Vec2, b: Vec2) -> bool {
        let number = |point: Vec2| {
            let square = cell_of(point * self.squares_per_metre, self.counts);
            square.y << BITS | square.x
        };
        let (a, b) = (number(a), number(b));
        let pair = u64::from(a.min(b)) << (2 * BITS) | u64::from(a.max(b));
        let slot =
            &self.slots[(pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize];
        let held = slot.load(Relaxed);
        if held >> 1 == pair {
            return held & 1 == 1;
        }
        let is_clear = self.cast(heights, a.min(b), a.max(b));
        slot.store(pair << 1 | u64::from(is_clear), Relaxed);
        is_clear
    }

    fn cast(&self, heights: &HeightGrid, a: u32, b: u32) -> bool {
        let [from, to] = [a, b].map(|number| {
            let square = UVec2::new(number & ((1 << BITS) - 1), number >> BITS);
            let middle = (square.as_vec2() + 0.5) / self.squares_per_metre;
            middle.extend(heights.value(middle) + self.eye_height)
        });
        let stride = heights.cell.min_element().max(SQUARE);
        let steps = (from.truncate().distance(to.truncate()) / stride).ceil();
        (1..steps as u32).all(|step| {
            let on_the_ray = from.lerp(to, step as f32 / steps);
            heights.value(on_the_ray.truncate()) <= on_the_ray.z
        })
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::{ops, vec2};
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Vec2> {
        (0f32..200.0, 0f32..120.0).prop_map(Vec2::from)
    }

    proptest! {
        #[test]
        fn the_cache_agrees_with_a_fine_ray_unless_it_is_close(pairs in prop::collection::vec((point(), point()), 50)) {
            let flat = HeightGrid::flat(vec2(200.0, 120.0));
            let wave = |at: Vec2| 3.0 * ops::sin(at.x / 17.0) + 2.0 * ops::cos(at.y / 13.0);
            let heights = flat.map(|node| wave(flat.position(node)));
            let sight = LineOfSight::new(vec2(200.0, 120.0), 1.6);
            for (a, b) in pairs {
                let room = |part: f32| wave(a) + (wave(b) - wave(a)) * part + 1.6 - wave(a.lerp(b, part));
                let least = (0..=200).map(|step| room(step as f32 / 200.0)).fold(f32::MAX, f32::min);
                let answer = sight.joins(&heights, a, b);
                prop_assert!(least.abs() < 1.3 || answer == (least > 0.0), "{least}");
                prop_assert_eq!(answer, sight.joins(&heights, b, a));
            }
        }
    }
}
