//! The ground of one battle: the scenario's, with the seed's rocks added.

use std::sync::Arc;

use bevy::prelude::*;
use warhive_scenario::{Base, PerSide, Side};
use warhive_terrain::{Ground, Land};

/// The ground of one battle. Positions are metres from its south-west corner.
#[derive(Clone, Debug)]
pub struct Terrain {
    #[doc(hidden)]
    pub land: Arc<Land>,
    pub(crate) bases: PerSide<Base>,
}

impl Terrain {
    /// The map's width and height.
    pub fn size(&self) -> Vec2 {
        self.land.size
    }

    /// A side's base.
    pub fn base(&self, side: Side) -> &Base {
        &self.bases[side]
    }

    /// The height of the ground at a point, in metres. It is 0 on a map with no hills or elevation.
    pub fn height(&self, point: Vec2) -> f32 {
        self.land.height(point)
    }

    /// The kind of ground at a point, or `None` on open grass. Of several, it is the one that a map shows.
    pub fn ground(&self, point: Vec2) -> Option<Ground> {
        let here = self.land.features.iter().filter(|it| it.area.contains(point));
        here.map(|it| it.ground).max_by_key(|own| Ground::ALL.iter().position(|it| it == own))
    }

    /// All the ground of one kind, as triangles to draw.
    pub fn triangles(&self, ground: Ground) -> Vec<[Vec2; 3]> {
        let map = warhive_terrain::Area::rectangle(Rect::from_corners(Vec2::ZERO, self.size()));
        self.land.area_of(&[ground]).within(&map).triangles()
    }

    /// Metres from a point to the nearest ground that no unit can enter, or to the map's edge.
    /// It is negative on such ground.
    pub fn clearance(&self, point: Vec2) -> f32 {
        self.land.clearance(point)
    }
}
