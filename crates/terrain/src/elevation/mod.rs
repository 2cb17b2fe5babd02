//! Reads real ground from a GeoTIFF, an SRTM tile, an ESRI ASCII grid or a PNG.

mod archive;
mod ascii_grid;
mod coordinates;
mod error;
mod file;
mod gdal_xml;
mod geo_keys;
mod geotiff;
mod hgt;
mod measured_raster;
mod png;
mod prj;
mod raster;
mod side_files;
mod units;
mod voids;
mod window;

pub use coordinates::Coordinates;
pub use error::ElevationError;
pub use file::{ElevationFile, holds_elevation};
pub use measured_raster::{ElevationOptions, MeasuredRaster, Orientation};
pub use units::FOOT;
pub use window::Window;
