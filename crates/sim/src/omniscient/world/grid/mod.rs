//! A spatial index of points, as arrays in the order of their cells. `building` makes it afresh each
//! tick, and `search` reads it.

mod building;
mod search;

use bevy::prelude::*;
use warhive_scenario::UnitId;
use wide::f32x4;

pub use building::PointBatch;
pub use search::{FourFlags, SearchCandidates};

/// A cell is this many times as deep as it is long, so that a run of them fits a circle closely.
const CELL_SHAPE: f32 = 2.5;

/// Points are tested this many at a time.
const LANES: usize = 8;

/// The arrays go on for this many places after the last point, so that any lanes can be read.
const PADDING: usize = 2 * LANES;

/// What a head count needs of a unit, so that it need not look the unit up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    /// Its facing, scaled by [`Self::FULL`].
    pub facing: [i8; 2],
    /// How it stands, as the bits below.
    pub stands: u8,
    pub injured: bool,
}

impl Flags {
    pub const FULL: f32 = 127.0;
    /// It fights, and is not running, as its friends and as its enemies see it.
    pub const TO_FRIENDS: u8 = 1;
    pub const TO_ENEMIES: u8 = 2;
    pub const ROUTED: u8 = 4;
    /// It is an officer, and has not routed.
    pub const LEADS: u8 = 8;

    /// A unit vector, scaled by [`Self::FULL`].
    #[inline]
    pub fn scaled(facing: Vec2) -> [i8; 2] {
        let [x, y, ..] =
            (f32x4::from([facing.x, facing.y, 0.0, 0.0]) * Self::FULL).fast_trunc_int().to_array();
        [x as i8, y as i8]
    }

    fn packed(self) -> i32 {
        i32::from_le_bytes([
            self.stands,
            self.injured.into(),
            self.facing[0] as u8,
            self.facing[1] as u8,
        ])
    }

    #[inline(always)]
    fn unpacked(bits: i32) -> Self {
        let [stands, injured, x, y] = bits.to_le_bytes();
        Self { facing: [x as i8, y as i8], stands, injured: injured != 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: Vec2,
    pub id: UnitId,
    pub flags: Flags,
}

/// Where the cells lie.
#[derive(Clone, Copy, Default)]
struct GridLayout {
    bounds: Rect,
    /// Rows run along the longer side, which for an army is its front. So whatever a circle cuts
    /// off that front lies in a few long rows, and not in many short ones.
    rows_run_north: bool,
    /// Along a row, and across the rows.
    cells_per_metre: Vec2,
    counts: UVec2,
}

impl GridLayout {
    #[inline]
    fn in_cells(&self, position: Vec2) -> Vec2 {
        let offset = position - self.bounds.min;
        self.cells_per_metre * if self.rows_run_north { offset.yx() } else { offset }
    }

    #[inline]
    fn squared_distance_to_bounds(&self, centre: Vec2) -> f32 {
        (self.bounds.min - centre).max(centre - self.bounds.max).max(Vec2::ZERO).length_squared()
    }
}

#[derive(Clone, Default)]
pub struct Grid {
    layout: GridLayout,
    /// Where each cell's points start, row by row, so that a run of cells is one slice.
    starts: Vec<u32>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    ids: Vec<UnitId>,
    flags: Vec<i32>,
    /// Every bit of `stands` that any point has.
    pub stands: u8,
}

impl Grid {
    #[inline(always)]
    pub fn point(&self, place: usize) -> Point {
        let position = vec2(self.xs[place], self.ys[place]);
        Point { position, id: self.ids[place], flags: Flags::unpacked(self.flags[place]) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
            #[test]
            fn each_search_agrees_with_asking_every_point(
                positions in prop::collection::vec((0f32..200.0, 0f32..60.0), 0..150),
                centre in (-20f32..220.0, -20f32..80.0),
                is_turned: bool,
                guess in 0f32..50.0,
                limit in 0f32..90.0,
            ) {
                let turn = |point: (f32, f32)| if is_turned { Vec2::from(point).yx() } else { point.into() };
                let centre = turn(centre);
                let points: Vec<_> = (positions.into_iter().zip(0..))
                    .map(|(position, id)| Point { position: turn(position), id: UnitId(id), flags: default() })
                    .collect();
                let (mut grid, mut batches) = (Grid::default(), [PointBatch::default(), default()]);
                batches.iter_mut().for_each(PointBatch::clear);
                points.iter().for_each(|it| batches[it.id.index() / 75].push(*it));
                Grid::rebuild(&default(), [(&mut grid, batches.iter_mut().collect())], 40);

                let inside = points.iter().filter(|it| it.position.distance_squared(centre) <= guess * guess);
                let inside: Vec<_> = inside.map(|it| it.id).collect();
                for radius in [guess, guess / 30.0] {
                    let (mut visited, mut touched) = (Vec::new(), Vec::new());
                    grid.within(centre, radius, |it| visited.push(it.id));
                    let mut probe = grid.probe(centre, radius);
    grid.narrow(&mut probe, centre, radius);
    grid.visit(probe, centre, radius, |place| touched.push(grid.point(place).id));
                    prop_assert_eq!(&touched, &visited);
                    visited.sort();
                    prop_assert!(radius < guess || visited == inside);
                    prop_assert_eq!(grid.count(centre, radius, |it| [it.everyone()]), [visited.len() as u32]);
                }

                let even = |point: Point| point.id.0.is_multiple_of(2);
                let mut expected: Vec<_> = (points.iter().filter(|point| even(**point)))
                    .map(|point| point.position.distance_squared(centre))
                    .filter(|&squared| squared <= limit * limit)
                    .collect();
                expected.sort_by(f32::total_cmp);
                expected.truncate(6);
                let found = grid.nearest::<6>(centre, guess, limit, even);
                prop_assert_eq!(found.iter().map(|hit| hit.0).collect::<Vec<_>>(), expected);
            }
        }
}
