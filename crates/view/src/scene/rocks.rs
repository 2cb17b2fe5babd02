//! Rocks and walls.

use bevy::prelude::*;
use warhive_terrain::{Area, Ground, Land, centre_of};

use super::{
    atlas::Sprite,
    mesh_builder::{MeshBuilder, SUN, shade},
    noise::{random_direction, scatter},
};
use crate::palette::{EARTH, rgb};

const ROCK_LIT: Srgba = rgb(0xB7B5AA);
const ROCK_SHADED: Srgba = rgb(0x55575A);
const ROCK_EDGE: Srgba = rgb(0x2C2E2B);
const MOSS: Srgba = rgb(0x6C8747);
const MASONRY: Srgba = rgb(0xB9B2A0);

/// Metres between the joints of a wall.
const JOINT_SPACING: f32 = 1.3;

/// The most along one face.
const MOST_JOINTS: f32 = 300.0;

fn lit(light: f32) -> Srgba {
    ROCK_SHADED.mix(&ROCK_LIT, light.clamp(0.0, 1.0))
}

pub fn paint(builder: &mut MeshBuilder, land: &Land, seed: u64) {
    let rocks = land.features.iter().filter(|feature| feature.ground == Ground::Rock);
    for (rock, index) in rocks.zip(0..) {
        let outline: Vec<_> = rock.area.edges().map(|(corner, _)| corner).collect();
        let centre = centre_of(outline.iter().copied()).unwrap_or_default();
        // Facets run to a summit, which needs the whole outline to be in view from there.
        match rock.area.edges().all(|(a, b)| (b - a).perp_dot(centre - a) > 0.0) {
            true => boulder(builder, &outline, centre, seed.wrapping_add(index)),
            false => crag(builder, &rock.area),
        }
    }
    walls(builder, &land.area_of(&[Ground::Wall]));
}

fn crag(builder: &mut MeshBuilder, crag: &Area) {
    builder.area(crag, -1.2 * SUN, shade(0.35));
    builder.area(&crag.grown(0.16), Vec2::ZERO, ROCK_EDGE);
    for level in 0..5 {
        let ledge = crag.grown(-1.1 * level as f32);
        builder.area(&ledge, Vec2::ZERO, lit(0.25 + 0.12 * level as f32));
        for (a, b) in ledge.grown(-0.25).edges() {
            let light = (a - b).perp().normalize_or_zero().dot(SUN);
            builder.line(a, b, 0.5, lit(0.25 + 0.12 * level as f32 + 0.3 * light));
        }
    }
}

fn walls(builder: &mut MeshBuilder, walls: &Area) {
    for reach in [0.5, 1.0] {
        builder.area(walls, -reach * SUN, shade(0.28));
    }
    builder.area(&walls.grown(0.14), Vec2::ZERO, ROCK_EDGE);
    builder.area(walls, Vec2::ZERO, MASONRY);
    builder.area(&walls.grown(-0.45), Vec2::ZERO, lit(0.55));
    for (a, b) in walls.edges() {
        let joints = (a.distance(b) / JOINT_SPACING).min(MOST_JOINTS) as u32;
        for joint in (1..joints).map(|joint| a.lerp(b, joint as f32 / joints as f32)) {
            builder.line(joint, joint + (b - a).normalize().perp() * 0.45, 0.22, lit(0.1));
        }
    }
}

/// A boulder as rings of facets, each lit by the way it faces.
fn boulder(builder: &mut MeshBuilder, outline: &[Vec2], centre: Vec2, seed: u64) {
    let radius = outline.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
    let ring = |scale: f32, shift: Vec2, roughness: f32| -> Vec<Vec2> {
        let corners = outline.iter().zip(0..);
        let scaled = |(corner, index): (&Vec2, i32)| {
            let scale = scale + roughness * (scatter(seed, [index, (scale * 100.0) as i32]) - 0.5);
            centre.lerp(*corner, scale) + shift * radius
        };
        corners.map(scaled).collect()
    };
    builder.sprite(
        Sprite::Patch,
        centre,
        3.0 * radius,
        random_direction(seed, [0, 0]),
        EARTH.with_alpha(0.45),
    );
    let mut fill_round = |ring: Vec<Vec2>, colour: LinearRgba| {
        let middle = centre_of(ring.iter().copied());
        builder.fill(middle.into_iter().chain(ring.iter().copied()).chain([ring[0]]), colour);
    };
    fill_round(ring(1.04, -0.22 * SUN, 0.0), shade(0.2));
    fill_round(ring(1.02, -0.12 * SUN, 0.0), shade(0.3));
    fill_round(ring(1.0 + 0.16 / radius, Vec2::ZERO, 0.0), ROCK_EDGE.into());

    let rings =
        [ring(1.0, Vec2::ZERO, 0.0), ring(0.7, 0.05 * SUN, 0.16), ring(0.34, 0.1 * SUN, 0.16)];
    for (level, pair) in rings.windows(2).enumerate() {
        let (outer, inner) = (&pair[0], &pair[1]);
        for a in 0..outer.len() {
            let b = (a + 1) % outer.len();
            let outwards = (outer[a] - outer[b]).perp().normalize_or_zero();
            let light =
                0.42 + 0.16 * level as f32 + outwards.dot(SUN) * (0.4 - 0.16 * level as f32);
            let grain = 0.07 * scatter(seed, [a as i32, level as i32]);
            builder.fill([outer[a], outer[b], inner[b]], lit(light + grain));
            builder.fill([outer[a], inner[b], inner[a]], lit(light - grain));
        }
    }
    let top = &rings[2];
    let summit = top.iter().sum::<Vec2>() / top.len() as f32;
    builder.fill([summit].into_iter().chain(top.iter().copied()).chain([top[0]]), lit(0.72));
    for index in 1..3 {
        let position = centre + random_direction(seed, [index, 7]) * 0.35 * radius;
        builder.sprite(
            Sprite::Patch,
            position,
            0.5 * radius,
            random_direction(seed, [index, 8]),
            MOSS.with_alpha(0.55),
        );
    }
}
