//! What stands still: tufts, bare earth, rocks, the buildings, and the forest round the map.

use bevy::prelude::*;

use super::{
    atlas::{BUILDING_CELL, Sprite},
    canvas::{Canvas, UPRIGHT, shade},
    noise::{any_way, scatter},
};
use crate::{
    scenario::{BUILDING_SIZE, Side},
    sim::{Battle, Obstacle, ObstacleKind, Site, Terrain},
    view::palette::rgb,
};

const EARTH: Srgba = rgb(0x927B52);
const SOIL: Srgba = rgb(0x5E4A2E);
const ROCK_LIT: Srgba = rgb(0xB7B5AA);
const ROCK_SHADED: Srgba = rgb(0x55575A);
const ROCK_EDGE: Srgba = rgb(0x2C2E2B);
const MOSS: Srgba = rgb(0x6C8747);

/// Towards the sun, which is in the north-west.
const SUN: Vec2 = vec2(-0.6, 0.8);

const SQUARE_METRES_PER_TUFT: f32 = 22.0;
const MOST_TUFTS: f32 = 8_000.0;
const MOST_TREES_IN_A_ROW: f32 = 1_200.0;

pub fn paint(battle: &Battle) -> Canvas {
    let (terrain, seed) = (battle.terrain(), battle.seed());
    let mut canvas = Canvas::default();
    tufts(&mut canvas, terrain, seed);
    for (site, index) in battle.sites().iter().zip(0..) {
        canvas.sprite(
            Sprite::Patch,
            site.position,
            3.0 * Site::RADIUS,
            any_way(seed, [index, 0]),
            SOIL.with_alpha(0.9),
        );
    }
    for side in Side::BOTH {
        let base = terrain.base(side);
        canvas.sprite(
            Sprite::Patch,
            base.building,
            2.1 * BUILDING_SIZE,
            UPRIGHT,
            EARTH.with_alpha(0.6),
        );
        canvas.sprite(Sprite::Patch, base.yard, 3.0 * base.radius, UPRIGHT, EARTH.with_alpha(0.85));
    }
    for (obstacle, index) in terrain.obstacles().iter().zip(0..) {
        match obstacle.kind {
            ObstacleKind::Rock => rock(&mut canvas, obstacle, seed.wrapping_add(index)),
            ObstacleKind::Building(side) => {
                // The camp is mirrored and not turned, to keep its shadows on the right side.
                let base = terrain.base(side);
                let half = vec2((base.yard - base.building).x.signum(), 1.0)
                    * BUILDING_SIZE
                    * BUILDING_CELL
                    / 2.0;
                let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
                let corners = corners.map(|corner| base.building + corner * half);
                canvas.stretch(Sprite::Building(side).area(), corners, LinearRgba::WHITE);
            }
        }
    }
    forest(&mut canvas, terrain.size(), seed);
    canvas
}

fn tufts(canvas: &mut Canvas, terrain: &Terrain, seed: u64) {
    let count = (terrain.size().element_product() / SQUARE_METRES_PER_TUFT).min(MOST_TUFTS);
    for index in 0..count as i32 {
        let throw = |which| scatter(seed, [index, which]);
        let sprite = match throw(1) {
            ..0.74 => Sprite::Tuft,
            ..0.92 => Sprite::Daisies,
            _ => Sprite::Pebbles,
        };
        let position = vec2(throw(2), throw(3)) * terrain.size();
        canvas.sprite(
            sprite,
            position,
            0.9 + 0.7 * throw(4),
            UPRIGHT,
            Srgba::WHITE.with_alpha(0.6),
        );
    }
}

/// A boulder as rings of facets, each lit by the way it faces.
fn rock(canvas: &mut Canvas, rock: &Obstacle, seed: u64) {
    let ring = |scale: f32, shift: Vec2, roughness: f32| -> Vec<Vec2> {
        let corners = rock.outline.iter().zip(0..);
        let scaled = |(corner, index): (&Vec2, i32)| {
            let scale = scale + roughness * (scatter(seed, [index, (scale * 100.0) as i32]) - 0.5);
            rock.centre.lerp(*corner, scale) + shift * rock.radius
        };
        corners.map(scaled).collect()
    };
    canvas.sprite(
        Sprite::Patch,
        rock.centre,
        3.0 * rock.radius,
        any_way(seed, [0, 0]),
        EARTH.with_alpha(0.45),
    );
    canvas.fill(ring(1.04, -0.22 * SUN, 0.0), shade(0.2));
    canvas.fill(ring(1.02, -0.12 * SUN, 0.0), shade(0.3));
    canvas.fill(ring(1.0 + 0.16 / rock.radius, Vec2::ZERO, 0.0), ROCK_EDGE);

    let rings =
        [ring(1.0, Vec2::ZERO, 0.0), ring(0.7, 0.05 * SUN, 0.16), ring(0.34, 0.1 * SUN, 0.16)];
    let lit = |light: f32| ROCK_SHADED.mix(&ROCK_LIT, light.clamp(0.0, 1.0));
    for (level, pair) in rings.windows(2).enumerate() {
        let (outer, inner) = (&pair[0], &pair[1]);
        for a in 0..outer.len() {
            let b = (a + 1) % outer.len();
            let outwards = (outer[a] - outer[b]).perp().normalize_or_zero();
            let light =
                0.42 + 0.16 * level as f32 + outwards.dot(SUN) * (0.4 - 0.16 * level as f32);
            let grain = 0.07 * scatter(seed, [a as i32, level as i32]);
            canvas.fill([outer[a], outer[b], inner[b]], lit(light + grain));
            canvas.fill([outer[a], inner[b], inner[a]], lit(light - grain));
        }
    }
    let top = &rings[2];
    let summit = top.iter().sum::<Vec2>() / top.len() as f32;
    canvas.fill([summit].into_iter().chain(top.iter().copied()).chain([top[0]]), lit(0.72));
    for index in 1..3 {
        let position = rock.centre + any_way(seed, [index, 7]) * 0.35 * rock.radius;
        canvas.sprite(
            Sprite::Patch,
            position,
            0.5 * rock.radius,
            any_way(seed, [index, 8]),
            MOSS.with_alpha(0.55),
        );
    }
}

/// Rows of trees just outside the map, which show where it ends.
fn forest(canvas: &mut Canvas, size: Vec2, seed: u64) {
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
                canvas.sprite(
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
