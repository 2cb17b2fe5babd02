//! The part of an elevation file that lies under one map.

use bevy_math::{Mat2, Vec2, vec2};

use crate::height_grid::HeightGrid;

/// Voids are looked for at this many points each way across the map.
const PROBES: u32 = 64;

pub struct Window {
    /// In the map's metres, but square to the file's rows, which may not run east.
    pub samples: HeightGrid,
    /// The share of the map that had no heights.
    pub voids: f32,
    pub(super) size: Vec2,
    /// From east and north to along the file's rows and columns.
    pub(super) turn: Mat2,
}

/// The size of the box, square to the file's rows, that holds a map.
pub fn box_round(size: Vec2, turn: Mat2) -> Vec2 {
    turn.abs() * size
}

impl Window {
    fn among_samples(&self, on_map: Vec2) -> Vec2 {
        self.turn * (on_map - self.size / 2.0) + box_round(self.size, self.turn) / 2.0
    }

    pub(super) fn share_of_voids(&self) -> f32 {
        let probe =
            |it: u32| (vec2((it % PROBES) as f32, (it / PROBES) as f32) + 0.5) / PROBES as f32;
        let is_void = |&it: &u32| {
            let node = self.samples.nearest_node(self.among_samples(probe(it) * self.size));
            self.samples.at(node).is_nan()
        };
        (0..PROBES.pow(2)).filter(is_void).count() as f32 / PROBES.pow(2) as f32
    }

    /// The map's own heights.
    pub fn heights(&self) -> HeightGrid {
        let fitted = self.samples.fitted_to(box_round(self.size, self.turn));
        if self.turn == Mat2::IDENTITY {
            return fitted;
        }
        let map = HeightGrid::flat(self.size);
        map.map(|node| fitted.value(self.among_samples(map.position(node))))
    }
}
