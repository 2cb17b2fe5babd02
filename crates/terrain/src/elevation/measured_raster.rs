//! Turns a file's coordinates and heights into metres, and cuts a map's window out of it.

use bevy_math::{DMat2, DVec2, IVec2, UVec2, Vec2, dvec2};

use super::{
    coordinates::{Coordinates, LocalFrame, Projector},
    error::{ElevationError, REPROJECT},
    prj,
    raster::{GeoTransform, Raster},
    voids,
    window::{Window, box_round},
};
use crate::height_grid::HeightGrid;

/// A window is cut with this many nodes to spare, for the curves through them.
const MARGIN: i32 = 3;

/// No sample is wider than this, or narrower, in metres.
const CELLS: std::ops::RangeInclusive<f64> = 0.001..=100_000.0;

/// Every height lies between these, in metres, feet or grey levels. Anything else is a void.
const LOWEST: f32 = -9_999.0;
const HIGHEST: f32 = 100_000.0;

/// With no unit named, cells smaller than this are degrees: no survey of a battlefield is to the centimetre.
const LARGEST_DEGREES: f64 = 0.01;

/// The share of a map that may be voids, unless its scenario says otherwise.
const MOST_VOIDS: f32 = 0.5;

/// A projection's metres differ from the ground's by up to this share, where it is meant to be used.
const DISTORTION: f64 = 0.01;

/// What is up on a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    TrueNorth,
    /// The way that the file's columns run.
    GridNorth,
}

/// What a scenario says of a file. It overrules the file.
#[derive(Clone, Debug, Default)]
pub struct ElevationOptions {
    /// Its coordinate system, or only its unit.
    pub crs: Option<String>,
    /// Metres between samples.
    pub cell_size: Option<f32>,
    /// Metres in a unit of its heights.
    pub height_unit: Option<f64>,
    /// Metres of real ground in a metre of the map.
    pub shrink: Option<f32>,
    /// If none, true north where the file has the ground for it.
    pub north: Option<Orientation>,
    pub most_voids: Option<f32>,
}

/// A file with all that is needed to measure it.
pub struct MeasuredRaster<'a> {
    raster: &'a Raster,
    options: ElevationOptions,
    geo_transform: GeoTransform,
    pub coordinates: Coordinates,
    projector: Option<Projector>,
    /// Metres on the map for each unit of the file's heights.
    pub height_scale: f32,
    /// The metres in its unit of height, if that is finer than a foot.
    fine_unit: f32,
    shrink: f64,
}

impl<'a> MeasuredRaster<'a> {
    /// A picture that says nothing of its size is stretched to cover a map of this one.
    pub fn new(
        raster: &'a Raster,
        options: ElevationOptions,
        size: Vec2,
    ) -> Result<Self, ElevationError> {
        let (counts, shrink) = (raster.counts, options.shrink.map_or(1.0, f64::from));
        let given = prj::read(options.crs.as_deref().unwrap_or_default());
        if let Some(Err(why)) = &given.coordinates {
            return Err(ElevationError::new(format!(
                "the `crs` that is given for it {why}. Give a code such as \"EPSG:32619\", or Metres, Feet or Degrees"
            )));
        }
        let (geo_transform, coordinates) = match (options.cell_size, raster.metadata.geo_transform)
        {
            (None, Some(geo_transform)) => {
                let named = given.coordinates.or(raster.metadata.coordinates.clone());
                (geo_transform, coordinates(named, geo_transform, counts)?)
            }
            (cell, _) => {
                let stretched = (size.as_dvec2() * shrink / counts.as_dvec2()).max_element();
                let cell = cell.map_or(stretched, f64::from);
                let first = dvec2(0.5, f64::from(counts.y) - 0.5) * cell;
                (GeoTransform { first, step: dvec2(cell, -cell) }, Coordinates::Length(1.0))
            }
        };
        let named = given.system_unit.or(raster.metadata.height_unit());
        let height_unit = match (options.height_unit.map(Ok).or(named), coordinates.unit()) {
            (Some(Ok(metres)), _) if CELLS.contains(&metres) => metres,
            (Some(unit), _) => {
                let what = unit.map_or_else(|it| it, |it| format!("units of {it} m"));
                return Err(unclear_heights(&format!(
                    "it gives its heights in {what}, which cannot be used"
                )));
            }
            (None, None | Some(1.0)) => 1.0,
            (None, _) => {
                return Err(unclear_heights(
                    "its coordinates are not metres, and it does not say what its heights are",
                ));
            }
        };
        let height_scale = (height_unit / shrink) as f32;
        let fine_unit = if height_unit < 0.3 { height_unit as f32 } else { 1.0 };
        let projector = coordinates.projector().map_err(unclear_system)?;
        let frame = Self {
            raster,
            options,
            geo_transform,
            coordinates,
            projector,
            height_scale,
            fine_unit,
            shrink,
        };
        let cell = (frame.metres_per_unit(frame.centre()) * geo_transform.step * shrink).abs();
        match CELLS.contains(&cell.x) && CELLS.contains(&cell.y) && frame.centre().is_finite() {
            true => Ok(frame),
            false if cell.is_nan() => {
                Err(unclear_system("does not reach where its samples lie".into()))
            }
            false => Err(ElevationError::new(format!(
                "its samples would be {:.3} by {:.3} m apart. Set `cell_size` to the right number of metres",
                cell.x, cell.y
            ))),
        }
    }

