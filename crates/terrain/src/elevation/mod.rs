//! Reads real ground from a GeoTIFF, an SRTM tile, an ESRI ASCII grid or a PNG.

mod ascii_grid;
mod fault;
mod file;
mod frame;
mod geotiff;
mod hgt;
mod png;
mod raster;
mod voids;

pub use fault::Fault;
pub use file::{ElevationFile, holds_elevation};
pub use frame::{Frame, Scale};
pub use raster::{Coordinates, FOOT};
