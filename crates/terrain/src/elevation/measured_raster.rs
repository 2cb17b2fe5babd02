//! Turns a file's coordinates and heights into metres, and cuts a map's window out of it.

use bevy_math::{DVec2, IVec2, UVec2, Vec2, dvec2, ops};

use super::{
    error::{ElevationError, REPROJECT},
    raster::{Coordinates, GeoTransform, Raster},
    voids,
};
use crate::height_grid::HeightGrid;

/// The earth's radius at the equator in metres, and its eccentricity squared, by WGS 84.
const EQUATOR: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 0.006_694_38;

/// A window is cut with this many nodes to spare, for the curves through them.
const MARGIN: i32 = 3;

/// No sample is wider than this, or narrower, in metres.
const CELLS: std::ops::RangeInclusive<f64> = 0.001..=100_000.0;

/// What a scenario says of a file's units. It overrules the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnitOverrides {
    /// Metres between samples.
    pub cell_size: Option<f32>,
    /// Metres in a unit of its heights.
    pub height_unit: Option<f64>,
    /// Metres of real ground in a metre of the map.
    pub shrink: Option<f32>,
}

/// A file with all that is needed to measure it.
pub struct MeasuredRaster<'a> {
    raster: &'a Raster,
    geo_transform: GeoTransform,
    pub coordinates: Coordinates,
    /// Metres on the map for each unit of the file's heights.
    pub height_scale: f32,
    shrink: f64,
}

impl<'a> MeasuredRaster<'a> {
    /// A picture that says nothing of its size is stretched to cover a map of this one.
    pub fn new(
        raster: &'a Raster,
        scale: UnitOverrides,
        size: Vec2,
    ) -> Result<Self, ElevationError> {
        let (counts, shrink) = (raster.counts, scale.shrink.map_or(1.0, f64::from));
        let (geo_transform, coordinates) = match (scale.cell_size, raster.geo_transform) {
            (None, Some(geo_transform)) => (geo_transform, coordinates(raster, geo_transform)?),
            (cell, _) => {
                let stretched = (size.as_dvec2() * shrink / counts.as_dvec2()).max_element();
                let cell = cell.map_or(stretched, f64::from);
                let first = dvec2(0.5, f64::from(counts.y) - 0.5) * cell;
                (GeoTransform { first, step: dvec2(cell, -cell) }, Coordinates::Length(1.0))
            }
        };
        let height_unit = match (scale.height_unit, &raster.height_unit, coordinates) {
            (Some(metres), ..) => metres,
            (_, Some(Ok(metres)), _) => *metres,
            (_, Some(Err(name)), _) => {
                return Err(unclear_heights(&format!(
                    "its heights are in the unit {name}, which is not known"
                )));
            }
            (.., Coordinates::Length(metres)) if metres != 1.0 => {
                return Err(unclear_heights(
                    "its coordinates are not metres, and it does not say what its heights are",
                ));
            }
            _ => 1.0,
        };
        let height_scale = (height_unit / shrink) as f32;
        let frame = Self { raster, geo_transform, coordinates, height_scale, shrink };
        let cell = (frame.metres_per_unit(frame.centre()) * geo_transform.step * shrink).abs();
        match CELLS.contains(&cell.x) && CELLS.contains(&cell.y) && frame.centre().is_finite() {
            true => Ok(frame),
            false => Err(ElevationError::new(format!(
                "its samples would be {:.3} by {:.3} m apart. Set `cell_size` to the right number of metres",
                cell.x, cell.y
            ))),
        }
    }

    pub fn is_picture(&self) -> bool {
        self.raster.geo_transform.is_none()
    }

    pub fn corners(&self) -> (DVec2, DVec2) {
        self.geo_transform.corners(self.raster.counts)
    }

    pub fn centre(&self) -> DVec2 {
        let (low, high) = self.corners();
        low.midpoint(high)
    }

    /// The metres on the map for one unit of the file's coordinates, east and north, about a point.
    pub fn metres_per_unit(&self, point: DVec2) -> DVec2 {
        let on_the_ground = match self.coordinates {
            Coordinates::Length(metres) => DVec2::splat(metres),
            Coordinates::WebMercator => {
                DVec2::splat(f64::from(ops::cosh((point.y / EQUATOR) as f32)).recip())
            }
            Coordinates::Degrees => {
                let (sine, cosine) = ops::sin_cos(point.y.to_radians() as f32);
                let squeeze = 1.0 - ECCENTRICITY * f64::from(sine * sine);
                let radii = dvec2(f64::from(cosine), (1.0 - ECCENTRICITY) / squeeze) * EQUATOR
                    / squeeze.sqrt();
                radii * 1f64.to_radians()
            }
        };
        on_the_ground / self.shrink
    }

    /// A point in the file's coordinates, to the decimals that matter.
    pub fn format_point(&self, DVec2 { x, y }: DVec2) -> String {
        let decimals = if self.coordinates == Coordinates::Degrees { 1e5 } else { 10.0 };
        format!("({}, {})", (x * decimals).round() / decimals, (y * decimals).round() / decimals)
    }

