//! An [`Area`] with its edges filed by square, so that a question about one spot is quick however
//! long the area's outline is.

use std::ops::Range;

use arrayvec::ArrayVec;
use bevy_math::{Rect, UVec2, Vec2, uvec2, vec2};

use crate::{
    area::Area,
    averages::centre_of,
    cells::{cell_of, cells_of},
};

/// An edge is filed under every square that it comes this near to, in metres. No question may ask
/// for more clearance.
const MARGIN: f32 = 2.0;

const SMALLEST_SQUARE: f32 = 6.0;
const MOST_SQUARES: f32 = 65_536.0;

/// The rows of squares that a line is tested against at once.
const BAND: u32 = 12;

/// With no more edges than this in a line's box, it is quicker to ask them all than to follow the line.
const QUICKER_TO_ASK: u32 = 24;

/// The point of each square that is known to be inside or out. It is off centre so that no edge
/// drawn along round numbers runs through it.
const PROBE: Vec2 = vec2(0.487_13, 0.516_37);

/// An outline with more edges than this is searched in up to this many boxes.
const FEW_EDGES: usize = 400;
const BOXES: u32 = 5;

/// The radius of the largest hole that counts as a [`Boulder`], in metres.
const LARGEST_BOULDER: f32 = 15.0;

/// A small convex hole, which a unit can find its way round by eye.
#[derive(Clone, Debug)]
pub struct Boulder {
    pub corners: Vec<Vec2>,
    pub centre: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    a: Vec2,
    b: Vec2,
    ring: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Region {
    edges: Vec<Edge>,
    /// For each ring.
    boulders: Vec<Option<Boulder>>,
    square: f32,
    squares_per_metre: f32,
    counts: UVec2,
    /// Where each square's edges start in `filed`, row by row.
    starts: Vec<u32>,
    filed: Vec<Edge>,
    probe_is_inside: Vec<bool>,
    /// For each corner of a square, how many edges are filed to its south-west.
    filed_below: Vec<u32>,
}

pub fn nearest_on_segment(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    let along = (point - a).dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    a + (b - a) * along.clamp(0.0, 1.0)
}

impl Edge {
    /// How far along the line it crosses this edge, from 0 to 1, if it does.
    fn crossing(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let is_left = |corner: Vec2| (to - from).perp_dot(corner - from) > 0.0;
        if is_left(self.a) == is_left(self.b) {
            return None;
        }
        let [before, after] = [from, to].map(|end| (self.b - self.a).perp_dot(end - self.a));
        ((before > 0.0) != (after > 0.0)).then(|| before / (before - after))
    }

    /// The same, or else where it passes within `clearance` of this edge's first corner. A corner
    /// behind the start does not count, so that a body touching one can still leave it.
    fn meeting(&self, from: Vec2, to: Vec2, clearance: f32) -> Option<f32> {
        self.crossing(from, to).or_else(|| {
            let along = (self.a - from).dot(to - from) / (to - from).length_squared();
            let gap = from.lerp(to, along.min(1.0)).distance_squared(self.a);
            (along > 0.0 && gap < clearance * clearance).then_some(along)
        })
    }
}

impl Boulder {
    fn of(corners: &[Vec2]) -> Option<Self> {
        let centre = centre_of(corners.iter().copied())?;
        let corner = |index: usize| corners[index % corners.len()];
        let is_boulder = (0..corners.len()).all(|index| {
            let (a, b, c) = (corner(index), corner(index + 1), corner(index + 2));
            (b - a).perp_dot(c - b) <= 0.0 && a.distance(centre) <= LARGEST_BOULDER
        });
        is_boulder.then(|| Self { corners: corners.into(), centre })
    }
}

impl Region {
    /// Only points on a map of this size may be asked about.
    pub fn new(area: &Area, size: Vec2) -> Self {
        let mut region = Self::default();
        if area.is_empty() {
            return region;
        }
        for (corners, ring) in area.rings().zip(0..) {
            let following = corners.iter().skip(1).chain(corners.first());
            region.edges.extend(corners.iter().zip(following).map(|(&a, &b)| Edge { a, b, ring }));
            region.boulders.push(Boulder::of(&corners));
        }
        region.square = (size.element_product() / MOST_SQUARES).sqrt().max(SMALLEST_SQUARE);
        region.squares_per_metre = region.square.recip();
        region.counts = (size / region.square).as_uvec2() + 1;
        region.file_edges();
        region.sum_filed();
        region.probe_squares();
        region
    }

