//! `map.elevation`: the heights and the water that a map takes from its elevation file.

use bevy_math::Vec2;
use warhive_terrain::{Area, ElevationFile, HeightGrid, MeasuredRaster};

use crate::{
    format::{Diagnostics, Node},
    settings::ElevationSettings,
};

/// The ground under a map.
pub struct Elevation {
    pub file: ElevationFile,
    pub fidelity: GroundFidelity,
    pub heights: HeightGrid,
    pub water: Area,
}

/// Where a map departs from the ground in its file.
#[derive(Clone, Copy, Debug, Default)]
pub struct GroundFidelity {
    /// The share of it that was voids.
    pub voids: f32,
    /// The degrees from its top to true north, clockwise.
    pub north: f32,
}

impl Elevation {
    pub fn read(
        settings: &ElevationSettings,
        node: &Node,
        size: Vec2,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let path = settings.file.as_ref();
        let read = || {
            let file = ElevationFile::read(path).map_err(|fault| ("file", fault))?;
            let frame = MeasuredRaster::new(&file.raster, settings.options(), size)
                .map_err(|fault| ("file", fault))?;
            let centre = settings.centre.map_or(frame.centre(), |it| frame.locate(it.into()));
            let window = frame.window(centre, size).map_err(|fault| ("centre", fault))?;
            let mut heights = window.heights();
            // Before the vertical scale, so that the shore stays where it is.
            let water = settings.water_level.map(|level| heights.flood(level * frame.height_scale));
            heights.values.iter_mut().for_each(|it| *it *= settings.vertical_scale.unwrap_or(1.0));
            let fidelity =
                GroundFidelity { voids: window.voids, north: frame.north_on(centre, size) };
            Ok(Self { file, fidelity, heights, water: water.unwrap_or_default() })
        };
        read()
            .map_err(|(key, fault): (_, warhive_terrain::ElevationError)| {
                diagnostics.0.push(node.nearest(&[key]).error(fault.words(path)))
            })
            .ok()
    }
}