    pub fn holds(&self, centre: DVec2, size: Vec2) -> bool {
        // Less a little, so that a centre that was rounded still fits.
        let half = (size.as_dvec2() / 2.0 - 1.0) / self.metres_per_unit(centre).abs();
        let (low, high) = self.corners();
        (centre - half).cmpge(low).all() && (centre + half).cmple(high).all()
    }

    /// The size of the largest map that it could hold.
    pub fn extent(&self) -> Vec2 {
        let (low, high) = self.corners();
        ((high - low) * self.metres_per_unit(self.centre())).as_vec2()
    }

    fn outside(&self, centre: DVec2, size: Vec2) -> ElevationError {
        let ((low, high), extent) = (self.corners(), self.extent().round());
        let advice = match () {
            _ if self.holds(dvec2(centre.y, centre.x), size) => {
                "`centre` has east first, and then north: exchange them"
            }
            _ if size.cmpgt(extent).any() => "Make `map.size` smaller",
            _ => "Move `centre`",
        };
        let fault = ElevationError::new(format!(
            "a map of {} by {} m about {} runs off it. It covers {} to {}, which makes {} by {} m. {advice}",
            size.x,
            size.y,
            self.format_point(centre),
            self.format_point(low),
            self.format_point(high),
            extent.x,
            extent.y
        ));
        let is_near = centre.distance(self.centre()) < low.distance(high);
        match is_near && !self.is_picture() {
            true => fault.with_fix("gdalwarp FILE NEXT_TILE joined.tif"),
            false => fault,
        }
    }

    /// The samples under a map, in its own metres. Where they are finer than the map needs, each
    /// node is the mean of several.
    pub fn window(&self, centre: DVec2, size: Vec2) -> Result<HeightGrid, ElevationError> {
        if !self.holds(centre, size) {
            return Err(self.outside(centre, size));
        }
        let (GeoTransform { first, step }, counts) =
            (self.geo_transform, self.raster.counts.as_ivec2());
        let metres = self.metres_per_unit(centre);
        let cell = (step * metres).abs();
        let pooled = (f64::from(HeightGrid::cell_for(size)) / cell)
            .round()
            .as_ivec2()
            .min(counts / 2)
            .max(IVec2::ONE);
        // From here on, samples are counted from the south-west, however the file runs.
        let south_west = first.min(first + step * (counts - 1).as_dvec2());
        let origin = (south_west - centre) * metres
            + size.as_dvec2() / 2.0
            + cell * (pooled - 1).as_dvec2() / 2.0;
        let cell = cell * pooled.as_dvec2();
        let last = counts / pooled - 1;
        let low = ((-origin / cell).floor().as_ivec2() - MARGIN).clamp(IVec2::ZERO, last - 1);
        let high =
            (((size.as_dvec2() - origin) / cell).ceil().as_ivec2() + MARGIN).clamp(low + 1, last);

        let mean = |node: UVec2| {
            let (mut sum, mut count) = (0.0, 0);
            for index in 0..pooled.element_product() {
                let sample = (low + node.as_ivec2()) * pooled
                    + IVec2::new(index % pooled.x, index / pooled.x);
                let stored =
                    IVec2::select(step.cmpgt(DVec2::ZERO), sample, counts - 1 - sample).as_uvec2();
                if let Some(height) = self.raster.at(stored.x, stored.y) {
                    (sum, count) = (sum + f64::from(height), count + 1);
                }
            }
            (sum / f64::from(count)) as f32 * self.height_scale
        };
        let origin = (origin + cell * low.as_dvec2()).as_vec2();
        let mut window =
            HeightGrid::from_fn(origin, cell.as_vec2(), (high - low + 1).as_uvec2(), mean);
        match voids::fill(&mut window) {
            true => Ok(window),
            false => Err(ElevationError::new(format!(
                "it has no heights about {}, only voids. Move `centre`",
                self.format_point(centre)
            ))),
        }
    }
}

fn coordinates(
    raster: &Raster,
    geo_transform: GeoTransform,
) -> Result<Coordinates, ElevationError> {
    match raster.coordinates.clone() {
        None => Ok(geo_transform.likely_coordinates(raster.counts)),
        Some(Ok(Coordinates::Degrees)) if !geo_transform.is_on_the_globe(raster.counts) => {
            Err(ElevationError::new(
                "it says that its coordinates are degrees, but they run off the globe. Set `cell_size`",
            ))
        }
        Some(known) => known.map_err(|name| {
            ElevationError::new(format!(
                "its coordinates are in the unit {name}, which is not known"
            ))
            .with_fix(REPROJECT)
        }),
    }
}

fn unclear_heights(cause: &str) -> ElevationError {
    ElevationError::new(format!(
        "{cause}. Set `height_unit` to Metres or Feet, or mark the file with m or ft"
    ))
    .with_fix("gdal_translate FILE marked.tif && gdal_edit.py -units ft marked.tif")
}
