//! A spatial index of points, rebuilt each tick by a counting sort.

use arrayvec::ArrayVec;
use bevy::prelude::*;

use crate::sim::UnitId;

/// About two bodies wide: a smaller cell would only add rows to visit.
const SMALLEST_CELL: f32 = 2.5;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: Vec2,
    pub id: UnitId,
}

#[derive(Default)]
pub struct Grid {
    bounds: Rect,
    cell: f32,
    cell_counts: UVec2,
    /// Where each cell's points start, row by row, so that a run of cells is one slice.
    starts: Vec<u32>,
    points: Vec<Point>,
}

impl Grid {
    pub fn rebuild(&mut self, points: &[Point]) {
        self.points.clear();
        self.points.extend_from_slice(points);
        if points.is_empty() {
            return;
        }
        self.bounds =
            (points.iter()).fold(Rect::EMPTY, |bounds, point| bounds.union_point(point.position));
        // This balances the cost of clearing empty cells against that of scanning full ones.
        let area_each = self.bounds.size().element_product() / points.len() as f32;
        self.cell = (1.5 * area_each.sqrt().sqrt()).max(SMALLEST_CELL);
        self.cell_counts = (self.bounds.size() / self.cell).as_uvec2() + 1;

        self.starts.clear();
        self.starts.resize(self.cell_counts.element_product() as usize + 1, 0);
        for point in points {
            let cell = self.index_of(point.position);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for point in points.iter().rev() {
            let cell = self.index_of(point.position);
            self.starts[cell] -= 1;
            self.points[self.starts[cell] as usize] = *point;
        }
    }

    fn cell_of(&self, position: Vec2) -> UVec2 {
        ((position - self.bounds.min) / self.cell).as_uvec2().min(self.cell_counts - 1)
    }

    fn index_of(&self, position: Vec2) -> usize {
        let cell = self.cell_of(position);
        (cell.y * self.cell_counts.x + cell.x) as usize
    }

    fn distance_to_bounds(&self, centre: Vec2) -> f32 {
        if self.points.is_empty() {
            return f32::INFINITY;
        }
        centre.distance(centre.clamp(self.bounds.min, self.bounds.max))
    }

    /// Visits each point within `radius`, with its squared distance.
    #[inline]
    pub fn within(&self, centre: Vec2, radius: f32, mut visit: impl FnMut(Point, f32)) {
        if self.distance_to_bounds(centre) > radius {
            return;
        }
        let (low, high) = (self.cell_of(centre - radius), self.cell_of(centre + radius));
        for y in low.y..=high.y {
            let row = (y * self.cell_counts.x) as usize;
            let run = self.starts[row + low.x as usize]..self.starts[row + high.x as usize + 1];
            for &point in &self.points[run.start as usize..run.end as usize] {
                let squared = point.position.distance_squared(centre);
                if squared <= radius * radius {
                    visit(point, squared);
                }
            }
        }
    }

    /// The `N` nearest accepted points within `limit`, nearest first. The search widens from
    /// `guess`, so a good guess makes it cheap however many points lie within the limit.
    pub fn nearest<const N: usize>(
        &self,
        centre: Vec2,
        guess: f32,
        limit: f32,
        accept: impl Fn(Point) -> bool,
    ) -> ArrayVec<(f32, Point), N> {
        let mut found = ArrayVec::<(f32, Point), N>::new();
        let mut searched = -1.0;
        let mut widening = 2.0;
        let mut radius = guess.max(self.distance_to_bounds(centre) + widening).min(limit);
        loop {
            self.within(centre, radius, |point, squared| {
                let is_near = !found.is_full() || squared < found[N - 1].0;
                if squared > searched && is_near && accept(point) {
                    found.truncate(N - 1);
                    let place = found.iter().take_while(|other| other.0 <= squared).count();
                    found.insert(place, (squared, point));
                }
            });
            if found.is_full() || radius >= limit {
                return found;
            }
            searched = radius * radius;
            radius = (radius + widening).min(limit);
            widening *= 3.0;
        }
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
            guess in 0f32..50.0,
            limit in 0f32..90.0,
        ) {
            let centre = Vec2::from(centre);
            let points: Vec<_> = (positions.into_iter().zip(0..))
                .map(|(position, id)| Point { position: position.into(), id: UnitId(id) })
                .collect();
            let mut grid = Grid::default();
            grid.rebuild(&points);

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
