//! The places in a formation, and how a body of troops changes from one to another.

use std::{
    collections::BTreeMap,
    f32::consts::TAU,
    sync::{Arc, Mutex, PoisonError},
};

use bevy_math::{Vec2, vec2};
use serde::Serialize;

use crate::assignment::assign;

/// A turn is drilled to the nearest of this many points of the compass.
const POINTS: f32 = 8.0;

/// A ring gains a layer as it passes this many units, times the square of its layers.
const RING_LAYER: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Shape {
    Line,
    Column,
    Wedge,
    Ring,
    /// Hollow, with a front on each side.
    Square,
    /// A line with twice the room between its men.
    Open,
}

impl Shape {
    /// The spacings from one place to the next.
    pub fn step(self) -> f32 {
        if self == Self::Open { 2.0 } else { 1.0 }
    }

    /// Whether it faces every way, and so has no flank.
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Ring | Self::Square)
    }
}

/// So many units in one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Block {
    pub shape: Shape,
    pub count: u32,
    /// How many stand abreast in a line or a column.
    pub files: u32,
}

impl Block {
    pub const ALONE: Self = Self { shape: Shape::Line, count: 1, files: 1 };

    /// A place's offset from the block's centre, in spacings, and the way that it faces. In both,
    /// x is forwards and y is to the left. Places with near numbers are near each other.
    pub fn place(&self, index: u32) -> (Vec2, Vec2) {
        let centred = |index: u32, count: u32| index as f32 - (count - 1) as f32 / 2.0;
        let files = self.files.clamp(1, self.count);
        let ranks = self.count.div_ceil(files);
        let (back, left) = match self.shape {
            Shape::Line | Shape::Open => {
                (centred(index % ranks, ranks), centred(index / ranks, self.count.div_ceil(ranks)))
            }
            Shape::Column => (centred(index / files, ranks), centred(index % files, files)),
            Shape::Wedge => {
                let (rank, last) = (index.isqrt(), (self.count - 1).isqrt());
                let abreast = (2 * rank + 1).min(self.count - rank * rank);
                (rank as f32 - 2.0 * last as f32 / 3.0, centred(index - rank * rank, abreast))
            }
            Shape::Ring => {
                let layers = self.layers();
                let spokes = self.count.div_ceil(layers) as f32;
                let outwards = Vec2::from_angle((index / layers) as f32 / spokes * TAU);
                return (outwards * ((spokes / TAU).max(1.5) + (index % layers) as f32), outwards);
            }
            Shape::Square => {
                let (layers, file) = (self.layers(), index / self.layers());
                let side = self.count.div_ceil(layers).div_ceil(4);
                let outwards = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][(file / side) as usize];
                let out = side as f32 / 2.0 + 0.25 + (index % layers) as f32;
                return (outwards.rotate(vec2(out, centred(file % side, side))), outwards);
            }
        };
        (vec2(-back, left) * self.shape.step(), Vec2::X)
    }

    fn layers(&self) -> u32 {
        (self.count as f32 / RING_LAYER).sqrt().ceil() as u32
    }

    /// Its places by file, from the right wing to the left, and in each from the front.
    pub fn in_files(&self) -> Vec<Vec<u32>> {
        let abreast = self.files.clamp(1, self.count);
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for index in 0..self.count {
            let file = match self.shape {
                Shape::Line | Shape::Open => (index / self.count.div_ceil(abreast)) as i32,
                Shape::Column => (index % abreast) as i32,
                Shape::Wedge => self.place(index).0.y.floor() as i32,
                Shape::Ring | Shape::Square => (index / self.layers()) as i32,
            };
            files.entry(file).or_default().push(index);
        }
        if self.shape.is_closed() {
            files.values_mut().for_each(|file| file.reverse());
        }
        files.into_values().collect()
    }

    /// Every place's offset, for a block that faces along `facing`.
    pub fn offsets(&self, facing: Vec2) -> Vec<Vec2> {
        (0..self.count).map(|index| facing.rotate(self.place(index).0)).collect()
    }
}

/// The changes of formation that everyone has practised. Each unit works out its own new place,
/// and all come to the same answer, so they need no word from anyone.
#[derive(Debug, Default)]
pub struct Drill(Mutex<BTreeMap<(Block, Block, i32), (Arc<[u32]>, f32)>>);

