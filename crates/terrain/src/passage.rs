//! The way between two points, and how much room there is along it.

use bevy_math::prelude::*;

use crate::land::Land;

/// Metres between the points of a way.
pub const STRIDE: f32 = 1.0;

/// A column edges sideways by this many metres for each that it goes forward.
const EDGING: f32 = 0.5;

const MOST_LEGS: usize = 200;

/// The way that one man would take, as points a `STRIDE` apart.
pub fn one_mans_way(land: &Land, from: Vec2, goal: Vec2, radius: f32) -> Option<Vec<Vec2>> {
    let mut points = vec![land.nearest_open(from, radius)];
    for _ in 0..MOST_LEGS {
        let from = points[points.len() - 1];
        let is_last = land.is_clear(from, goal, radius);
        let to = if is_last { goal } else { land.next_leg(from, goal, radius)? };
        let strides = (from.distance(to) / STRIDE).round().max(1.0);
        points.extend((1..=strides as u32).map(|it| from.lerp(to, it as f32 / strides)));
        if to == goal {
            break;
        }
    }
    Some(points)
}

/// One point of a way, with the metres of open ground to its right and left.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub point: Vec2,
    pub left: Vec2,
    room: [f32; 2],
}

impl Crossing {
    pub fn width(&self) -> f32 {
        self.room[0] + self.room[1]
    }
}

/// Measures the room along a way, up to `most` metres on each side.
pub fn measure(land: &Land, points: &[Vec2], radius: f32, most: f32) -> Vec<Crossing> {
    let crossing = |(index, &point): (usize, &Vec2)| {
        let [before, after] = [index.saturating_sub(4), (index + 4).min(points.len() - 1)];
        let left = (points[after] - points[before]).normalize_or(Vec2::X).perp();
        let room = [-left, left].map(|side| {
            let probes = (1..=(most / 0.3) as u32 + 1).map(|it| it as f32 * 0.3);
            probes.take_while(|&it| land.is_open(point + side * it, radius)).last().unwrap_or(0.0)
        });
        Crossing { point, left, room }
    };
    points.iter().enumerate().map(crossing).collect()
}

/// The narrowest place on the way between two points with its width, if that is less than `most`.
pub fn narrowest_on_the_way(land: &Land, from: Vec2, to: Vec2, most: f32) -> Option<(Vec2, f32)> {
    let aside = (to - from).normalize_or_zero().perp() * most / 2.0;
    let (from, to) = (land.nearest_open(from, 1.0), land.nearest_open(to, 1.0));
    if [-aside, aside].iter().any(|it| land.is_clear(from + it, to + it, 0.0))
        && land.is_clear(from, to, 0.0)
    {
        return None;
    }
    let way: Vec<_> = one_mans_way(land, from, to, 0.6)?.into_iter().step_by(2).collect();
    let narrowest = measure(land, &way, 0.6, most)
        .into_iter()
        .min_by(|a, b| a.width().total_cmp(&b.width()))?;
    let middle = narrowest.point + narrowest.left * (narrowest.room[1] - narrowest.room[0]) / 2.0;
    (narrowest.width() < most).then_some((middle, narrowest.width() + 1.2))
}

/// Moves a way off the corners that it hugs, so that a column of this width clears them.
pub fn centred(crossings: &[Crossing], width: f32) -> Vec<Vec2> {
    let least_shift = |side: usize| {
        let mut shifts: Vec<_> = crossings.iter().map(|it| width / 2.0 - it.room[side]).collect();
        for _ in 0..2 {
            (1..shifts.len())
                .for_each(|it| shifts[it] = shifts[it].max(shifts[it - 1] - EDGING * STRIDE));
            shifts.reverse();
        }
        shifts
    };
    let shifts = least_shift(0).into_iter().zip(least_shift(1));
    let shifted = |(crossing, (leftwards, rightwards)): (&Crossing, (f32, f32))| {
        let shift = match leftwards > -rightwards {
            true => (leftwards - rightwards) / 2.0,
            false => 0f32.clamp(leftwards, -rightwards),
        };
        crossing.point + crossing.left * shift.clamp(-crossing.room[0], crossing.room[1])
    };
    crossings.iter().zip(shifts).map(shifted).collect()
}
