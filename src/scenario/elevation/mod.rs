//! `map.elevation`: real ground, from a GeoTIFF, an SRTM tile, an ESRI ASCII grid or a PNG.

mod ascii_grid;
mod fault;
mod file;
mod frame;
mod geotiff;
mod hgt;
#[cfg(feature = "window")]
mod overview;
pub mod paths;
mod png;
mod raster;
mod starter;
mod voids;

use bevy::math::Vec2;

pub use file::{ElevationFile, holds_elevation};
use frame::Frame;
#[cfg(feature = "window")]
pub use overview::Overview;
pub use starter::scenario_on;

use super::{
    ElevationSettings,
    format::{Diagnostics, Node},
};
use crate::geometry::{Area, HeightGrid};

/// The ground under a map.
pub struct Elevation {
    pub file: ElevationFile,
    pub heights: HeightGrid,
    pub water: Area,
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
            let frame =
                Frame::new(&file.raster, settings, size).map_err(|fault| ("file", fault))?;
            let centre = settings.centre.map_or(frame.centre(), Into::into);
            let mut heights =
                frame.window(centre, size).map_err(|fault| ("centre", fault))?.fitted_to(size);
            // Before the vertical scale, so that the shore stays where it is.
            let water = settings.water_level.map(|level| heights.flood(level * frame.height_scale));
            heights.values.iter_mut().for_each(|it| *it *= settings.vertical_scale.unwrap_or(1.0));
            Ok(Self { file, heights, water: water.unwrap_or_default() })
        };
        read()
            .map_err(|(key, fault): (_, fault::Fault)| {
                diagnostics.0.push(node.nearest(&[key]).error(fault.words(path)))
            })
            .ok()
    }
}
