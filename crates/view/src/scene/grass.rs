//! The ground: broad patches of colour on a mesh, under a small repeating texture of blades.

use bevy::{
    image::{ImageAddressMode, ImageSamplerDescriptor},
    prelude::*,
};
use warhive_sim::Battle;

use super::{
    atlas::with_mipmaps,
    mesh_builder::MeshBuilder,
    noise::{scatter, smooth},
};
use crate::palette::rgb;

pub const FOREST_FLOOR: Srgba = rgb(0x1B2B1E);
const LUSH: Srgba = rgb(0x55763F);
const DRY: Srgba = rgb(0x83904F);

/// The texture's side.
const TILE_PIXELS: u32 = 256;

/// The ground that it covers.
const TILE_METRES: f32 = 14.0;

/// The grass fades into the forest over this many metres beyond the map's edge.
const VERGE: f32 = 14.0;

/// About the most patches along the map's longer side.
const MOST_PATCHES: f32 = 110.0;

pub fn texture() -> Image {
    let size = TILE_PIXELS;
    let brightness = |index: u32| {
        let pixel = uvec2(index % size, index / size);
        let octave = |period: i32| {
            smooth(period as u64, pixel.as_vec2() / size as f32 * period as f32, period)
        };
        0.76 + 0.06 * octave(8)
            + 0.08 * octave(32)
            + 0.06 * octave(96)
            + 0.04 * scatter(0, pixel.as_ivec2().to_array())
    };
    let halve = |level: &Vec<f32>| {
        let side = level.len().isqrt();
        let average = |index: usize| {
            let corner = index / (side / 2) * 2 * side + index % (side / 2) * 2;
            [0, 1, side, side + 1].map(|offset| level[corner + offset]).iter().sum::<f32>() / 4.0
        };
        (side > 1).then(|| (0..level.len() / 4).map(average).collect())
    };
    let grey =
        |value: f32| [(value * 255.0) as u8, (value * 255.0) as u8, (value * 255.0) as u8, 255];
    let levels = std::iter::successors(Some((0..size * size).map(brightness).collect()), halve);
    let levels: Vec<_> = levels.map(|level| level.into_iter().flat_map(grey).collect()).collect();
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    with_mipmaps(UVec2::splat(size), &levels, sampler)
}

pub fn paint(battle: &Battle) -> MeshBuilder {
    let map = Rect::from_corners(Vec2::ZERO, battle.terrain().size());
    let patch = (map.size().max_element() / MOST_PATCHES).max(3.0);
    let verge = VERGE.max(patch);
    let colour = |point: Vec2| {
        let octave = |metres: f32| smooth(battle.seed(), point / metres + metres, i32::MAX);
        let dryness = 0.55 * octave(47.0) + 0.3 * octave(17.0) + 0.15 * octave(7.0);
        let outside = point.distance(point.clamp(map.min, map.max)) / verge;
        let grass = LUSH.mix(&DRY, (1.7 * dryness - 0.4).clamp(0.0, 1.0));
        // The texture darkens everything a little, and the edge must meet the clear colour.
        grass.mix(&(FOREST_FLOOR * 1.13).with_alpha(1.0), outside.min(1.0).sqrt()).into()
    };

    let mut builder = MeshBuilder::default();
    let counts = ((map.size() + 2.0 * verge) / patch).ceil().as_uvec2();
    for index in 0..counts.element_product() {
        let first = uvec2(index % counts.x, index / counts.x).as_vec2();
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| (first + corner) * patch - verge);
        builder.fan(corners.map(|corner| (corner, corner / TILE_METRES, colour(corner))));
    }
    builder
}
