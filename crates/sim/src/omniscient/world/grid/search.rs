//! Finds and counts the points in a circle, four at a time. A branch on each point would be a coin's
//! toss, so hits are gathered as masks. Only exact operations are used, so every platform agrees.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use warhive_terrain::cells_of;
use wide::{bytemuck::cast, f32x4, i32x4};

use super::{CELL_SHAPE, Grid, LANES, Point};

/// Covers rounding at the edges of cells, in cells.
const SLACK: f32 = 0.01;

/// A circle that reaches over fewer rows than this each way is searched as a box.
const BOXED: f32 = 3.0;

/// The runs of this many rows are found before any is searched.
const ROWS_AT_ONCE: u32 = 32;

/// The longest run that a [`SearchCandidates`] can hold.
const SHORT: u32 = 16;

/// Those who may be in a small circle.
#[derive(Clone, Copy, Default)]
pub struct SearchCandidates {
    starts: [u32; 2],
    /// A bit for each point of the two runs.
    hits: u32,
    /// They did not fit, and must be searched for again.
    is_crowded: bool,
}

impl SearchCandidates {
    /// Whether it has found no more than `most`, which is 0 or 1.
    #[inline(always)]
    pub fn has_at_most(self, most: u32) -> bool {
        !self.is_crowded & (self.hits & self.hits.wrapping_sub(most) == 0)
    }
}

#[inline(always)]
fn mask(length: u32) -> u32 {
    (1 << length.min(SHORT)) - 1
}

/// The flags of four points. Each question is answered with a mask.
#[derive(Clone, Copy)]
pub struct FourFlags(i32x4);

impl FourFlags {
    #[inline(always)]
    pub fn everyone(self) -> i32x4 {
        i32x4::splat(-1)
    }

    #[inline(always)]
    pub fn stands(self, bit: u8) -> i32x4 {
        (self.0 & i32x4::splat(bit.into())).simd_gt(i32x4::ZERO)
    }

    #[inline(always)]
    pub fn injured(self) -> i32x4 {
        (self.0 & i32x4::splat(0xff00)).simd_gt(i32x4::ZERO)
    }

    /// Whether the scaled facing, along a way, is at most this.
    #[inline(always)]
    pub fn face_at_most(self, way: Vec2, most: f32) -> i32x4 {
        let (x, y): (i32x4, i32x4) = ((self.0 << 8u32) >> 24u32, self.0 >> 24u32);
        cast((x.round_float() * way.x + y.round_float() * way.y).simd_le(f32x4::splat(most)))
    }
}

#[inline(always)]
fn lanes<T: Copy, const N: usize>(all: &[T], first: usize) -> &[T; N] {
    all[first..].first_chunk().expect("the arrays are padded")
}

#[inline(always)]
fn four<T: Copy>(lanes: &[T], which: usize) -> [T; 4] {
    *lanes[4 * which..].first_chunk().expect("there are whole fours")
}

#[inline(always)]
fn are_within(xs: [f32; 4], ys: [f32; 4], centre: Vec2, radius: f32) -> f32x4 {
    let (x, y) = (f32x4::from(xs) - centre.x, f32x4::from(ys) - centre.y);
    (x * x + y * y).simd_le(f32x4::splat(radius * radius))
}

impl Grid {
    /// A bit for each of 8 or 16 points from `first` on that lies within the circle.
    #[inline(always)]
    fn test<const N: usize>(&self, first: usize, centre: Vec2, radius: f32) -> u32 {
        let (xs, ys) = (lanes::<_, N>(&self.xs, first), lanes::<_, N>(&self.ys, first));
        let bits = |which| {
            are_within(four(xs, which), four(ys, which), centre, radius).to_bitmask() << (4 * which)
        };
        if N == 8 { bits(0) | bits(1) } else { bits(0) | bits(1) | bits(2) | bits(3) }
    }

    #[inline(always)]
    fn run(&self, row: u32, first: u32, last: u32) -> (u32, u32) {
        let row = row * self.layout.counts.x;
        (self.starts[(row + first) as usize], self.starts[(row + last + 1) as usize])
    }

