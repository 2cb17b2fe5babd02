//! SRTM tiles. A tile's length gives its resolution, and its name its place.

use std::path::Path;

use bevy_math::{UVec2, dvec2};
use srtm_reader::{Resolution, Tile};

use super::{
    coordinates::Coordinates,
    error::ElevationError,
    raster::{GeoTransform, Metadata, Raster},
};

fn counts(bytes: u64) -> Result<UVec2, ElevationError> {
    // The crate's own conversion prints when it fails.
    let known = [Resolution::SRTM3, Resolution::SRTM1, Resolution::SRTM05];
    let resolution = known.into_iter().find(|it| 2 * it.total_len() as u64 == bytes);
    resolution.map(|it| UVec2::splat(it.extent() as u32)).ok_or_else(|| {
        ElevationError::damaged(format!(
            "it has {bytes} bytes, and a tile has 2884802, 25934402 or 103708802"
        ))
    })
}

/// The latitude and longitude in a name such as `N44W072.hgt` or `n44w072 (1).hgt`.
pub fn corner(path: &Path) -> Option<(i8, i16)> {
    let name = path.file_name()?.to_string_lossy().to_ascii_uppercase();
    let is_corner = |it: &&[u8]| {
        matches!(it, [b'N' | b'S', _, _, b'E' | b'W', ..])
            && [1, 2, 4, 5, 6].iter().all(|&place| it[place].is_ascii_digit())
    };
    Tile::get_lat_lon(str::from_utf8(name.as_bytes().windows(7).find(is_corner)?).ok()?).ok()
}

pub fn decode(bytes: Vec<u8>, path: &Path) -> Result<Raster, ElevationError> {
    let counts = counts(bytes.len() as u64)?;
    let (south, west) = corner(path).ok_or_else(|| {
        ElevationError::new("a tile's name must give its south-west corner, as N44W072.hgt does")
    })?;
    let step = dvec2(1.0, -1.0) / f64::from(counts.x - 1);
    let first = dvec2(west.into(), f64::from(south) + 1.0);
    let metadata = Metadata {
        geo_transform: Some(GeoTransform { first, step }),
        coordinates: Some(Ok(Coordinates::Degrees)),
        ..Default::default()
    };
    Ok(Raster {
        counts,
        metadata,
        sample: Box::new(move |it| i16::from_be_bytes([bytes[2 * it], bytes[2 * it + 1]]).into()),
    })
}
