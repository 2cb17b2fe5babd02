//! The lie of the ground: hill shading as a picture over the grass, contours, and cliffs.

use bevy::{
    asset::RenderAssetUsages, color::ColorToPacked, image::ImageSamplerDescriptor,
    mesh::PrimitiveTopology, prelude::*,
};
use warhive_terrain::{Area, Land, Relief};

use super::{
    atlas::with_mipmaps,
    mesh_builder::{MeshBuilder, SUN},
};
use crate::palette::rgb;

const SUNLIT: Srgba = rgb(0xF2E9A8);
const SHADOW: Srgba = rgb(0x0C1A1C);
const CONTOUR: Srgba = rgb(0x3A2A14);
const CLIFF: Srgba = rgb(0x80786A);
const HACHURE: Srgba = rgb(0x38332C);

/// The picture has a pixel for this many metres.
const METRES_PER_PIXEL: f32 = 1.0;

/// It is at most this many pixels along its longer side.
const MOST_PIXELS: f32 = 1_200.0;

/// A slope that faces the sun at this rise, or faces away, is drawn half as bright or dark as any.
const TELLING_SLOPE: f32 = 0.17;

/// The highest ground is paler by this much.
const HEIGHT_TINT: f32 = 0.1;

/// That is where it is at least this many metres above the lowest.
const FULL_TINT_HEIGHT: f32 = 12.0;

/// Every so many contours is drawn darker.
const INDEX_CONTOUR: f32 = 5.0;

/// The metres between the strokes that run down a cliff.
const HACHURES: f32 = 2.2;

/// Light and shade, to be stretched over the whole map. Its first row is the southern.
pub fn shading(land: &Land) -> Image {
    let Some(Relief { heights, .. }) = land.relief.as_deref() else { return Image::transparent() };
    let counts = (land.size / (land.size.max_element() / MOST_PIXELS).max(METRES_PER_PIXEL))
        .ceil()
        .as_uvec2();
    let (light, (low, high)) =
        (heights.map(|node| -heights.gradient(node).dot(SUN)), heights.range());
    let [sunlit, shaded] = [SUNLIT, SHADOW].map(LinearRgba::from);
    let pixel = |index: u32| {
        let point = (uvec2(index % counts.x, index / counts.x).as_vec2() + 0.5) / counts.as_vec2()
            * land.size;
        let light = light.value(point) / (light.value(point).abs() + TELLING_SLOPE);
        let height = (heights.value(point) - low) / (high - low).max(FULL_TINT_HEIGHT);
        // Blending is linear, in which a little light shows far more than a little shade.
        let (sun, shadow) = (0.3 * light.max(0.0) + HEIGHT_TINT * height, -0.95 * light.min(0.0));
        let colour = sunlit.mix(&shaded, shadow / (sun + shadow).max(1e-3));
        Srgba::from(colour.with_alpha((sun + shadow).min(0.9))).to_u8_array()
    };
    let pixels = (0..counts.element_product()).flat_map(pixel).collect();
    with_mipmaps(counts, &[pixels], ImageSamplerDescriptor::linear())
}

/// Lines of one pixel, at any zoom. `None` if there are none.
pub fn contours(land: &Land) -> Option<Mesh> {
    let relief = land.relief.as_deref()?;
    let (mut positions, mut colours) = (Vec::new(), Vec::new());
    let interval = relief.contour_interval();
    for contour in relief.contours() {
        let is_index = (contour.height / interval).round() % INDEX_CONTOUR == 0.0;
        let ends = contour.lines(land.size).flat_map(|line| line.windows(2).flatten());
        positions.extend(ends.map(|end| end.extend(0.0).to_array()));
        let colour = LinearRgba::from(CONTOUR.with_alpha(if is_index { 0.9 } else { 0.6 }));
        colours.resize(positions.len(), colour.to_f32_array());
    }
    (!positions.is_empty()).then(|| {
        Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
    })
}

/// Bare rock, with strokes that run down it.
pub fn paint_cliffs(builder: &mut MeshBuilder, land: &Land, cliffs: &Area) {
    let Some(relief) = land.relief.as_deref().filter(|_| !cliffs.is_empty()) else { return };
    let cliffs = cliffs.within(&Area::rectangle(Rect::from_corners(Vec2::ZERO, land.size)));
    builder.area(&cliffs, Vec2::ZERO, CLIFF.with_alpha(0.55));
    let (marks, spacing) = super::noise::marks(&cliffs, HACHURES, 70);
    for (point, throw) in marks {
        let half = relief.gradient(point).normalize_or_zero() * spacing * (0.3 + 0.4 * throw);
        builder.line(point - half, point + half, 0.16 * spacing, HACHURE.with_alpha(0.6));
    }
    cliffs.edges().for_each(|(a, b)| builder.line(a, b, 0.2 * spacing, HACHURE.with_alpha(0.7)));
}
