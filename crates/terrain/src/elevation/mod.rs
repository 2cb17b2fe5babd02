//! Reads real ground from a GeoTIFF, an SRTM tile, an ESRI ASCII grid or a PNG.

mod ascii_grid;
mod error;
mod file;
mod geotiff;
mod hgt;
mod measured_raster;
mod png;
mod raster;
mod voids;

pub use error::ElevationError;
pub use file::{ElevationFile, holds_elevation};
pub use measured_raster::{MeasuredRaster, UnitOverrides};
pub use raster::{Coordinates, FOOT};
