//! Dijkstra fields over a grid of the ground, shared by all who are going to about the same place.
//!
//! A field depends only on the ground, the goal and the body's radius. So making one late or in part, or
//! forgetting it and making it again, cannot change a battle.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use bevy_math::{IVec2, Vec2, ivec2};

use crate::relief::Relief;

/// Cells grow on a large map so that there are at most about this many.
const MOST_CELLS: f32 = 250_000.0;

/// The fields kept hold at most this many cells in all, at four bytes each.
const MOST_CELLS_KEPT: usize = 16_000_000;

/// Goals within a block of this many cells share a field, if nothing lies between them.
const BLOCKS: [i32; 3] = [8, 4, 2];

/// How many cells ahead a unit tries to walk straight to, farthest first.
const SHORT_CUTS: [usize; 7] = [32, 22, 15, 10, 6, 4, 2];

/// The cost of crossing one cell of open grass, and what is added beside an obstacle.
const GRASS: u32 = 10;
const SCRAPE: u32 = 3;

/// A slope adds at most this many cells to a step, so that no route's cost overflows.
const MOST_CLIMB_COST: f32 = 50.0;

/// The eight steps from a cell. Each of the last four is the opposite of one of the first.
const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
    ivec2(-1, -1),
    ivec2(1, -1),
];

/// What finding a route asks of the ground. `Land` says what each method means.
pub trait Walkable {
    fn is_open(&self, point: Vec2, radius: f32) -> bool;
    fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool;
    fn speed_factor(&self, point: Vec2) -> f32;
    fn effort(&self, from: Vec2, to: Vec2) -> f32;
    fn height(&self, point: Vec2) -> f32;
    fn relief(&self) -> Option<&Relief>;
}

#[derive(Clone, Copy, Debug, Default)]
struct NavCell {
    /// A bit for each of [`STEPS`] that the body can take.
    exits: u8,
    cost: u8,
    height: f32,
}

/// Values that are made once, when first asked for, without holding up those who ask for others.
#[derive(Debug)]
struct Cache<K, V>(Mutex<BTreeMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K: Ord, V> Cache<K, V> {
    fn get(&self, key: K, most: usize, make: impl FnOnce() -> V) -> Arc<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.len() > most {
            entries.clear();
        }
        let entry = entries.entry(key).or_default().clone();
        drop(entries);
        entry.get_or_init(|| make().into()).clone()
    }
}

/// Each cell's cost to a goal, worked out only as far from it as anyone has asked.
/// The `pathfinding` crate keeps its costs in a hash map, which is slow for a whole grid.
#[derive(Debug)]
struct CostField {
    /// Those up to the least in the frontier are final, and the rest may be too high.
    costs: Vec<u32>,
    /// As one number, a cost and a cell are compared with no branch.
    frontier: BinaryHeap<Reverse<u64>>,
}

impl CostField {
    fn new(cells: usize, goal: usize) -> Self {
        let mut field = Self { costs: vec![u32::MAX; cells], frontier: BinaryHeap::new() };
        field.offer(goal, 0);
        field
    }

    fn offer(&mut self, cell: usize, cost: u32) {
        if cost < self.costs[cell] {
            self.costs[cell] = cost;
            self.frontier.push(Reverse(u64::from(cost) << 32 | cell as u64));
        }
    }

    /// Goes on until a cell's cost is final, and so every lower one. Returns whether it has a way to the goal.
    fn reach<I>(&mut self, cell: usize, steps_to: impl Fn(usize) -> I) -> bool
    where
        I: Iterator<Item = (usize, u32)>,
    {
        while let Some(&Reverse(first)) = self.frontier.peek() {
            let (cost, index) = ((first >> 32) as u32, first as u32 as usize);
            if cost >= self.costs[cell] {
                return true;
            }
            self.frontier.pop();
            if cost == self.costs[index] {
                steps_to(index).for_each(|(next, step)| self.offer(next, cost + step));
            }
        }
        self.costs[cell] != u32::MAX
    }
}

