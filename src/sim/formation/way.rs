//! Where a whole body fits: whether it can march straight, and how much room there is if it cannot.

use bevy::prelude::*;

use super::{ranks::places_of, roll::Roll};
use crate::geometry::{Block, Land, Shape};

/// Metres between the points of a way.
pub const STRIDE: f32 = 1.0;

/// A body marches straight if no more than this share of its lanes are blocked. The men in them
/// step round by themselves, as they do for a boulder of up to this radius in metres.
const OVERLOOKED: (f32, f32) = (0.2, 8.0);

/// How many lanes are tried.
const LANES: usize = 16;

/// A block fits where no more than this share of its places are blocked.
const FITS: f32 = 0.03;

/// A column edges sideways by this many metres for each that it goes forward.
const EDGING: f32 = 0.5;

const MOST_LEGS: usize = 200;

fn is_passable(land: &Land, from: Vec2, to: Vec2) -> bool {
    land.is_clear(from, to, 0.0)
        || land.boulder_in_the_way(from, to, 0.0).is_some_and(|boulder| {
            boulder.corners.iter().all(|corner| corner.distance(boulder.centre) <= OVERLOOKED.1)
        })
}

/// A few of a body's places, as offsets from its centre.
pub struct Lanes(Vec<Vec2>);

impl Lanes {
    pub fn of(offsets: impl Iterator<Item = Vec2> + Clone) -> Self {
        // Odd, so that it takes both of two kinds that alternate.
        let every = (offsets.clone().count() / LANES) | 1;
        Self(offsets.step_by(every).collect())
    }

    pub fn are_clear(&self, land: &Land, from: Vec2, to: Vec2) -> bool {
        let on_map = |point: Vec2| point.clamp(Vec2::ONE, land.size - 1.0);
        let blocked =
            self.0.iter().filter(|&it| !is_passable(land, on_map(from + it), on_map(to + it)));
        blocked.count() as f32 <= OVERLOOKED.0 * self.0.len() as f32
    }

    /// How far the body reaches from its centre in a direction.
    pub fn extent(&self, direction: Vec2) -> f32 {
        self.0.iter().map(|offset| offset.dot(direction)).fold(0.0, f32::max)
    }
}

/// The share of a block's places that nobody could stand in, or that are cut off from its centre.
fn share_blocked(roll: &Roll, block: Block, centre: Vec2, facing: Vec2) -> f32 {
    let (land, spacing) = (roll.land(), roll.spacing());
    let is_blocked = |place: &&Vec2| match land.is_open(**place, 0.0) {
        true => !is_passable(land, centre, **place),
        false => {
            !Rect::from_corners(Vec2::ZERO, land.size).contains(**place)
                || !is_passable(land, centre, **place)
        }
    };
    places_of(block, centre, facing, spacing).iter().filter(is_blocked).count() as f32
        / block.count as f32
}

pub fn fits(roll: &Roll, block: Block, centre: Vec2, facing: Vec2) -> bool {
    share_blocked(roll, block, centre, facing) <= FITS
}

/// The block itself if it fits here, or else the widest narrower one that does, or the nearest to it.
pub fn narrowed_to_fit(roll: &Roll, block: Block, centre: Vec2, facing: Vec2) -> Block {
    let narrower = |it: &Block| {
        let files = it.in_files().len() as u32 * 4 / 5;
        let shape = if it.shape == Shape::Open { Shape::Open } else { Shape::Line };
        (files > 0).then_some(Block { shape, files, ..*it })
    };
    let mut best = (block, f32::MAX);
    for block in std::iter::successors(Some(block), narrower) {
        match share_blocked(roll, block, centre, facing) {
            share if share <= FITS => return block,
            share if share < best.1 - FITS => best = (block, share),
            _ => {}
        }
    }
    best.0
}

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
