//! What stands still: tufts, bare earth, the terrain, the buildings, and the forest round the map.

use bevy::prelude::*;
use warhive_scenario::{BUILDING_SIZE, Side};
use warhive_sim::{Battle, Site};

use super::{
    atlas::{BUILDING_CELL, Sprite},
    mesh_builder::{MeshBuilder, UPRIGHT},
    noise::{random_direction, scatter},
    rocks, terrain,
};
use crate::palette::{EARTH, rgb};

const SOIL: Srgba = rgb(0x5E4A2E);

const SQUARE_METRES_PER_TUFT: f32 = 22.0;
const MOST_TUFTS: f32 = 8_000.0;
const MOST_TREES_IN_A_ROW: f32 = 400.0;

pub fn paint(battle: &Battle) -> MeshBuilder {
    let (terrain, seed) = (battle.terrain(), battle.seed());
    let mut builder = MeshBuilder::default();
    terrain::paint_ground(&mut builder, &terrain.land);
    for (site, index) in battle.sites().iter().zip(0..) {
        builder.sprite(
            Sprite::Patch,
            site.position,
            3.0 * Site::RADIUS,
            random_direction(seed, [index, 0]),
            SOIL.with_alpha(0.9),
        );
    }
    for side in Side::BOTH {
        let base = terrain.base(side);
        builder.sprite(
            Sprite::Patch,
            base.building(),
            2.1 * BUILDING_SIZE,
            UPRIGHT,
            EARTH.with_alpha(0.6),
        );
        // A great yard is fainter, or it would outweigh the armies.
        let earth = EARTH.with_alpha((40.0 / base.radius).clamp(0.3, 0.85));
        builder.sprite(Sprite::Patch, base.yard, 3.0 * base.radius, UPRIGHT, earth);
    }
    rocks::paint(&mut builder, &terrain.land, seed);
    for side in Side::BOTH {
        // One that faces west is mirrored and not turned, to keep its shadows on the right side.
        let base = terrain.base(side);
        let across = if base.forward.x < 0.0 { Vec2::Y } else { base.forward.perp() };
        let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
        let half = BUILDING_SIZE * BUILDING_CELL / 2.0;
        let corners =
            corners.map(|it| base.building() + (base.forward * it.x + across * it.y) * half);
        builder.stretch(Sprite::Building(side).area(), corners, LinearRgba::WHITE);
    }
    terrain::paint_trees(&mut builder, &terrain.land);
    forest(&mut builder, terrain.size(), seed);
    builder
}

pub fn tufts(battle: &Battle) -> MeshBuilder {
    let (terrain, seed, mut builder) = (battle.terrain(), battle.seed(), MeshBuilder::default());
    let count = (terrain.size().element_product() / SQUARE_METRES_PER_TUFT).min(MOST_TUFTS);
    for index in 0..count as i32 {
        let throw = |which| scatter(seed, [index, which]);
        let sprite = match throw(1) {
            ..0.74 => Sprite::Tuft,
            ..0.92 => Sprite::Daisies,
            _ => Sprite::Pebbles,
        };
        let position = vec2(throw(2), throw(3)) * terrain.size();
        builder.sprite(
            sprite,
            position,
            0.9 + 0.7 * throw(4),
            UPRIGHT,
            Srgba::WHITE.with_alpha(0.6),
        );
    }
    builder
}

/// Rows of trees just outside the map, which show where it ends.
fn forest(builder: &mut MeshBuilder, size: Vec2, seed: u64) {
    let spacing = (2.0 * size.element_sum() / MOST_TREES_IN_A_ROW).max(4.6);
    for row in (0..4).rev() {
        let (sprite, scale) = if row == 0 { (Sprite::Bush, 0.8) } else { (Sprite::Tree, 1.7) };
        let border =
            Rect::from_corners(Vec2::ZERO, size).inflate(spacing * (0.35 + 0.85 * row as f32));
        let corners = [
            border.min,
            border.min.with_x(border.max.x),
            border.max,
            border.max.with_x(border.min.x),
        ];
        for (edge, &from) in corners.iter().enumerate() {
            let to = corners[(edge + 1) % 4];
            let count = (from.distance(to) / spacing) as i32;
            for index in 0..count {
                let throw = |which| scatter(seed, [index, 100 * row + 10 * edge as i32 + which]);
                let position = from.lerp(to, index as f32 / count as f32)
                    + (vec2(throw(0), throw(1)) - 0.5) * 0.6 * spacing;
                let light = (1.0 - 0.13 * row as f32) * (0.85 + 0.15 * throw(2));
                let tint = Srgba::rgb(light * (0.9 + 0.1 * throw(3)), light, light * 0.95);
                builder.sprite(
                    sprite,
                    position,
                    spacing * scale * (0.75 + 0.5 * throw(4)),
                    UPRIGHT,
                    tint,
                );
            }
        }
    }
}
