//! Values at the nodes of a regular grid over the map: heights, or what follows from them.

use bevy_math::{UVec2, Vec2, uvec2, vec2};
use contour::ContourBuilder;

use crate::cells::cell_of;

/// Nodes are about this many metres apart, or more on a map that would have more than this many.
const FINEST: f32 = 2.0;
const MOST_NODES: f32 = 400_000.0;

/// It has at least two nodes each way.
#[derive(Clone, Debug)]
pub struct HeightGrid {
    /// Where the south-west node is.
    pub origin: Vec2,
    pub cell: Vec2,
    pub counts: UVec2,
    /// Row by row, from the south.
    pub values: Vec<f32>,
}

impl HeightGrid {
    /// How far apart the nodes should be on a map of this size.
    pub fn cell_for(size: Vec2) -> f32 {
        (size.element_product() / MOST_NODES).sqrt().max(FINEST)
    }

    pub fn from_fn(origin: Vec2, cell: Vec2, counts: UVec2, value: impl Fn(UVec2) -> f32) -> Self {
        let grid = Self { origin, cell, counts, values: Vec::new() };
        Self { values: grid.nodes().map(value).collect(), ..grid }
    }

    pub fn nodes(&self) -> impl Iterator<Item = UVec2> + use<> {
        let counts = self.counts;
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| uvec2(x, y)))
    }

    pub fn flat(size: Vec2) -> Self {
        let cells = (size / Self::cell_for(size)).ceil();
        Self::from_fn(Vec2::ZERO, size / cells, cells.as_uvec2() + 1, |_| 0.0)
    }

    /// The same nodes, with other values.
    pub fn map(&self, value: impl Fn(UVec2) -> f32) -> Self {
        Self::from_fn(self.origin, self.cell, self.counts, value)
    }

    #[inline]
    pub fn index(&self, node: UVec2) -> usize {
        (node.y * self.counts.x + node.x) as usize
    }

    #[inline]
    pub fn at(&self, node: UVec2) -> f32 {
        self.values[self.index(node)]
    }

    pub fn position(&self, node: UVec2) -> Vec2 {
        self.origin + node.as_vec2() * self.cell
    }

    #[inline]
    pub fn nearest_node(&self, point: Vec2) -> UVec2 {
        cell_of((point - self.origin) / self.cell + 0.5, self.counts)
    }

    /// Blended from the four nodes round a point.
    #[inline]
    pub fn value(&self, point: Vec2) -> f32 {
        let in_cells = (point - self.origin) / self.cell;
        let node = cell_of(in_cells, self.counts - 1);
        let within = (in_cells - node.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let along = |row: usize| {
            let [west, east] = [self.values[row], self.values[row + 1]];
            west + (east - west) * within.x
        };
        let (south, north) = (along(self.index(node)), along(self.index(node + UVec2::Y)));
        south + (north - south) * within.y
    }

    /// The rise for each metre east, and for each metre north.
    pub fn gradient(&self, node: UVec2) -> Vec2 {
        let (low, high) = (node.saturating_sub(UVec2::ONE), (node + 1).min(self.counts - 1));
        let rise = vec2(
            self.at(node.with_x(high.x)) - self.at(node.with_x(low.x)),
            self.at(node.with_y(high.y)) - self.at(node.with_y(low.y)),
        );
        rise / ((high - low).as_vec2() * self.cell)
    }

    pub fn range(&self) -> (f32, f32) {
        let widen = |(low, high): (f32, f32), &value: &f32| (low.min(value), high.max(value));
        self.values.iter().fold((f32::MAX, f32::MIN), widen)
    }

    /// The part that covers a map, with smooth curves through the nodes where they are too far
    /// apart. The new nodes include the old, so the old values stay exact.
    pub fn fitted_to(&self, size: Vec2) -> Self {
        self.fitted_along(0, size).fitted_along(1, size)
    }

    fn fitted_along(&self, axis: usize, size: Vec2) -> Self {
        let parts = (self.cell[axis] / Self::cell_for(size)).round().max(1.0);
        let (mut origin, mut cell, mut counts) = (self.origin, self.cell, self.counts);
        cell[axis] /= parts;
        let first = (-origin[axis] / cell[axis]).floor();
        origin[axis] += first * cell[axis];
        counts[axis] = ((size[axis] - origin[axis]) / cell[axis]).ceil() as u32 + 1;
        let last = self.counts[axis] as i32 - 1;
        Self::from_fn(origin, cell, counts, |node| {
            let known = |place: i32| {
                let mut node = node;
                node[axis] = place as u32;
                self.at(node)
            };
            // Beyond its ends, the ground goes on as it was going.
            let value = |place: i32| match place {
                ..0 => known(0) + place as f32 * (known(1) - known(0)),
                _ if place > last => {
                    known(last) + (place - last) as f32 * (known(last) - known(last - 1))
                }
                _ => known(place),
            };
            let place = (first + node[axis] as f32) / parts;
            catmull_rom(
                [-1, 0, 1, 2].map(|it| value(place.floor() as i32 + it)),
                place - place.floor(),
            )
        })
    }

    /// Each node's mean over the square that reaches this many metres from it. Near an edge the
    /// square shrinks, so that an even slope is its own mean.
    pub fn blurred(&self, metres: f32) -> Self {
        self.blurred_along(0, metres).blurred_along(1, metres)
    }

    fn blurred_along(&self, axis: usize, metres: f32) -> Self {
        let step = self.index(UVec2::AXES[axis]);
        let mut sums: Vec<f64> = Vec::with_capacity(self.values.len());
        for (index, &value) in self.values.iter().enumerate() {
            sums.push(f64::from(value) + index.checked_sub(step).map_or(0.0, |it| sums[it]));
        }
        self.map(|node| {
            let room = node[axis].min(self.counts[axis] - 1 - node[axis]);
            let reach = ((metres / self.cell[axis]).round() as u32).min(room) as usize;
            let (first, last) = (self.index(node) - reach * step, self.index(node) + reach * step);
            let sum = sums[last] - sums[first] + f64::from(self.values[first]);
            (sum / (2 * reach + 1) as f64) as f32
        })
    }

    /// The rings round the ground that is at or above a level. Those that meet the grid's edge are
    /// closed just beyond it.
    pub fn contours(&self, level: f32) -> Vec<Vec<Vec2>> {
        let corner = self.origin - self.cell / 2.0;
        let builder = ContourBuilder::new(self.counts.x as usize, self.counts.y as usize, true);
        let lines = builder.lines(&self.values, &[level]).expect("there is a value for each node");
        let rings = lines.iter().flat_map(|line| line.geometry());
        rings
            .map(|ring| ring.coords().map(|it| corner + vec2(it.x, it.y) * self.cell).collect())
            .collect()
    }
}