#[derive(Debug)]
pub struct Navigation {
    pub cell: f32,
    counts: IVec2,
    /// By the body's radius, in twentieths of a metre.
    grids: Cache<u32, Vec<NavCell>>,
    /// By radius and goal.
    fields: Cache<(u32, usize), Mutex<CostField>>,
}

impl Navigation {
    pub fn new(size: Vec2, has_narrows: bool) -> Self {
        let smallest = if has_narrows { 1.0 } else { 2.0 };
        let cell = (size.element_product() / MOST_CELLS).sqrt().max(smallest);
        Self {
            cell,
            counts: (size / cell).ceil().as_ivec2(),
            grids: Cache(Mutex::default()),
            fields: Cache(Mutex::default()),
        }
    }

    fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_on_map = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.counts).all();
        is_on_map.then(|| (cell.y * self.counts.x + cell.x) as usize)
    }

    fn cell_at(&self, index: usize) -> IVec2 {
        ivec2(index as i32 % self.counts.x, index as i32 / self.counts.x)
    }

    fn grid(&self, land: &impl Walkable, radius: f32) -> Vec<NavCell> {
        let centres = (0..self.counts.element_product() as usize)
            .map(|index| self.centre(self.cell_at(index)));
        let mut grid: Vec<_> = centres
            .map(|centre| {
                let scrape = if land.is_open(centre, radius + 0.4) { 0 } else { SCRAPE };
                let cost = (GRASS as f32 / land.speed_factor(centre)).round() as u32 + scrape;
                NavCell {
                    exits: 0,
                    height: land.height(centre),
                    cost: if land.is_open(centre, 0.98 * radius) { cost as u8 } else { 0 },
                }
            })
            .collect();
        for index in 0..grid.len() {
            let cell = self.cell_at(index);
            for (bit, step) in STEPS[..4].iter().enumerate() {
                if let Some(next) = self.index(cell + step)
                    && grid[index].cost > 0
                    && grid[next].cost > 0
                    && land.is_clear(self.centre(cell), self.centre(cell + step), radius)
                {
                    grid[index].exits |= 1 << bit;
                    grid[next].exits |= 16 << bit;
                }
            }
        }
        grid
    }

    /// The cells one step away, each with the cost in tenths of going there, or of coming `back`.
    fn steps_from(
        &self,
        land: &impl Walkable,
        grid: &[NavCell],
        index: usize,
        back: bool,
    ) -> impl Iterator<Item = (usize, u32)> {
        let here = grid[index];
        let open = STEPS.iter().enumerate().filter(move |(bit, _)| here.exits & (1 << bit) != 0);
        open.map(move |(_, step)| {
            let next = index.wrapping_add_signed((step.y * self.counts.x + step.x) as isize);
            let half_length = if step.x == 0 || step.y == 0 { 5 } else { 7 };
            let climb_cost = land.relief().map_or(0.0, |relief| {
                let rise = (grid[next].height - here.height) / self.cell;
                relief.climb_cost(if back { -rise } else { rise }, half_length as f32 / 5.0)
            });
            let level = half_length * (u32::from(here.cost) + u32::from(grid[next].cost));
            (next, level + (climb_cost.min(MOST_CLIMB_COST) * (10 * GRASS) as f32 + 0.5) as u32)
        })
    }

    /// The nearest cell that can be walked to from a point, which may be tight against an obstacle.
    fn cell_near(
        &self,
        land: &impl Walkable,
        point: Vec2,
        mut is_usable: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let own = (point / self.cell).as_ivec2();
        let within = |reach: i32| {
            let cells =
                (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| own + ivec2(x, y)));
            let usable = cells.filter_map(|cell| Some((self.index(cell)?, self.centre(cell))));
            usable
                .filter(|&(index, centre)| land.is_clear(point, centre, 0.0) && is_usable(index))
                .min_by(|(_, a), (_, b)| {
                    a.distance_squared(point).total_cmp(&b.distance_squared(point))
                })
        };
        (0..=2).find_map(within).map(|(index, _)| index)
    }

    pub fn next_leg(
        &self,
        land: &impl Walkable,
        from: Vec2,
        goal: Vec2,
        radius: f32,
    ) -> Option<Vec2> {
        let girth = (radius * 20.0 - 0.01).ceil() as u32;
        let grid = self.grids.get(girth, usize::MAX, || self.grid(land, girth as f32 / 20.0));
        let is_open = |index: usize| grid[index].exits != 0;
        let shared = BLOCKS.into_iter().find_map(|block| {
            let cell = (goal / self.cell).as_ivec2() / block * block + block / 2;
            self.index(cell)
                .filter(|&it| is_open(it) && land.is_clear(self.centre(cell), goal, radius))
        });
        let end = shared.or_else(|| self.cell_near(land, goal, is_open))?;
        let new = || Mutex::new(CostField::new(grid.len(), end));
        let field = self.fields.get((girth, end), MOST_CELLS_KEPT / grid.len(), new);
        let mut field = field.lock().unwrap_or_else(PoisonError::into_inner);
        let steps_to = |index| self.steps_from(land, &grid, index, true);
        let start = self.cell_near(land, from, |it| is_open(it) && field.reach(it, steps_to))?;
        let field = &field.costs;

        let point = |index: usize| self.centre(self.cell_at(index));
        let metres = |cost: u32| cost as f32 / (10 * GRASS) as f32 * self.cell;
        let is_short_cut = |to: Vec2, by_grid: f32| {
            land.is_clear(from, to, radius) && land.effort(from, to) <= by_grid + self.cell
        };
        if is_short_cut(goal, metres(field[start]) + land.effort(point(end), goal) / 2.0) {
            return Some(goal);
        }
        let downhill = |&index: &usize| {
            let lower = self
                .steps_from(land, &grid, index, false)
                .filter(|(next, _)| field[*next] < field[index]);
            lower.min_by_key(|&(next, step)| field[next] + step).map(|(next, _)| next)
        };
        let way: arrayvec::ArrayVec<_, { SHORT_CUTS[0] + 1 }> =
            std::iter::successors(Some(start), downhill).take(SHORT_CUTS[0] + 1).collect();
        let Some(&second) = way.get(1) else { return Some(goal) };
        let ahead = SHORT_CUTS.into_iter().map(|steps| way[steps.min(way.len() - 1)]);
        let mut legs = ahead.chain([second]);
        let leg = legs.find(|&to| is_short_cut(point(to), metres(field[start] - field[to])));
        let is_at_start = from.distance(point(start)) < 0.3;
        Some(point(leg.unwrap_or(if is_at_start { second } else { start })))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_field_worked_out_in_parts_agrees_with_a_whole_search(
            steps in prop::collection::vec(prop::collection::vec((0..40usize, 1..9u32), 0..4), 40),
            asked in prop::collection::vec(0..40usize, 1..6),
        ) {
            let whole = pathfinding::prelude::dijkstra_all(&0, |&it: &usize| steps[it].clone());
            let truth = |cell: usize| if cell == 0 { Some(0) } else { whole.get(&cell).map(|it| it.1) };
            let mut field = CostField::new(steps.len(), 0);
            for cell in asked {
                let has_a_way = field.reach(cell, |it| steps[it].iter().copied());
                prop_assert_eq!(has_a_way.then_some(field.costs[cell]), truth(cell));
                for nearer in (0..steps.len()).filter(|&it| truth(it).is_some_and(|it| it < field.costs[cell])) {
                    prop_assert_eq!(Some(field.costs[nearer]), truth(nearer));
                }
            }
        }
    }
}