    fn file_edges(&mut self) {
        let mut squares = vec![Vec::new(); self.counts.element_product() as usize];
        let reach = MARGIN + 0.71 * self.square;
        for edge in &self.edges {
            let bounds = Rect::from_corners(edge.a, edge.b).inflate(MARGIN);
            let (low, high) = (self.square_of(bounds.min), self.square_of(bounds.max));
            for square in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| uvec2(x, y)))
            {
                let centre = (square.as_vec2() + 0.5) * self.square;
                if nearest_on_segment(edge.a, edge.b, centre).distance(centre) <= reach {
                    squares[self.index(square)].push(*edge);
                }
            }
        }
        self.starts.push(0);
        for edges in squares {
            self.filed.extend(edges);
            self.starts.push(self.filed.len() as u32);
        }
    }

    fn sum_filed(&mut self) {
        let width = self.counts.x as usize;
        self.filed_below = vec![0; width + 1];
        for row in 0..self.counts.y as usize {
            for column in 0..=width {
                let in_row = self.starts[row * width + column] - self.starts[row * width];
                self.filed_below.push(self.filed_below[row * (width + 1) + column] + in_row);
            }
        }
    }

    /// Whether the outline keeps well away from the box with these opposite corners. Most
    /// questions are about open ground, and this answers them in four look-ups.
    #[inline(always)]
    pub fn is_far_from(&self, a: Vec2, b: Vec2) -> bool {
        if self.is_empty() {
            return true;
        }
        let (low, high) = self.squares_round(a, b);
        self.count_filed(low, high) == 0
    }

    #[inline(always)]
    fn squares_round(&self, a: Vec2, b: Vec2) -> (UVec2, UVec2) {
        cells_of(a.min(b) * self.squares_per_metre, a.max(b) * self.squares_per_metre, self.counts)
    }

    /// In the box of squares with these corners.
    #[inline(always)]
    fn count_filed(&self, low: UVec2, high: UVec2) -> u32 {
        let high = high + 1;
        let below = |x: u32, y: u32| self.filed_below[(y * (self.counts.x + 1) + x) as usize];
        below(high.x, high.y) + below(low.x, low.y) - below(low.x, high.y) - below(high.x, low.y)
    }

    fn probe_squares(&mut self) {
        for row in 0..self.counts.y {
            let y = self.probe(uvec2(0, row)).y;
            let crossed = self.edges.iter().filter(|edge| (edge.a.y > y) != (edge.b.y > y));
            let mut crossings: Vec<_> = crossed
                .map(|Edge { a, b, .. }| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
                .collect();
            crossings.sort_by(f32::total_cmp);
            for column in 0..self.counts.x {
                let probe = self.probe(uvec2(column, row)).x;
                self.probe_is_inside.push(crossings.partition_point(|&x| x < probe) % 2 == 1);
            }
        }
    }

    #[inline]
    fn square_of(&self, point: Vec2) -> UVec2 {
        cell_of(point * self.squares_per_metre, self.counts)
    }

    fn index(&self, square: UVec2) -> usize {
        (square.y * self.counts.x + square.x) as usize
    }

    fn probe(&self, square: UVec2) -> Vec2 {
        (square.as_vec2() + PROBE) * self.square
    }

    /// The edges filed under a run of squares in one row.
    fn filed_under(&self, first: UVec2, last_column: u32) -> &[Edge] {
        let start = self.starts[self.index(first)];
        &self.filed[start as usize..self.starts[self.index(first.with_x(last_column)) + 1] as usize]
    }

    fn edges_near(&self, point: Vec2) -> &[Edge] {
        if self.is_empty() {
            return &[];
        }
        let square = self.square_of(point);
        self.filed_under(square, square.x)
    }

    /// Every edge near a line, some more than once.
    fn edges_along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = &Edge> {
        let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
        let rows = match self.is_empty() {
            true => 0..0,
            false => self.square_of(low).y..self.square_of(high).y + 1,
        };
        let is_one_row = rows.len() == 1;
        let slope = (high.x - low.x) / (high.y - low.y);
        let columns = move |rows: Range<u32>| {
            let x_at = |row: u32| {
                low.x + ((row as f32 * self.square).clamp(low.y, high.y) - low.y) * slope
            };
            let (a, b) =
                if is_one_row { (low.x, high.x) } else { (x_at(rows.start), x_at(rows.end)) };
            [a.min(b), a.max(b)].map(|x| self.square_of(vec2(x, 0.0)).x)
        };
        // Most of a long line is over open ground, and is passed a band of rows at a time.
        let bands =
            rows.clone().step_by(BAND as usize).map(move |row| row..rows.end.min(row + BAND));
        let bands = bands.filter(move |band| {
            let [first, last] = columns(band.clone());
            self.count_filed(uvec2(first, band.start), uvec2(last, band.end - 1)) > 0
        });
        bands.flatten().flat_map(move |row| {
            let [first, last] = columns(row..row + 1);
            self.filed_under(uvec2(first, row), last)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        if self.is_empty() {
            return false;
        }
        let square = self.square_of(point);
        let near = self.filed_under(square, square.x).iter();
        let crossed = near.filter(|edge| edge.crossing(self.probe(square), point).is_some());
        self.probe_is_inside[self.index(square)] ^ (crossed.count() % 2 == 1)
    }

    /// The way further in from a point, and how deep inside it lies: negative if it is outside.
    fn measure<'a>(
        &self,
        edges: impl IntoIterator<Item = &'a Edge>,
        point: Vec2,
    ) -> Option<(Vec2, f32)> {
        let offsets =
            edges.into_iter().map(|it| (point - nearest_on_segment(it.a, it.b, point), it));
        let (offset, edge) =
            offsets.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
        let depth = offset.length() * if self.contains(point) { 1.0 } else { -1.0 };
        let square_on = (edge.b - edge.a).perp().normalize_or(Vec2::X);
        Some((if depth.abs() > 0.01 { offset / depth } else { square_on }, depth))
    }

    /// The same for a point that may be far from the outline. Cliffs can have many thousands of
    /// edges, so it looks in a widening box before it asks them all.
    fn measure_widely(&self, point: Vec2) -> Option<(Vec2, f32)> {
        let reaches = (0..BOXES).map(|doublings| self.square * (1 << doublings) as f32);
        let in_box = |reach: f32| {
            let (low, high) = (self.square_of(point - reach), self.square_of(point + reach));
            let edges = (low.y..=high.y).flat_map(|row| self.filed_under(low.with_y(row), high.x));
            self.measure(edges, point).filter(|(_, depth)| depth.abs() <= reach)
        };
        let near = reaches.take_while(|_| self.edges.len() > FEW_EDGES).find_map(in_box);
        near.or_else(|| self.measure(&self.edges, point))
    }

    /// Metres from a point to the outline: negative outside. This may visit every edge.
    pub fn depth(&self, point: Vec2) -> f32 {
        let near =
            self.measure(self.edges_near(point), point).filter(|(_, depth)| depth.abs() <= MARGIN);
        near.or_else(|| self.measure_widely(point)).map_or(f32::NEG_INFINITY, |(_, depth)| depth)
    }

    /// Whether a disc lies wholly inside.
    #[inline]
    pub fn holds(&self, centre: Vec2, radius: f32) -> bool {
        if self.is_empty() {
            return false;
        }
        let index = self.index(self.square_of(centre));
        match self.starts[index] == self.starts[index + 1] {
            true => self.probe_is_inside[index],
            false => self.holds_near_edges(centre, radius),
        }
    }

    fn holds_near_edges(&self, centre: Vec2, radius: f32) -> bool {
        let is_off = |edge: &Edge| {
            nearest_on_segment(edge.a, edge.b, centre).distance_squared(centre) >= radius * radius
        };
        self.edges_near(centre).iter().all(is_off) && self.contains(centre)
    }

    /// The point itself if a disc there lies wholly inside, or else the nearest where it does.
    #[inline]
    pub fn nearest_holding(&self, point: Vec2, radius: f32) -> Vec2 {
        if self.holds(point, radius - 1e-3) { point } else { self.push_inside(point, radius) }
    }

    fn push_inside(&self, mut point: Vec2, radius: f32) -> Vec2 {
        // Leaving one wall of a corner can leave the disc in the other.
        for _ in 0..4 {
            if self.holds(point, radius - 1e-3) {
                break;
            }
            let near =
                self.measure(self.edges_near(point), point).filter(|&(_, depth)| depth >= -MARGIN);
            if let Some((inwards, depth)) = near.or_else(|| self.measure_widely(point)) {
                point += inwards * (radius - depth).max(0.0);
            }
        }
        point
    }

    /// Whether a line neither crosses the outline nor passes within `clearance` of a corner.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        if self.is_empty() {
            return true;
        }
        let (low, high) = self.squares_round(from, to);
        match self.count_filed(low, high) {
            0 => true,
            ..=QUICKER_TO_ASK if clearance == 0.0 => self.crosses_none_filed(low, high, from, to),
            _ => self.is_clear_of_edges(from, to, clearance),
        }
    }

    fn is_clear_of_edges(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        match clearance > 0.0 {
            true => self.edges_along(from, to).all(|it| it.meeting(from, to, clearance).is_none()),
            false => self.edges_along(from, to).all(|it| it.crossing(from, to).is_none()),
        }
    }

    fn crosses_none_filed(&self, low: UVec2, high: UVec2, from: Vec2, to: Vec2) -> bool {
        (low.y..=high.y).all(|row| {
            self.filed_under(low.with_y(row), high.x)
                .iter()
                .all(|it| it.crossing(from, to).is_none())
        })
    }

    /// What a line first meets, if that is a boulder.
    pub fn boulder_in_the_way(&self, from: Vec2, to: Vec2, clearance: f32) -> Option<&Boulder> {
        let met = self.edges_along(from, to);
        let met = met.filter_map(|edge| Some((edge.meeting(from, to, clearance)?, edge.ring)));
        self.boulders[met.min_by(|a, b| a.0.total_cmp(&b.0))?.1 as usize].as_ref()
    }

    /// How many metres of a line lie inside.
    pub fn length_inside(&self, from: Vec2, to: Vec2) -> f32 {
        let mut cuts = ArrayVec::<f32, 16>::from_iter([0.0, 1.0]);
        for cut in self.edges_along(from, to).filter_map(|edge| edge.crossing(from, to)) {
            if !cuts.is_full() && !cuts.contains(&cut) {
                cuts.push(cut);
            }
        }
        cuts.sort_unstable_by(f32::total_cmp);
        let inside =
            cuts.windows(2).filter(|cut| self.contains(from.lerp(to, cut[0].midpoint(cut[1]))));
        inside.map(|cut| cut[1] - cut[0]).sum::<f32>() * from.distance(to)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Vec2> {
        (0f32..100.0, 0f32..60.0).prop_map(Vec2::from)
    }

    proptest! {
        #[test]
        fn the_index_agrees_with_asking_every_edge(
            corners in prop::collection::vec(point(), 3..9),
            from in point(),
            to in point(),
            clearance in 0f32..1.9,
        ) {
            let region = Region::new(&Area::polygon(&corners), vec2(100.0, 60.0));
            let is_inside = |point| {
                let crossed = region.edges.iter().filter_map(|it| it.crossing(vec2(-9.3, -7.1), point));
                crossed.count() % 2 == 1
            };
            prop_assert_eq!(region.contains(from), is_inside(from));
            let is_clear = region.edges.iter().all(|it| it.meeting(from, to, clearance).is_none());
            prop_assert_eq!(region.is_clear(from, to, clearance), is_clear);
            let crosses = region.edges.iter().any(|it| it.crossing(from, to).is_some());
            prop_assert_eq!(region.is_clear(from, to, 0.0), !crosses);
            prop_assert_eq!(region.holds(from, clearance), region.depth(from) >= clearance);

            let samples = (0..1_000).filter(|&step| is_inside(from.lerp(to, (step as f32 + 0.5) / 1e3)));
            let sampled = samples.count() as f32 / 1e3 * from.distance(to);
            prop_assert!((region.length_inside(from, to) - sampled).abs() < 0.5);
        }

        #[test]
        fn a_long_line_misses_no_edge_of_a_small_area(
            corners in prop::collection::vec(point(), 3..9),
            through in point(),
            way in (-400f32..400.0, -400f32..400.0).prop_map(Vec2::from),
        ) {
            let corners: Vec<_> = corners.iter().map(|it| it + 450.0).collect();
            let region = Region::new(&Area::polygon(&corners), Vec2::splat(1_000.0));
            let (from, to) = (through + 450.0 - way, through + 450.0 + way);
            for edge in region.edges.iter().filter(|it| it.crossing(from, to).is_some()) {
                prop_assert!(region.edges_along(from, to).any(|it| (it.a, it.b) == (edge.a, edge.b)));
            }
        }
    }
}
