//! A whole elevation file at a glance, for choosing a map's window on it.

use bevy::math::{DVec2, Rect, UVec2, Vec2};
use warhive_scenario::ElevationSettings;
use warhive_terrain::{ElevationFile, MeasuredRaster};

/// In pixels, along the longer side.
const PICTURE: f32 = 260.0;

pub struct Overview {
    file: ElevationFile,
    settings: ElevationSettings,
    size: Vec2,
    pub counts: UVec2,
    /// Shaded heights, by rows from the north-west. A void is black.
    pub greys: Vec<u8>,
}

impl Overview {
    pub fn of(settings: &ElevationSettings, size: Vec2) -> Option<Self> {
        let file = ElevationFile::read(settings.file.as_ref()).ok()?;
        let frame = MeasuredRaster::new(&file.raster, settings.options(), size).ok()?;
        let (raster, extent) = (&file.raster, frame.extent());
        let counts = (extent * PICTURE / extent.max_element()).max(Vec2::ONE).as_uvec2();
        let runs = raster
            .metadata
            .geo_transform
            .filter(|_| settings.cell_size.is_none())
            .map_or(DVec2::new(1.0, -1.0), |it| it.step);
        let height = |x: u32, y: u32| {
            let share = (UVec2::new(x, y).as_vec2() + 0.5) / counts.as_vec2();
            let share =
                Vec2::select(bevy::math::bvec2(runs.x > 0.0, runs.y < 0.0), share, 1.0 - share);
            let sample = (share * raster.counts.as_vec2()).as_uvec2().min(raster.counts - 1);
            frame.sample(sample.x, sample.y)
        };
        let pixels = || (0..counts.y).flat_map(|y| (0..counts.x).map(move |x| (x, y)));
        let heights = pixels().filter_map(|(x, y)| height(x, y));
        let (low, high) =
            heights.fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let grey = |(x, y)| {
            let (own, range) = (height(x, y)?, (high - low).max(1.0));
            let lit = (height(x + 1, y + 1).unwrap_or(own) - own) / range;
            Some((90.0 + 130.0 * (own - low) / range + 900.0 * lit).clamp(20.0, 255.0) as u8)
        };
        let greys = pixels().map(|it| grey(it).unwrap_or(0)).collect();
        Some(Self { file, settings: settings.clone(), size, counts, greys })
    }

    fn frame(&self) -> Option<MeasuredRaster<'_>> {
        MeasuredRaster::new(&self.file.raster, self.settings.options(), self.size).ok()
    }

    /// The box round the map about a centre, in shares of the file from its south-west corner.
    pub fn window(&self, centre: Option<DVec2>) -> Option<Rect> {
        let frame = self.frame()?;
        let ((low, high), centre) =
            (frame.corners(), centre.map_or(frame.centre(), |it| frame.locate(it)));
        let turned = frame.turn(centre, self.size).abs() * self.size.as_dvec2();
        let size = turned / frame.metres_per_unit(centre).abs() / (high - low);
        Some(Rect::from_center_size(((centre - low) / (high - low)).as_vec2(), size.as_vec2()))
    }

    /// The `centre` of the window that is nearest to such a point, and lies on the file.
    pub fn centre_near(&self, shares: Vec2) -> Option<String> {
        let frame = self.frame()?;
        let (low, high) = frame.corners();
        let at = |shares: Vec2| low + shares.as_dvec2() * (high - low);
        let half = (1.02 * self.window(Some(at(shares)))?.half_size()).min(Vec2::splat(0.5));
        Some(frame.format_point(at(shares.clamp(half, 1.0 - half))))
    }
}
