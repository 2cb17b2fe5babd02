//! Shapes on the ground, the ways between them, and the shapes that troops stand in.
//!
//! Nothing here knows of sides or units, so both the scenario's checks and the battle use it.

mod area;
mod assignment;
mod formation;
mod height_grid;
mod hills;
mod land;
mod line_of_sight;
mod navigation;
mod region;
mod relief;

pub use area::Area;
pub use assignment::assign;
pub use formation::{Block, Drill, Shape};
pub use height_grid::HeightGrid;
pub use hills::{Hill, raise};
pub use land::{Feature, Ground, Land, Nature};
pub use region::{Boulder, nearest_on_segment};
pub use relief::{Relief, Slopes};

use bevy::math::{DVec2, UVec2, Vec2, uvec2};
use wide::{f32x4, u32x4};

/// The mean of some points, if there are any.
pub fn centre_of(points: impl IntoIterator<Item = Vec2>) -> Option<Vec2> {
    let (sum, count) = (points.into_iter())
        .fold((DVec2::ZERO, 0), |(sum, count), point| (sum + point.as_dvec2(), count + 1));
    (count > 0).then(|| (sum / f64::from(count)).as_vec2())
}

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

/// The value that this share of them are at or below. Unlike a mean, it ignores stragglers.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((share * last as f32).round() as usize, f32::total_cmp).1
}
