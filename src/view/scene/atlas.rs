//! The sprite sheet: `assets/sprites.svg`, drawn to a texture at start-up.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use resvg::{tiny_skia, usvg};

use crate::scenario::{Look, Side};

const SHEET: &str = include_str!("../../../assets/sprites.svg");

/// Cells along each side of the sheet.
const CELLS: f32 = 8.0;

/// The texture's side at each level of detail. Below the last, cells would run together.
const SIZES: [u32; 5] = [2048, 1024, 512, 256, 128];

/// The ground that a figure's cell covers, in metres, for a body of [`FIGURE_RADIUS`].
pub const FIGURE_CELL: f32 = 4.0;
pub const FIGURE_RADIUS: f32 = 0.6;

/// A building's cell over its footprint.
pub const BUILDING_CELL: f32 = 512.0 / 416.0;

#[derive(Clone, Copy)]
pub enum Sprite {
    Clothes(Look),
    Gear(Look),
    Weapon(Look),
    FallenClothes,
    FallenGear,
    Banner(Side),
    Glow,
    Solid,
    Ring,
    Swing,
    Spark,
    Stain,
    Load,
    Crown,
    Tuft,
    Daisies,
    Pebbles,
    Bush,
    Tree,
    Blooms,
    Flame,
    Patch,
    Building(Side),
}

impl Sprite {
    /// Where it is on the sheet, from 0 to 1, with y downwards.
    pub fn area(self) -> Rect {
        let (column, row, span): (u8, u8, u8) = match self {
            Self::Clothes(look) => (look as u8, 0, 1),
            Self::Gear(look) => (4 + look as u8, 0, 1),
            Self::Weapon(look) => (look as u8, 1, 1),
            Self::FallenClothes => (4, 1, 1),
            Self::FallenGear => (5, 1, 1),
            Self::Banner(side) => (6 + side as u8, 1, 1),
            Self::Glow => (0, 2, 1),
            Self::Solid => (1, 2, 1),
            Self::Ring => (2, 2, 1),
            Self::Swing => (3, 2, 1),
            Self::Spark => (4, 2, 1),
            Self::Stain => (5, 2, 1),
            Self::Load => (6, 2, 1),
            Self::Crown => (7, 2, 1),
            Self::Tuft => (0, 3, 1),
            Self::Daisies => (1, 3, 1),
            Self::Pebbles => (2, 3, 1),
            Self::Bush => (3, 3, 1),
            Self::Tree => (4, 3, 1),
            Self::Blooms => (5, 3, 1),
            Self::Flame => (6, 3, 1),
            Self::Patch => (7, 3, 1),
            Self::Building(side) => (4 * side as u8, 4, 4),
        };
        let corner = vec2(column.into(), row.into());
        Rect::from_corners(corner / CELLS, (corner + f32::from(span)) / CELLS)
    }
}

pub fn texture() -> Image {
    let sheet =
        usvg::Tree::from_str(SHEET, &default(), &default()).expect("the embedded sheet is valid");
    let levels = SIZES.map(|size| {
        let mut pixmap = tiny_skia::Pixmap::new(size, size).expect("the size is not zero");
        let scale = size as f32 / sheet.size().width();
        resvg::render(&sheet, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        straight_alpha(&pixmap)
    });
    with_mipmaps(SIZES[0], &levels, ImageSamplerDescriptor::linear())
}

/// Clear pixels borrow a neighbour's colour, or filtering would give each sprite a dark fringe.
fn straight_alpha(pixmap: &tiny_skia::Pixmap) -> Vec<u8> {
    let (pixels, width) = (pixmap.pixels(), pixmap.width() as usize);
    let convert = |(index, pixel): (usize, &tiny_skia::PremultipliedColorU8)| {
        let around =
            [index, index.wrapping_sub(1), index + 1, index.wrapping_sub(width), index + width];
        let source = around
            .into_iter()
            .filter_map(|index| pixels.get(index))
            .find(|pixel| pixel.alpha() > 0);
        source.map_or([0; 4], |source| {
            let colour = source.demultiply();
            [colour.red(), colour.green(), colour.blue(), pixel.alpha()]
        })
    };
    pixels.iter().enumerate().flat_map(convert).collect()
}

/// A square texture from its levels of detail, largest first, as sRGB bytes.
pub fn with_mipmaps(size: u32, levels: &[Vec<u8>], sampler: ImageSamplerDescriptor) -> Image {
    let extent = Extent3d { width: size, height: size, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut image =
        Image::new_uninit(extent, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(levels.concat());
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}
