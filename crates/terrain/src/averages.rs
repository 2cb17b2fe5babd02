//! Where most of some points or values lie.

use std::ops::Range;

use bevy_math::{DVec2, Vec2, vec2};

/// The mean of some points, if there are any.
pub fn centre_of(points: impl IntoIterator<Item = Vec2>) -> Option<Vec2> {
    let (sum, count) = (points.into_iter())
        .fold((DVec2::ZERO, 0), |(sum, count), point| (sum + point.as_dvec2(), count + 1));
    (count > 0).then(|| (sum / f64::from(count)).as_vec2())
}

/// The value that this share of them are at or below. Unlike a mean, it ignores stragglers.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((share * last as f32).round() as usize, f32::total_cmp).1
}

/// The rectangle that holds most of some points, so that a straggler does not stretch it.
pub struct TrimmedBox {
    pub centre: Vec2,
    /// Along its facing, and across it.
    pub size: Vec2,
}

impl TrimmedBox {
    /// Its edges lie at the quantiles `kept`, along `facing` and across it.
    pub fn of(points: impl Iterator<Item = Vec2> + Clone, facing: Vec2, kept: Range<f32>) -> Self {
        let [low, high] = [kept.start, kept.end].map(|share| {
            let along = |axis| quantile(points.clone().map(|it| it.dot(axis)), share);
            vec2(along(facing), along(facing.perp()))
        });
        let middle = vec2(low.x.midpoint(high.x), low.y.midpoint(high.y));
        Self { centre: facing.rotate(middle), size: high - low }
    }
}