    /// In the file's own unit. `None` for a void.
    pub fn sample(&self, column: u32, row: u32) -> Option<f32> {
        self.raster
            .at(column, row)
            .filter(|it| it * self.fine_unit > LOWEST && it * self.fine_unit < HIGHEST)
    }

    pub fn is_picture(&self) -> bool {
        self.raster.metadata.geo_transform.is_none()
    }

    pub fn corners(&self) -> (DVec2, DVec2) {
        self.geo_transform.corners(self.raster.counts)
    }

    pub fn centre(&self) -> DVec2 {
        let (low, high) = self.corners();
        low.midpoint(high)
    }

    fn frame_at(&self, point: DVec2) -> LocalFrame {
        let frame = match (&self.projector, self.coordinates.unit()) {
            (Some(projector), Some(unit)) => projector.frame_at(point, unit),
            (None, Some(unit)) => LocalFrame::square(DVec2::splat(unit)),
            (_, None) => LocalFrame::of_degrees(point),
        };
        LocalFrame { metres: frame.metres / self.shrink, ..frame }
    }

    /// The metres on the map for one unit along each of the file's axes, about a point.
    pub fn metres_per_unit(&self, point: DVec2) -> DVec2 {
        self.frame_at(point).metres
    }

    /// To the decimals that matter.
    fn rounded(&self, point: DVec2) -> DVec2 {
        let decimals = if self.coordinates.unit().is_some_and(|it| it <= 1.0) { 10.0 } else { 1e5 };
        (point * decimals).round() / decimals
    }

    /// A point in the file's coordinates.
    pub fn format_point(&self, point: DVec2) -> String {
        let DVec2 { x, y } = self.rounded(point);
        format!("({x}, {y})")
    }

    /// The file's own coordinates for a point that is in those, or is a longitude and a latitude in either order.
    pub fn locate(&self, point: DVec2) -> DVec2 {
        let (low, high) = self.corners();
        let covers = |it: &DVec2| it.cmpge(low).all() && it.cmple(high).all();
        let of_degrees = |it: DVec2| match &self.projector {
            _ if it.abs().cmpgt(dvec2(360.0, 90.0)).any() => None,
            Some(projector) => Some(self.rounded(projector.project(it))),
            // Some files count longitude on from 180 to 360.
            None if self.coordinates == Coordinates::Degrees && it.x < low.x => {
                Some(it + DVec2::X * 360.0)
            }
            None => Some(it).filter(|_| self.coordinates == Coordinates::Degrees),
        };
        let readings = [of_degrees(point), Some(point), of_degrees(dvec2(point.y, point.x))];
        readings.into_iter().flatten().find(covers).unwrap_or(point)
    }

    fn holds(&self, centre: DVec2, size: Vec2) -> bool {
        // Less a little, so that a centre that was rounded still fits, and so does a map of the whole file.
        let spare = if self.projector.is_some() { 1.0 - DISTORTION } else { 1.0 };
        let half = (size.as_dvec2() / 2.0 * spare - 1.0) / self.metres_per_unit(centre).abs();
        let (low, high) = self.corners();
        (centre - half).cmpge(low).all() && (centre + half).cmple(high).all()
    }

