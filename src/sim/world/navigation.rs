//! Dijkstra over a grid of the ground: shared fields to bases and sites, and one-off routes.

use std::sync::OnceLock;

use bevy::prelude::*;
use pathfinding::directed::dijkstra::{dijkstra, dijkstra_reach};
use serde::Serialize;

use super::terrain::Terrain;
use crate::scenario::Side;

const SMALLEST_CELL: f32 = 2.0;

/// Cells grow on a large map so that there are at most about this many.
const MOST_CELLS: f32 = 250_000.0;

/// The eight steps from a cell.
const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
    ivec2(1, -1),
];

/// A goal that many units share, and that therefore has a field of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Landmark {
    Base(Side),
    Site(u32),
}

pub struct Navigation {
    cell: f32,
    cell_counts: IVec2,
    is_open: Vec<bool>,
    /// For each base and then each site: its position, and each cell's step towards it as an
    /// index into [`STEPS`]. A field depends on the ground alone, so making it late is safe.
    fields: Vec<(Vec2, OnceLock<Vec<u8>>)>,
}

impl Navigation {
    pub fn new(terrain: &Terrain, widest_radius: f32, sites: &[Vec2]) -> Self {
        let cell = Self::cell_size(terrain.size());
        let bases = Side::BOTH.map(|side| terrain.base(side).yard);
        let mut navigation = Self {
            cell,
            cell_counts: (terrain.size() / cell).ceil().as_ivec2(),
            is_open: Vec::new(),
            fields: bases.iter().chain(sites).map(|&goal| (goal, OnceLock::new())).collect(),
        };
        let IVec2 { x: columns, y: rows } = navigation.cell_counts;
        let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| ivec2(x, y)));
        // At least half a cell, so that a thin obstacle cannot lie between two open centres.
        let clearance = (widest_radius + 0.2).max(SMALLEST_CELL / 2.0 - 0.01);
        navigation.is_open =
            cells.map(|cell| terrain.is_open(navigation.centre(cell), clearance)).collect();
        navigation
    }

    fn cell_size(map: Vec2) -> f32 {
        (map.element_product() / MOST_CELLS).sqrt().max(SMALLEST_CELL)
    }

    /// The narrowest gap between obstacles that is sure to show on the grid.
    pub fn narrowest_lane(map: Vec2, widest_radius: f32) -> f32 {
        2.0 * (widest_radius + 0.4 + Self::cell_size(map))
    }

    fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.cell_counts.x + cell.x) as usize
    }

    fn can_enter(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all()
            && cell.cmplt(self.cell_counts).all()
            && self.is_open[self.index(cell)]
    }

    /// The open cell nearest to a point, which may itself be tight against an obstacle.
    fn open_cell_near(&self, point: Vec2) -> Option<IVec2> {
        let cell = (point / self.cell).as_ivec2();
        let around = [IVec2::ZERO].into_iter().chain(STEPS).map(|step| cell + step);
        let distance = |cell: &IVec2| self.centre(*cell).distance_squared(point);
        around
            .filter(|&cell| self.can_enter(cell))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = (IVec2, u32)> + use<'_> {
        STEPS.into_iter().filter_map(move |step| {
            // A diagonal step may not cut a corner.
            let is_free =
                [step, step.with_x(0), step.with_y(0)].map(|part| self.can_enter(cell + part));
            let cost = if step.length_squared() == 1 { 12 } else { 17 };
            (is_free == [true; 3]).then_some((cell + step, cost))
        })
    }

    fn field_to(&self, goal: Vec2) -> Vec<u8> {
        let mut field = vec![u8::MAX; self.is_open.len()];
        let Some(goal) = self.open_cell_near(goal) else {
            return field;
        };
        for reached in dijkstra_reach(&goal, |&cell| self.neighbours(cell)) {
            let step = reached.parent.map(|parent| parent - reached.node);
            if let Some(index) = STEPS.iter().position(|&known| Some(known) == step) {
                field[self.index(reached.node)] = index as u8;
            }
        }
        field
    }

    /// The shortest way from a point to a landmark, cell by cell.
    pub fn way_to(&self, landmark: Landmark, from: Vec2) -> impl Iterator<Item = Vec2> {
        let (goal, field) = &self.fields[match landmark {
            Landmark::Base(side) => side as usize,
            Landmark::Site(site) => Side::BOTH.len() + site as usize,
        }];
        let field = field.get_or_init(|| self.field_to(*goal));
        let next = |&cell: &IVec2| Some(cell + STEPS.get(usize::from(field[self.index(cell)]))?);
        std::iter::successors(self.open_cell_near(from), next).map(|cell| self.centre(cell))
    }

    /// The shortest way between two points, cell by cell.
    pub fn way_between(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (start, goal) = (self.open_cell_near(from)?, self.open_cell_near(to)?);
        let (cells, _) = dijkstra(&start, |&cell| self.neighbours(cell), |&cell| cell == goal)?;
        Some(cells.into_iter().map(|cell| self.centre(cell)).collect())
    }
}
