//! Which cell of a grid holds a point.

use bevy_math::{UVec2, Vec2, uvec2};
use wide::{f32x4, u32x4};

/// Adding 2²³ leaves a float's whole part in its low bits, at a third of the cost of `as`.
const SHIFT: f32 = 8_388_608.0;

/// The cell that holds a point given in cells, or the nearest one if it is off the grid.
#[inline]
pub fn cell_of(point: Vec2, counts: UVec2) -> UVec2 {
    let whole = |cells: f32, count: u32| {
        let below = cells - 0.5;
        let below = if below > 0.0 { below } else { 0.0 };
        ((below + SHIFT).to_bits() - SHIFT.to_bits()).min(count - 1)
    };
    uvec2(whole(point.x, counts.x), whole(point.y, counts.y))
}

/// [`cell_of`] for both corners of a box at once.
#[inline(always)]
pub fn cells_of(low: Vec2, high: Vec2, counts: UVec2) -> (UVec2, UVec2) {
    let last = counts.as_ivec2().as_vec2() - 1.0;
    let below = (f32x4::from([low.x, low.y, high.x, high.y]) - 0.5).fast_max(f32x4::ZERO);
    let shifted = below.fast_min([last.x, last.y, last.x, last.y].into()) + SHIFT;
    let [a, b, c, d] = (shifted.to_bits() - u32x4::splat(SHIFT.to_bits())).to_array();
    (uvec2(a, b), uvec2(c, d))
}
