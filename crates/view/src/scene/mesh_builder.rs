//! Collects sprites and flat shapes into one mesh. Later ones are drawn over earlier ones.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use warhive_terrain::Area;

use super::atlas::Sprite;

pub const UPRIGHT: Vec2 = Vec2::X;

#[derive(Default)]
pub struct MeshBuilder {
    positions: Vec<[f32; 3]>,
    texels: Vec<[f32; 2]>,
    colours: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl MeshBuilder {
    /// A convex polygon, from each corner's position, place on the texture and colour.
    pub fn fan(&mut self, corners: impl IntoIterator<Item = (Vec2, Vec2, LinearRgba)>) {
        let first = self.positions.len() as u32;
        for (position, texel, colour) in corners {
            self.positions.push([position.x, position.y, 0.0]);
            self.texels.push(texel.to_array());
            self.colours.push([colour.red, colour.green, colour.blue, colour.alpha]);
        }
        for corner in first + 2..self.positions.len() as u32 {
            self.indices.extend([first, corner - 1, corner]);
        }
    }

    /// A square sprite whose right-hand side points along `facing`.
    pub fn sprite(
        &mut self,
        sprite: Sprite,
        centre: Vec2,
        size: f32,
        facing: Vec2,
        colour: impl Into<LinearRgba>,
    ) {
        let (right, up) = (facing * size / 2.0, facing.perp() * size / 2.0);
        let corners =
            [centre - right - up, centre + right - up, centre + right + up, centre - right + up];
        self.stretch(sprite.area(), corners, colour.into());
    }

    /// Part of the sheet over any four corners, anticlockwise from the bottom left.
    pub fn stretch(&mut self, area: Rect, corners: [Vec2; 4], colour: LinearRgba) {
        let texels = [area.min.with_y(area.max.y), area.max, area.max.with_y(area.min.y), area.min];
        self.fan((0..4).map(|corner| (corners[corner], texels[corner], colour)));
    }

    /// A convex polygon of one colour.
    pub fn fill(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: impl Into<LinearRgba>) {
        let (texel, colour) = (Sprite::Solid.area().center(), colour.into());
        self.fan(corners.into_iter().map(|corner| (corner, texel, colour)));
    }

    pub fn area(&mut self, area: &Area, shift: Vec2, colour: impl Into<LinearRgba>) {
        let colour = colour.into();
        area.triangles()
            .into_iter()
            .for_each(|corners| self.fill(corners.map(|it| it + shift), colour));
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: impl Into<LinearRgba>) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.fill([from - side, to - side, to + side, from + side], colour);
    }

    pub fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.texels)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}

/// Black at this opacity.
pub const fn shade(alpha: f32) -> LinearRgba {
    LinearRgba::new(0.0, 0.0, 0.0, alpha)
}

/// Towards the sun, which is in the north-west.
pub const SUN: Vec2 = vec2(-0.6, 0.8);
