//! The map as written. `battlefield` turns its names and shapes into ground.

use std::collections::BTreeMap;

use bevy::math::Vec2;

use crate::{
    geometry::Nature,
    scenario::format::{Diagnostics, Node, Setting, Value, settings},
};

/// The shortest and the longest side of a map, in metres.
pub const SMALLEST_MAP: f32 = 40.0;
pub const LARGEST_MAP: f32 = 20_000.0;

const MOST_SITES: u32 = 200;

settings! {
    pub struct MapSettings checked by check {
        size: Option<Vec2> = SMALLEST_MAP..=LARGEST_MAP,
        rocks: Option<u32> = 0..=5_000,
        rock_size: (f32, f32) = 1.0..=40.0,
        sites: Sites,
        site_amount: f32 = 1.0..=1_000_000.0,
        line_gap: f32 = 4.0..=2_000.0,
        places: BTreeMap<String, Vec2> = 0.0..=LARGEST_MAP,
        labels: Option<BTreeMap<String, Vec2>> = 0.0..=LARGEST_MAP,
        terrain: Vec<Node>,
    }
}

impl MapSettings {
    /// The places, and the points that are only labelled.
    pub fn landmarks(&self) -> impl Iterator<Item = (&String, &Vec2)> {
        self.places.iter().chain(self.labels.iter().flatten())
    }

    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        diagnostics.require(
            self.rock_size.0 <= self.rock_size.1,
            node.nearest(&["rock_size"]),
            "give the smallest radius first, then the largest",
        );
    }
}

/// A number of sites for the seed to place, or a list of them.
#[derive(Clone, Debug)]
pub enum Sites {
    Scattered(u32),
    Placed(Vec<PlacedSite>),
}

settings! {
    pub struct PlacedSite {
        at: Node,
        amount: Option<f32> = 1.0..=1_000_000.0,
    }
}

impl Setting for Sites {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        match &node.value {
            Value::List(sites) if sites.len() > MOST_SITES as usize => {
                diagnostics.expected(node, &format!("at most {MOST_SITES} sites"))
            }
            Value::List(_) => Vec::read(node, &(), diagnostics).map(Self::Placed),
            _ => u32::read(node, &(0..=MOST_SITES), diagnostics).map(Self::Scattered),
        }
    }
}

settings! {
    pub struct GroundSettings {
        ford_speed: f32 = 0.1..=1.0,
        marsh_speed: f32 = 0.1..=1.0,
        forest_speed: f32 = 0.1..=1.0,
        forest_cover: f32 = 5.0..=1_000.0,
        forest_depth: f32 = 0.0..=1_000.0,
        hill_sight: f32 = 1.0..=3.0,
        hill_edge: f32 = 0.0..=0.9,
    }
}

impl GroundSettings {
    pub fn nature(&self) -> Nature {
        Nature {
            ford_speed: self.ford_speed,
            marsh_speed: self.marsh_speed,
            forest_speed: self.forest_speed,
            forest_cover: self.forest_cover,
            forest_depth: self.forest_depth,
            hill_sight: self.hill_sight,
            hill_edge: self.hill_edge,
        }
    }
}
