//! A spatial index of points, rebuilt each tick by a counting sort.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use bevy::prelude::*;

use crate::{geometry::cell_of, scenario::UnitId};

/// A row is at least this many metres deep, so that all who can touch a body lie in two rows.
const SHALLOWEST_ROW: f32 = 3.2;

/// A cell is this many times as deep as it is long, so that a run of them fits a circle closely.
const CELL_SHAPE: f32 = 2.5;

/// Points are tested this many at a time.
const LANES: usize = 8;

/// Covers rounding at the edges of cells, in cells.
const SLACK: f32 = 0.01;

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
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: Vec2,
    pub id: UnitId,
    pub flags: Flags,
}

#[derive(Default)]
pub struct Grid {
    bounds: Rect,
    /// Rows run along the longer side, which for an army is its front. So whatever a circle cuts
    /// off that front lies in a few long rows, and not in many short ones.
    rows_run_north: bool,
    /// Along a row, and across the rows.
    cells_per_metre: Vec2,
    counts: UVec2,
    /// Where each cell's points start, row by row, so that a run of cells is one slice.
    starts: Vec<u32>,
    /// The points' coordinates, apart and padded, so that they can be tested together.
    xs: Vec<f32>,
    ys: Vec<f32>,
    tags: Vec<(UnitId, Flags)>,
    /// Those given since the last rebuild, and the cell of each.
    pub incoming: Vec<Point>,
    cells: Vec<u32>,
}

impl Grid {
    /// Replaces the points with those that are `incoming`.
    pub fn rebuild(&mut self) {
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in &self.incoming {
            (low, high) = (low.min(point.position), high.max(point.position));
        }
        self.bounds = Rect { min: low, max: high };
        if self.incoming.is_empty() {
            return;
        }
        let size = high - low;
        // This balances the cost of clearing empty cells against that of scanning full ones.
        let area_each = size.element_product() / self.incoming.len() as f32;
        self.cells_per_metre =
            vec2(CELL_SHAPE, 1.0) / (2.2 * area_each.sqrt().sqrt()).max(SHALLOWEST_ROW);
        self.rows_run_north = size.y > size.x;
        self.counts = self.in_cells(high).as_uvec2() + 1;

        let mut cells = std::mem::take(&mut self.cells);
        cells.clear();
        cells.extend(self.incoming.iter().map(|point| {
            let cell = cell_of(self.in_cells(point.position), self.counts);
            cell.y * self.counts.x + cell.x
        }));
        self.starts.clear();
        self.starts.resize(self.counts.element_product() as usize + 1, 0);
        cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.xs.resize(cells.len() + LANES, 0.0);
        self.ys.resize(cells.len() + LANES, 0.0);
        self.tags.resize(cells.len(), (UnitId(0), default()));
        for (point, &cell) in self.incoming.iter().zip(&cells).rev() {
            self.starts[cell as usize] -= 1;
            let place = self.starts[cell as usize] as usize;
            (self.xs[place], self.ys[place]) = point.position.into();
            self.tags[place] = (point.id, point.flags);
        }
        self.cells = cells;
        self.incoming.clear();
    }

    #[inline(always)]
    pub fn point(&self, place: usize) -> Point {
        let (id, flags) = self.tags[place];
        Point { position: vec2(self.xs[place], self.ys[place]), id, flags }
    }

    #[inline]
    fn in_cells(&self, position: Vec2) -> Vec2 {
        let offset = position - self.bounds.min;
        self.cells_per_metre * if self.rows_run_north { offset.yx() } else { offset }
    }

    #[inline]
    fn squared_distance_to_bounds(&self, centre: Vec2) -> f32 {
        (self.bounds.min - centre).max(centre - self.bounds.max).max(Vec2::ZERO).length_squared()
    }

    /// A bit for each of the points from `first` on that lies within the circle.
    #[inline]
    fn test(&self, first: usize, centre: Vec2, radius: f32) -> u32 {
        let (xs, ys) = (&self.xs[first..first + LANES], &self.ys[first..first + LANES]);
        let four = |at: usize| {
            let (x, y) =
                (Vec4::from_slice(&xs[at..]) - centre.x, Vec4::from_slice(&ys[at..]) - centre.y);
            (x * x + y * y).cmple(Vec4::splat(radius * radius)).bitmask() << at
        };
        four(0) | four(4)
    }

