//! Whether the ground hides one point from another.
//!
//! The map is cut into squares, and a ray is cast only between the middles of two squares, once.
//! An answer depends on nothing but the ground, so forgetting one cannot change a battle.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy_math::{IVec2, UVec2, Vec2};

use crate::{cells::cell_of, height_grid::HeightGrid};

/// About the side of a square, in metres.
const SQUARE: f32 = 4.0;

/// The ground hides nobody within this many metres.
const NEVER_HIDDEN: f32 = 12.0;

/// The ground's bend is filed in blocks of this many metres.
const BLOCK_SIZE: f32 = 16.0;

/// Each block vouches for this many blocks around.
const BLOCK_REACH: u32 = 3;

/// The cache holds two to the power of this many answers.
const SLOT_BITS: u32 = 16;

/// A column's or a row's number fits in this many bits, on the largest map.
const BITS: u32 = 13;

pub struct LineOfSight {
    counts: UVec2,
    squares_per_metre: Vec2,
    eye_height: f32,
    /// For each block, the distance within which the ground cannot hide anything.
    clear_ranges: HeightGrid,
    /// Each holds a pair of squares, above a bit that says whether they see each other.
    slots: Box<[AtomicU64]>,
}

impl LineOfSight {
    pub fn new(heights: &HeightGrid, size: Vec2, eye_height: f32) -> Self {
        let counts = (size / SQUARE).round();
        Self {
            counts: counts.as_uvec2(),
            squares_per_metre: counts / size,
            eye_height,
            clear_ranges: clear_ranges(heights, size, eye_height),
            slots: (0..1 << SLOT_BITS).map(|_| AtomicU64::new(u64::MAX)).collect(),
        }
    }

    /// A distance within which the ground hides nothing from an eye. Most questions are about the
    /// men close by, and this answers them all at once.
    #[inline]
    pub fn clear_range(&self, eye: Vec2) -> f32 {
        self.clear_ranges.at(self.clear_ranges.nearest_node(eye))
    }

    /// Whether two people see each other's heads. It is the same both ways.
    #[inline]
    pub fn is_clear_between(&self, heights: &HeightGrid, a: Vec2, b: Vec2) -> bool {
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

    #[cold]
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

/// Ground that bends down by `b` for each metre squared stands at most `b d² / 8` above a line of
/// `d` metres along it.
fn clear_ranges(heights: &HeightGrid, size: Vec2, eye_height: f32) -> HeightGrid {
    let blocks = (size / BLOCK_SIZE).ceil().as_uvec2() + 1;
    let mut bends = HeightGrid::from_fn(Vec2::ZERO, Vec2::splat(BLOCK_SIZE), blocks, |_| 0.0);
    for node in
        heights.nodes().filter(|it| it.min_element() > 0 && (it + 1).cmplt(heights.counts).all())
    {
        let bend = |step: IVec2| {
            let [before, after] = [-step, step].map(|it| heights.at(node.wrapping_add_signed(it)));
            (2.0 * heights.at(node) - before - after)
                / (step.as_vec2() * heights.cell).length_squared()
        };
        let block = bends.index(bends.nearest_node(heights.position(node)));
        let ways = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];
        bends.values[block] = ways.map(bend).into_iter().fold(bends.values[block], f32::max);
    }
    // On a large map, nodes are farther apart than blocks.
    let reach = BLOCK_REACH + (heights.cell.max_element() / BLOCK_SIZE) as u32;
    let widen = |grid: &HeightGrid, axis: usize| {
        grid.map(|block| {
            let along =
                block[axis].saturating_sub(reach)..=(block[axis] + reach).min(blocks[axis] - 1);
            let at =
                |place| grid.at(if axis == 0 { block.with_x(place) } else { block.with_y(place) });
            along.map(at).fold(0.0, f32::max)
        })
    };
    let bends = widen(&widen(&bends, 0), 1);
    bends.map(|block| {
        (8.0 * eye_height / bends.at(block))
            .sqrt()
            .clamp(NEVER_HIDDEN, BLOCK_SIZE * BLOCK_REACH as f32)
    })
}

#[cfg(test)]
mod tests {
    use bevy_math::{ops, vec2};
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
               let sight = LineOfSight::new(&heights, vec2(200.0, 120.0), 1.6);
               for (a, b) in pairs {
                   let room = |part: f32| wave(a) + (wave(b) - wave(a)) * part + 1.6 - wave(a.lerp(b, part));
                   let least = (0..=200).map(|step| room(step as f32 / 200.0)).fold(f32::MAX, f32::min);
                   let answer = sight.is_clear_between(&heights, a, b);
                   prop_assert!(least.abs() < 1.3 || answer == (least > 0.0), "{least}");
                   prop_assert_eq!(answer, sight.is_clear_between(&heights, b, a));
    prop_assert!(a.distance(b) > sight.clear_range(a) || least > 0.0);
               }
           }
       }
}
