//! Fills a grid by a counting sort. Points come in batches, and a large grid is sorted in bands of
//! cells, so that both halves of the work divide among threads.

use bevy::prelude::*;
use warhive_scenario::{Side, UnitId};
use warhive_terrain::cell_of;

use super::{CELL_SHAPE, Grid, GridLayout, PADDING, Point};
use crate::core::TickThreads;

/// A row is at least this many metres deep, so that all who can touch a body lie in two rows.
const SHALLOWEST_ROW: f32 = 3.2;

/// However large a grid is, it has at most this many bands.
const MOST_BANDS: usize = 32;

/// A grid's arrays, or a part of each.
struct PointColumns<'a> {
    xs: &'a mut [f32],
    ys: &'a mut [f32],
    ids: &'a mut [UnitId],
    flags: &'a mut [i32],
}

/// Some points on their way into a grid.
#[derive(Default)]
pub struct PointBatch {
    points: Vec<Point>,
    bounds: Rect,
    stands: u8,
    /// For each band, the cell within it and the place among `points` of each that falls there.
    by_band: Vec<Vec<(u32, u32)>>,
}

impl PointBatch {
    pub fn clear(&mut self) {
        self.points.clear();
        (self.bounds, self.stands) = (Rect::EMPTY, 0);
    }

    #[inline]
    pub fn push(&mut self, point: Point) {
        self.bounds = Rect {
            min: self.bounds.min.min(point.position),
            max: self.bounds.max.max(point.position),
        };
        self.stands |= point.flags.stands;
        self.points.push(point);
    }

    /// A band has two to the power of `bits` cells.
    fn file(&mut self, layout: GridLayout, bits: u32) {
        let bands = (layout.counts.element_product() >> bits) as usize + 1;
        self.by_band.resize_with(self.by_band.len().max(bands), default);
        self.by_band.iter_mut().for_each(Vec::clear);
        for (point, place) in self.points.iter().zip(0..) {
            let cell = cell_of(layout.in_cells(point.position), layout.counts);
            let cell = cell.y * layout.counts.x + cell.x;
            self.by_band[(cell >> bits) as usize].push((cell & ((1 << bits) - 1), place));
        }
    }
}

/// One band's part of a grid's arrays.
struct Band<'a> {
    number: usize,
    batches: &'a [&'a mut PointBatch],
    /// The place in the whole grid of its first point.
    first: u32,
    starts: &'a mut [u32],
    points: PointColumns<'a>,
}

impl Band<'_> {
    fn sort(self) {
        let Self { number, batches, first, starts, points: PointColumns { xs, ys, ids, flags } } =
            self;
        starts.fill(0);
        batches.iter().flat_map(|it| &it.by_band[number]).for_each(|it| starts[it.0 as usize] += 1);
        let mut total = first;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        for batch in batches.iter().rev() {
            for &(cell, from) in batch.by_band[number].iter().rev() {
                starts[cell as usize] -= 1;
                let (point, place) =
                    (batch.points[from as usize], (starts[cell as usize] - first) as usize);
                (xs[place], ys[place]) = point.position.into();
                (ids[place], flags[place]) = (point.id, point.flags.packed());
            }
        }
    }
}

impl Grid {
    /// Lays out the cells, and returns the bits of a band's size.
    fn lay_out(&mut self, batches: &[&mut PointBatch], points_a_band: usize) -> u32 {
        let count: usize = batches.iter().map(|it| it.points.len()).sum();
        let bounds = batches.iter().fold(Rect::EMPTY, |all, it| all.union(it.bounds));
        self.stands = batches.iter().fold(0, |all, it| all | it.stands);
        self.layout = GridLayout { bounds, ..default() };
        if count > 0 {
            let (layout, size) = (&mut self.layout, bounds.size());
            // This balances the cost of clearing empty cells against that of scanning full ones.
            let area_each = size.element_product() / count as f32;
            layout.cells_per_metre =
                vec2(CELL_SHAPE, 1.0) / (2.2 * area_each.sqrt().sqrt()).max(SHALLOWEST_ROW);
            layout.rows_run_north = size.y > size.x;
            layout.counts = layout.in_cells(bounds.max).as_uvec2() + 1;
        }
        self.starts.resize(self.layout.counts.element_product() as usize + 1, 0);
        self.xs.resize(count + PADDING, 0.0);
        self.ys.resize(count + PADDING, 0.0);
        self.ids.resize(count + PADDING, UnitId(0));
        self.flags.resize(count + PADDING, 0);
        let bands = (count / points_a_band).clamp(1, MOST_BANDS);
        self.starts.len().div_ceil(bands).next_power_of_two().ilog2()
    }

    fn bands<'a>(
        &'a mut self,
        batches: &'a [&'a mut PointBatch],
        bits: u32,
    ) -> impl Iterator<Item = Band<'a>> {
        let (mut rest, mut total) = (
            PointColumns {
                xs: &mut self.xs,
                ys: &mut self.ys,
                ids: &mut self.ids,
                flags: &mut self.flags,
            },
            0,
        );
        self.starts.chunks_mut(1 << bits).enumerate().map(move |(number, starts)| {
            let count: usize = batches.iter().map(|it| it.by_band[number].len()).sum();
            fn cut<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
                rest.split_off_mut(..count).expect("there is a place for each point")
            }
            let points = PointColumns {
                xs: cut(&mut rest.xs, count),
                ys: cut(&mut rest.ys, count),
                ids: cut(&mut rest.ids, count),
                flags: cut(&mut rest.flags, count),
            };
            total += count as u32;
            Band { number, batches, first: total - count as u32, starts, points }
        })
    }

    /// Replaces each grid's points with those of its batches. Within a cell they keep their order.
    /// The defenders' grid comes first, and then the aggressors'.
    pub fn rebuild<const N: usize>(
        threads: &TickThreads,
        grids: [(&mut Grid, Vec<&mut PointBatch>); N],
        points_a_band: usize,
    ) {
        let mut grids = grids.map(|(grid, mut batches)| {
            batches.retain(|it| !it.points.is_empty());
            (grid.lay_out(&batches, points_a_band), grid, batches)
        });
        let sides = || Side::BOTH.into_iter().cycle();
        let batches = grids.iter_mut().zip(sides()).flat_map(|((bits, grid, batches), side)| {
            let (layout, bits) = (grid.layout, *bits);
            batches.iter_mut().map(move |batch| (side, (batch, layout, bits)))
        });
        threads.each(batches, |(batch, layout, bits)| batch.file(layout, bits));
        let bands = grids.iter_mut().zip(sides()).flat_map(|((bits, grid, batches), side)| {
            grid.bands(batches, *bits).map(move |band| (side, band))
        });
        threads.each(bands, Band::sort);
    }
}