impl Drill {
    /// The place that follows `index` when a block changes shape and turns by `angle`, and about
    /// how many spacings the farthest unit has to go.
    pub fn change(&self, from: Block, to: Block, angle: f32, index: u32) -> (u32, f32) {
        let point = (angle / TAU * POINTS).round();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (places, farthest) = known.entry((from, to, point as i32)).or_insert_with(|| {
            if from == to && point == 0.0 {
                return ((0..from.count).collect(), 0.0);
            }
            let before = from.offsets(Vec2::X);
            let after = to.offsets(Vec2::from_angle(point / POINTS * TAU));
            let places = assign(&before, &after);
            let walks = before.iter().zip(&places).map(|(at, &to)| at.distance(after[to as usize]));
            let farthest = walks.fold(0.0, f32::max);
            (places.into(), farthest)
        });
        (places[index as usize], *farthest)
    }
}

#[cfg(test)]
mod tests {
    use super::{Shape::*, *};

    const SHAPES: [Shape; 6] = [Line, Column, Wedge, Ring, Square, Open];

    fn block(shape: Shape, count: u32) -> Block {
        Block {
            shape,
            count,
            files: if matches!(shape, Line | Open) { count.div_ceil(4) } else { 4 },
        }
    }

    #[test]
    fn no_two_places_are_much_nearer_than_one_spacing() {
        for (shape, count) in SHAPES.into_iter().flat_map(|it| [1, 2, 7, 31, 200].map(|n| (it, n)))
        {
            let places = block(shape, count).offsets(Vec2::X);
            for (index, place) in places.iter().enumerate() {
                assert!(places[..index].iter().all(|it| it.distance(*place) > 0.95), "{shape:?}");
            }
        }
    }

    #[test]
    fn each_place_is_in_one_file_a_step_behind_the_last() {
        for (shape, count) in SHAPES.into_iter().flat_map(|it| [1, 7, 31, 200].map(|n| (it, n))) {
            let block = block(shape, count);
            let files = block.in_files();
            assert_eq!(files.iter().map(Vec::len).sum::<usize>(), count as usize);
            for pair in files.iter().flat_map(|file| file.windows(2)) {
                let ((ahead, front), (behind, _)) = (block.place(pair[0]), block.place(pair[1]));
                assert!(((ahead - behind).dot(front) - shape.step()).abs() < 1e-3, "{shape:?}");
            }
        }
    }

    /// Pairs of paths that cross.
    fn crossings(paths: &[(Vec2, Vec2)]) -> usize {
        let splits = |(a, b): (Vec2, Vec2), (p, q): (Vec2, Vec2)| {
            (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a) < -1e-4
        };
        let pairs =
            paths.iter().enumerate().flat_map(|(at, a)| paths[..at].iter().map(move |b| (a, b)));
        pairs.filter(|&(&a, &b)| splits(a, b) && splits(b, a)).count()
    }

    #[test]
    fn a_change_of_shape_fills_every_place_and_few_paths_cross() {
        for count in [60, 400] {
            let (mut drilled, mut by_number, mut changes) = (0, 0, 0);
            for (from, to) in SHAPES.into_iter().flat_map(|a| SHAPES.map(|b| (a, b))) {
                let (from, to, drill) = (block(from, count), block(to, count), Drill::default());
                let (before, after) = (from.offsets(Vec2::X), to.offsets(Vec2::Y));
                let mut places: Vec<_> =
                    (0..count).map(|index| drill.change(from, to, TAU / 4.0, index).0).collect();
                let paths = |places: &[u32]| -> Vec<_> {
                    before.iter().zip(places).map(|(&at, &to)| (at, after[to as usize])).collect()
                };
                drilled += crossings(&paths(&places));
                places.sort();
                assert!(places.iter().copied().eq(0..count));
                by_number += crossings(&paths(&places));
                changes += 1;
            }
            let each = |crossings: usize| crossings as f32 / (changes * count) as f32;
            println!(
                "{count} units: {:.2} crossings each, {:.1} by number",
                each(drilled),
                each(by_number)
            );
            assert!(5 * drilled < by_number);
        }
    }
}