    /// Visits the places of the points in a circle's cells, in order: where each few begin, and how
    /// many are left in their row.
    #[inline(always)]
    fn each_chunk(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize, u32)) {
        let layout = &self.layout;
        if layout.squared_distance_to_bounds(centre) > radius * radius {
            return;
        }
        let (middle, reach) = (layout.in_cells(centre), radius * layout.cells_per_metre + SLACK);
        let (low, high) = cells_of(middle - reach, middle + reach, layout.counts);
        let mut top = low.y;
        while top <= high.y {
            let bottom = high.y.min(top + ROWS_AT_ONCE - 1);
            // Empty runs are written over, which costs less than a branch.
            let (mut runs, mut count) = ([(0, 0); ROWS_AT_ONCE as usize], 0);
            let mut keep = |run @ (start, end): (u32, u32), counts: bool| {
                runs[count % runs.len()] = run;
                count += usize::from(counts & (start < end));
            };
            if reach.y < BOXED {
                (top..bottom + 1).for_each(|row| keep(self.run(row, low.x, high.x), true));
            } else {
                for row in (top..bottom + 1).step_by(4) {
                    let middles = f32x4::from([0.5, 1.5, 2.5, 3.5]) + row as f32;
                    let across = ((middles - middle.y).abs() - (0.5 + SLACK)).fast_max(f32x4::ZERO);
                    let half = (reach.y * reach.y - across * across).fast_max(f32x4::ZERO).sqrt()
                        * CELL_SHAPE;
                    let last = f32x4::splat((layout.counts.x - 1) as f32);
                    let column = |x: f32x4| {
                        x.fast_max(f32x4::ZERO).fast_min(last).fast_trunc_int().to_array()
                    };
                    let (firsts, lasts) = (column(middle.x - half), column(middle.x + half));
                    for lane in 0..4 {
                        let row = row + lane as u32;
                        keep(
                            self.run(row.min(bottom), firsts[lane] as u32, lasts[lane] as u32),
                            row <= bottom,
                        );
                    }
                }
            }
            for &(mut at, end) in &runs[..count] {
                while at < end {
                    visit(at as usize, end - at);
                    at += LANES as u32;
                }
            }
            top = bottom + 1;
        }
    }

    /// Visits the place of each point within `radius`, in order.
    #[inline(always)]
    fn places_within(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        let (mut hits, mut firsts, mut held) = (0u64, [0; 64 / LANES], 0);
        let mut visit_hits = |mut hits: u64, firsts: &[usize; 64 / LANES]| {
            while hits != 0 {
                let bit = hits.trailing_zeros() as usize;
                visit(firsts[bit / LANES] + bit % LANES);
                hits &= hits - 1;
            }
        };
        self.each_chunk(centre, radius, |first, left| {
            let found =
                self.test::<LANES>(first, centre, radius) & ((1 << left.min(LANES as u32)) - 1);
            hits |= u64::from(found) << (held * LANES);
            firsts[held % firsts.len()] = first;
            held += usize::from(found != 0);
            if held == firsts.len() {
                visit_hits(std::mem::take(&mut hits), &firsts);
                held = 0;
            }
        });
        visit_hits(hits, &firsts);
    }

    /// The first half of a search of a circle about as wide as a body, which nearly always lies in
    /// two short runs. It hardly branches, so a processor can have several in hand at once.
    #[inline(always)]
    pub fn probe(&self, centre: Vec2, radius: f32) -> SearchCandidates {
        let layout = &self.layout;
        if layout.squared_distance_to_bounds(centre) > radius * radius {
            return SearchCandidates::default();
        }
        let (middle, reach) = (layout.in_cells(centre), radius * layout.cells_per_metre + SLACK);
        let (low, high) = cells_of(middle - reach, middle + reach, layout.counts);
        let (first, first_end) = self.run(low.y, low.x, high.x);
        let (second, second_end) = self.run(high.y, low.x, high.x);
        let lengths = [first_end - first, (second_end - second) * u32::from(high.y > low.y)];
        let is_crowded = (high.y > low.y + 1) | (lengths[0].max(lengths[1]) > SHORT);
        SearchCandidates {
            starts: [first, second],
            hits: (mask(lengths[0]) | mask(lengths[1]) << SHORT),
            is_crowded,
        }
    }

    /// Narrows a probe from those in its cells to those in its circle.
    #[inline(always)]
    pub fn narrow(&self, probe: &mut SearchCandidates, centre: Vec2, radius: f32) {
        if probe.hits != 0 {
            let found = |run: usize| {
                self.test::<{ SHORT as usize }>(probe.starts[run] as usize, centre, radius)
            };
            probe.hits &= found(0) | found(1) << SHORT;
        }
    }

    /// Visits the place of each point that a narrowed probe has found, in order.
    #[inline(always)]
    pub fn visit(
        &self,
        probe: SearchCandidates,
        centre: Vec2,
        radius: f32,
        mut visit: impl FnMut(usize),
    ) {
        if probe.is_crowded {
            return self.in_a_crowd(centre, radius, &mut visit);
        }
        let mut hits = probe.hits;
        while hits != 0 {
            let bit = hits.trailing_zeros();
            visit((probe.starts[(bit / SHORT) as usize] + bit % SHORT) as usize);
            hits &= hits - 1;
        }
    }

    #[inline(never)]
    fn in_a_crowd(&self, centre: Vec2, radius: f32, visit: &mut impl FnMut(usize)) {
        self.places_within(centre, radius, visit);
    }

    /// Visits each point within `radius`.
    #[inline(always)]
    pub fn within(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(Point)) {
        self.places_within(centre, radius, |place| visit(self.point(place)));
    }

    /// How many of the points within `radius` are in each of the masks that `ask` gives.
    #[inline(always)]
    pub fn count<const N: usize>(
        &self,
        centre: Vec2,
        radius: f32,
        ask: impl Fn(FourFlags) -> [i32x4; N],
    ) -> [u32; N] {
        let mut sums = [i32x4::ZERO; N];
        self.each_chunk(centre, radius, |first, left| {
            let (xs, ys) = (lanes::<_, LANES>(&self.xs, first), lanes::<_, LANES>(&self.ys, first));
            let (flags, left) = (lanes::<_, LANES>(&self.flags, first), i32x4::splat(left as i32));
            for (which, lanes) in [[0, 1, 2, 3], [4, 5, 6, 7]].into_iter().enumerate() {
                let inside: i32x4 =
                    cast(are_within(four(xs, which), four(ys, which), centre, radius));
                let inside = inside & left.simd_gt(i32x4::from(lanes));
                let masks = ask(FourFlags(four(flags, which).into()));
                sums.iter_mut().zip(masks).for_each(|(sum, mask)| *sum -= mask & inside);
            }
        });
        sums.map(|it| it.reduce_add() as u32)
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
        // A squared distance above a place. Read as one wide float, such bits sort as they should,
        // and a float's least and greatest take no branch.
        const NONE: f64 = f64::MAX;
        let mut best = [NONE; N];
        let (mut searched, mut widening, mut met) = (-1.0, 1.5, 0);
        let to_bounds = self.layout.squared_distance_to_bounds(centre).sqrt();
        let mut radius = if guess > to_bounds { guess } else { to_bounds + widening }.min(limit);
        loop {
            self.places_within(centre, radius, |place| {
                let squared = vec2(self.xs[place], self.ys[place]).distance_squared(centre);
                let key = f64::from_bits(u64::from(squared.to_bits()) << 32 | place as u64);
                met += 1;
                // Among the first few, sorting each one in costs less than asking whether to.
                if squared > searched && (met <= 3 * N || key < best[N - 1]) {
                    let mut key = select_unpredictable(accept(self.point(place)), key, NONE);
                    for kept in &mut best {
                        (*kept, key) = (
                            if key < *kept { key } else { *kept },
                            if *kept > key { *kept } else { key },
                        );
                    }
                }
            });
            if best[N - 1] < NONE || radius >= limit {
                break;
            }
            searched = radius * radius;
            radius = (radius + widening).min(limit);
            widening *= 3.0;
        }
        let mut found = ArrayVec::new();
        for key in best.into_iter().take_while(|&key| key < NONE).map(f64::to_bits) {
            found.push((f32::from_bits((key >> 32) as u32), self.point(key as u32 as usize)));
        }
        found
    }
}
