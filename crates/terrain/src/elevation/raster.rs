//! An elevation file's samples, and where on the earth they lie.

use std::panic::RefUnwindSafe;

use bevy_math::{DVec2, UVec2};

/// Samples at or below this are voids, whether or not the file says so.
const NO_DATA: f32 = -9_999.0;

/// No height is above this, in metres, feet or grey levels.
const HIGHEST: f32 = 100_000.0;

pub const FOOT: f64 = 0.3048;

/// Cells smaller than this are in degrees, if the file names no unit. It is about a kilometre.
const LARGEST_DEGREES: f64 = 0.01;

/// What a file's coordinates count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    /// Lengths of this many metres.
    Length(f64),
    Degrees,
    /// The metres of web maps, which are true only at the equator.
    WebMercator,
}

#[derive(Clone, Copy, Debug)]
pub struct GeoTransform {
    /// The middle of the first sample.
    pub first: DVec2,
    /// To the next column and the next row. Rows mostly run south, so the second is negative.
    pub step: DVec2,
}

pub type Samples = Box<dyn Fn(usize) -> f32 + Send + Sync + RefUnwindSafe>;

pub struct Raster {
    pub counts: UVec2,
    /// A plain picture has none.
    pub geo_transform: Option<GeoTransform>,
    /// `Err` has the name of a unit that is not understood.
    pub coordinates: Option<Result<Coordinates, String>>,
    /// The metres in one unit of height.
    pub height_unit: Option<Result<f64, String>>,
    /// By its index. Each format keeps its samples as it decoded them, to save a pass over them.
    pub sample: Samples,
}

impl Raster {
    /// `None` for a void.
    pub fn at(&self, column: u32, row: u32) -> Option<f32> {
        let value = (self.sample)(row as usize * self.counts.x as usize + column as usize);
        (value > NO_DATA && value < HIGHEST).then_some(value)
    }
}

impl GeoTransform {
    /// The south-west and north-east corners of the ground that the samples cover.
    pub fn corners(&self, counts: UVec2) -> (DVec2, DVec2) {
        let first = self.first - self.step / 2.0;
        let last = first + self.step * counts.as_dvec2();
        (first.min(last), first.max(last))
    }

    pub fn is_on_the_globe(&self, counts: UVec2) -> bool {
        let (low, high) = self.corners(counts);
        low.abs().max(high.abs()).cmple(DVec2::new(361.0, 91.0)).all()
    }

    pub fn likely_coordinates(&self, counts: UVec2) -> Coordinates {
        match self.step.abs().max_element() < LARGEST_DEGREES && self.is_on_the_globe(counts) {
            true => Coordinates::Degrees,
            false => Coordinates::Length(1.0),
        }
    }
}

/// A tile of the USGS's at a third of an arc-second is 10,812 squared.
pub const MOST_SAMPLES: u64 = 120_000_000;