/// The curve through four evenly spaced values, part of the way from the second to the third.
fn catmull_rom([before, from, to, after]: [f32; 4], part: f32) -> f32 {
    let (rise, leaving, arriving) = (to - from, (to - before) / 2.0, (after - from) / 2.0);
    let bend = 3.0 * rise - 2.0 * leaving - arriving + part * (leaving + arriving - 2.0 * rise);
    from + part * (leaving + part * bend)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_keeps_the_old_nodes_and_an_even_slope() {
        let (origin, cell, size) = (vec2(-31.0, 7.0), vec2(66.0, 92.0), vec2(300.0, 200.0));
        let rough =
            HeightGrid::from_fn(origin, cell, uvec2(7, 4), |it| ((it.x * 7 + it.y * 3) % 5) as f32);
        let fitted = rough.fitted_to(size);
        assert_eq!(fitted.cell, Vec2::splat(2.0));
        for node in [uvec2(1, 0), uvec2(2, 1), uvec2(5, 2)] {
            assert!((fitted.value(rough.position(node)) - rough.at(node)).abs() < 1e-4);
        }
        let slope = vec2(0.1, -0.2);
        let even = rough.map(|node| rough.position(node).dot(slope)).fitted_to(size);
        for point in [Vec2::ZERO, size, vec2(123.4, 56.7)] {
            assert!((even.value(point) - point.dot(slope)).abs() < 1e-3);
            assert!(even.gradient(even.nearest_node(point)).distance(slope) < 1e-3);
            assert!((even.blurred(50.0).value(point) - point.dot(slope)).abs() < 1e-3);
        }
    }

    #[test]
    fn a_contour_runs_where_the_ground_is_at_its_level() {
        let (flat, top) = (HeightGrid::flat(vec2(100.0, 61.0)), vec2(40.0, 30.0));
        let rings = flat.map(|node| -flat.position(node).distance(top)).contours(-20.0);
        assert_eq!(rings.len(), 1);
        assert!(rings[0].iter().all(|point| (point.distance(top) - 20.0).abs() < 0.05));
    }
}