    /// Visits the place of each point within `radius`. Hits are gathered as bits, and visited
    /// after, because a branch on each point would be a coin's toss.
    #[inline(always)]
    pub fn places_within(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        if self.squared_distance_to_bounds(centre) > radius * radius {
            return;
        }
        let (middle, reach) = (self.in_cells(centre), radius * self.cells_per_metre + SLACK);
        let (low, high) =
            (cell_of(middle - reach, self.counts), cell_of(middle + reach, self.counts));
        let run_in = |row: u32| {
            let (first, last) = if reach.y < 1.5 {
                (low.x, high.x)
            } else {
                let across =
                    ((middle.y - row as f32 - 0.5).abs() - 0.5 - SLACK).clamp(0.0, reach.y);
                let half = CELL_SHAPE * (reach.y * reach.y - across * across).sqrt();
                cell_of(vec2(middle.x - half, middle.x + half), self.counts.xx()).into()
            };
            let start = |column: u32| self.starts[(row * self.counts.x + column) as usize] as usize;
            (start(first), start(last + 1))
        };
        let (mut row, (mut at, mut end)) = (low.y, run_in(low.y));
        while row <= high.y {
            let (mut hits, mut firsts) = (0u64, [0; 64 / LANES]);
            for (chunk, first) in firsts.iter_mut().enumerate() {
                let in_run = (1 << (end - at).min(LANES)) - 1;
                hits |= u64::from(self.test(at, centre, radius) & in_run) << (chunk * LANES);
                (*first, at) = (at, at + LANES);
                if at >= end {
                    row += 1;
                    if row > high.y {
                        break;
                    }
                    (at, end) = run_in(row);
                }
            }
            while hits != 0 {
                let bit = hits.trailing_zeros() as usize;
                visit(firsts[bit / LANES] + bit % LANES);
                hits &= hits - 1;
            }
        }
    }

    /// Visits each point within `radius`.
    #[inline(always)]
    pub fn within(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(Point)) {
        self.places_within(centre, radius, |place| visit(self.point(place)));
    }

    /// The `N` nearest accepted points within `limit`, nearest first, with their squared distances.
    /// The search widens from `guess`, so a good one makes it cheap however many lie in the limit.
    #[inline]
    pub fn nearest<const N: usize>(
        &self,
        centre: Vec2,
        guess: f32,
        limit: f32,
        accept: impl Fn(Point) -> bool,
    ) -> ArrayVec<(f32, Point), N> {
        // A squared distance above a place. The bits of positive floats sort as they do.
        let mut best = [u64::MAX; N];
        let (mut searched, mut widening, mut met) = (-1.0, 1.5, 0);
        let to_bounds = self.squared_distance_to_bounds(centre).sqrt();
        let mut radius = if guess > to_bounds { guess } else { to_bounds + widening }.min(limit);
        loop {
            self.places_within(centre, radius, |place| {
                let squared = self.point(place).position.distance_squared(centre);
                let key = u64::from(squared.to_bits()) << 32 | place as u64;
                met += 1;
                // Among the first few, sorting each one in costs less than asking whether to.
                if squared > searched && (met <= 2 * N || key < best[N - 1]) {
                    let mut key = select_unpredictable(accept(self.point(place)), key, u64::MAX);
                    best.iter_mut()
                        .for_each(|kept| (*kept, key) = (key.min(*kept), key.max(*kept)));
                }
            });
            if best[N - 1] < u64::MAX || radius >= limit {
                break;
            }
            searched = radius * radius;
            radius = (radius + widening).min(limit);
            widening *= 3.0;
        }
        let mut found = ArrayVec::new();
        for key in best.into_iter().take_while(|&key| key < u64::MAX) {
            found.push((f32::from_bits((key >> 32) as u32), self.point(key as u32 as usize)));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn nearest_agrees_with_sorting_every_point(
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
            let mut grid = Grid { incoming: points.clone(), ..default() };
            grid.rebuild();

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