    /// From a map's axes to the file's.
    pub fn turn(&self, centre: DVec2, size: Vec2) -> DMat2 {
        let turn = self.frame_at(centre).turn;
        match self.options.north {
            Some(Orientation::TrueNorth) => turn,
            None if self.holds(centre, box_round(size, turn.as_mat2())) => turn,
            _ => DMat2::IDENTITY,
        }
    }

    /// The degrees from the top of a map to true north, clockwise.
    pub fn north_on(&self, centre: DVec2, size: Vec2) -> f32 {
        let north = self.turn(centre, size).inverse() * self.frame_at(centre).turn.y_axis;
        north.as_vec2().angle_to(Vec2::Y).to_degrees()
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
            _ if matches!(self.coordinates, Coordinates::Length(_))
                && centre.abs().max_element() <= 180.0 =>
            {
                "Move `centre`. To give it as longitude and latitude, set `crs` to the file's coordinate system"
            }
            _ if self.projector.is_some() && centre.abs().max_element() <= 180.0 => {
                "Move `centre`, or give it in the file's own coordinates"
            }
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

    /// The ground under a map, whose centre is in the file's own coordinates.
    pub fn window(&self, centre: DVec2, size: Vec2) -> Result<Window, ElevationError> {
        let turn = self.turn(centre, size).as_mat2();
        if !self.holds(centre, box_round(size, turn)) {
            return Err(self.outside(centre, size));
        }
        let samples = self.samples(centre, box_round(size, turn));
        let mut window = Window { samples, voids: 0.0, size, turn };
        window.voids = window.share_of_voids();
        let place = self.format_point(centre);
        if window.voids == 1.0 {
            return Err(ElevationError::new(format!(
                "it has no heights about {place}, only voids. Move `centre`"
            )));
        }
        if window.voids > self.options.most_voids.unwrap_or(MOST_VOIDS) {
            let share = (100.0 * window.voids).ceil();
            return Err(ElevationError::new(format!(
                "{share}% of the map about {place} is voids, which have no heights. Move `centre`, or to \
                 have that ground made up from what is round it, set `most_voids` to {}",
                share / 100.0
            )));
        }
        voids::fill(&mut window.samples);
        Ok(window)
    }

    /// Where they are finer than the map needs, each node is the mean of several.
    fn samples(&self, centre: DVec2, size: Vec2) -> HeightGrid {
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
                if let Some(height) = self.sample(stored.x, stored.y) {
                    (sum, count) = (sum + f64::from(height), count + 1);
                }
            }
            (sum / f64::from(count)) as f32 * self.height_scale
        };
        let origin = (origin + cell * low.as_dvec2()).as_vec2();
        HeightGrid::from_fn(origin, cell.as_vec2(), (high - low + 1).as_uvec2(), mean)
    }
}

fn coordinates(
    named: Option<Result<Coordinates, String>>,
    geo_transform: GeoTransform,
    counts: UVec2,
) -> Result<Coordinates, ElevationError> {
    let is_on_the_globe = geo_transform.is_on_the_globe(counts);
    match named {
        None if is_on_the_globe && geo_transform.step.abs().max_element() < LARGEST_DEGREES => {
            Ok(Coordinates::Degrees)
        }
        None => Ok(Coordinates::Length(1.0)),
        Some(Ok(Coordinates::Degrees)) if !is_on_the_globe => Err(ElevationError::new(
            "it says that its coordinates are degrees, but they run off the globe. Set `crs` or `cell_size`",
        )),
        Some(named) => named.map_err(unclear_system),
    }
}

fn unclear_system(why: String) -> ElevationError {
    ElevationError::new(format!(
        "its coordinate system {why}. Set `crs` to its code, such as \"EPSG:32619\", or to Metres or Feet \
         if those are true lengths on the ground"
    ))
    .with_fix(REPROJECT)
}

fn unclear_heights(cause: &str) -> ElevationError {
    ElevationError::new(format!("{cause}. Set `height_unit` to Metres or Feet"))
}
