//! An elevation file's samples, and what it says of them.

use std::panic::RefUnwindSafe;

use bevy_math::{DVec2, UVec2};

use super::{
    coordinates::Coordinates,
    units::{self, Length},
};

/// A tile of the USGS's at a third of an arc-second is 10,812 squared.
pub const MOST_SAMPLES: u64 = 120_000_000;
pub const MOST_BYTES: u64 = 1 << 30;

/// Stored values that mark a void, whether or not the file says so.
const USUAL_VOIDS: [f32; 2] = [-9_999.0, -32_768.0];

#[derive(Clone, Copy, Debug)]
pub struct GeoTransform {
    /// The middle of the first sample.
    pub first: DVec2,
    /// To the next column and the next row. Rows mostly run south, so the second is negative.
    pub step: DVec2,
}

/// What a file, or one beside it, says of the samples. An `Err` describes what was not understood.
#[derive(Default)]
pub struct Metadata {
    /// A plain picture has none.
    pub geo_transform: Option<GeoTransform>,
    pub coordinates: Option<Result<Coordinates, String>>,
    /// The unit of height that its coordinate system names, and the one that its samples are marked with.
    pub system_unit: Option<Length>,
    pub band_unit: Option<Length>,
    /// A height is the stored value times the scale, plus the offset.
    pub scale: Option<f32>,
    pub offset: Option<f32>,
    /// The stored value that stands for no height.
    pub void: Option<f32>,
}

impl Metadata {
    /// With what it leaves out taken from another.
    pub fn or(self, other: Self) -> Self {
        Self {
            geo_transform: self.geo_transform.or(other.geo_transform),
            coordinates: self.coordinates.or(other.coordinates),
            system_unit: self.system_unit.or(other.system_unit),
            band_unit: self.band_unit.or(other.band_unit),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            void: self.void.or(other.void),
        }
    }

    pub fn height_unit(&self) -> Option<Length> {
        units::agreed(self.band_unit.clone(), self.system_unit.clone())
    }
}

pub type Samples = Box<dyn Fn(usize) -> f32 + Send + Sync + RefUnwindSafe>;

pub struct Raster {
    pub counts: UVec2,
    pub metadata: Metadata,
    /// The stored value at an index. Each format keeps them as it decoded them, to save a pass over them.
    pub sample: Samples,
}

impl Raster {
    /// `None` for what is marked as a void.
    pub(super) fn at(&self, column: u32, row: u32) -> Option<f32> {
        let stored = (self.sample)(row as usize * self.counts.x as usize + column as usize);
        let Metadata { scale, offset, void, .. } = self.metadata;
        let height = stored * scale.unwrap_or(1.0) + offset.unwrap_or(0.0);
        // A file that names its own void may need the usual ones for heights, once they are scaled.
        let is_void = void.map_or(USUAL_VOIDS.contains(&stored), |it| it == stored);
        (!is_void).then_some(height)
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
}
