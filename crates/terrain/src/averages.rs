//! The mean of points, and a quantile of values.

use bevy_math::{DVec2, Vec2};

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
