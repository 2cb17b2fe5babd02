//! What changes but does not travel: resource sites, the camp fire, and the flags.

use std::f32::consts::PI;

use bevy::{math::ops, prelude::*};
use warhive_scenario::{Building, Side};
use warhive_sim::{Battle, Site};

use super::{
    atlas::Sprite,
    draw_context::DrawContext,
    mesh_builder::{MeshBuilder, UPRIGHT},
    noise::random_direction,
};
use crate::palette::{colour_flown, rgb};

const STAFF: Srgba = rgb(0x2A1F14);
const TRIM: Srgba = rgb(0xFFF3D6);
const FIRELIGHT: Srgba = rgb(0xFFB347);

/// Clumps of blooms in a full site. They go from the outside in as it is gathered.
const CLUMPS: i32 = 22;

/// A flag's cloth is cut into this many strips, which ripple.
const STRIPS: u8 = 6;

pub fn paint(builder: &mut MeshBuilder, battle: &Battle, context: &DrawContext) {
    battle.sites().iter().zip(0..).for_each(|(site, index)| blooms(builder, site, index));
    for side in Side::BOTH {
        let base = battle.terrain().base(side);
        let forward = base.forward;
        let is_camp = battle.scenario().settings.army(side).building == Building::Camp;
        if is_camp {
            let hearth = base.building() + forward * 2.3;
            let flicker = 1.0
                + 0.1 * ops::sin(11.0 * context.breeze)
                + 0.06 * ops::sin(23.0 * context.breeze);
            builder.sprite(
                Sprite::Glow,
                hearth,
                5.0 * flicker,
                UPRIGHT,
                FIRELIGHT.with_alpha(0.18),
            );
            builder.sprite(Sprite::Flame, hearth, 1.6 * flicker, UPRIGHT, LinearRgba::WHITE);
        }
        let roof = base.building() - forward * if is_camp { 3.85 } else { 1.55 };
        let flag = Flag {
            side,
            colour: colour_flown(battle, side),
            size: 4.6,
            lean: 0.0,
            is_crowned: false,
        };
        flag.paint(builder, roof, context.breeze);
    }
}

fn blooms(builder: &mut MeshBuilder, site: &Site, index: u64) {
    let left = site.amount / site.initial * CLUMPS as f32;
    for clump in (0..left.ceil() as i32).rev() {
        let outwards = ((clump as f32 + 0.3) / CLUMPS as f32).sqrt() * 0.85 * Site::RADIUS;
        let position =
            site.position + Vec2::from_angle(clump as f32 * PI * (3.0 - 5f32.sqrt())) * outwards;
        let size = 2.3 * (left - clump as f32).min(1.0).sqrt();
        builder.sprite(
            Sprite::Blooms,
            position,
            size,
            random_direction(index, [clump, 0]),
            LinearRgba::WHITE,
        );
    }
}

pub struct Flag {
    pub side: Side,
    pub colour: Srgba,
    /// The length of its cloth, in metres.
    pub size: f32,
    /// Radians from upright.
    pub lean: f32,
    pub is_crowned: bool,
}

impl Flag {
    pub fn paint(&self, builder: &mut MeshBuilder, foot: Vec2, breeze: f32) {
        let along = Vec2::from_angle(self.lean);
        let (up, size) = (along.perp(), self.size);
        let hoist = foot + up * 1.3 * size - along * 0.06 * size;
        let middle = |share: f32| {
            hoist + (along * share + up * 0.07 * share * ops::sin(5.0 * (breeze - share))) * size
        };
        let area = Sprite::Banner(self.side).area();
        // A pale border sets the cloth off from a crowd of the same colour.
        let layers = [(1.0, TRIM), (0.72, self.colour)];
        for ((scale, colour), strip) in
            layers.into_iter().flat_map(|layer| (0..STRIPS).map(move |strip| (layer, strip)))
        {
            let [from, to] = [strip, strip + 1].map(|edge| f32::from(edge) / f32::from(STRIPS));
            let part = Rect::new(
                area.min.x.lerp(area.max.x, from),
                area.min.y,
                area.min.x.lerp(area.max.x, to),
                area.max.y,
            );
            let half = up * size * scale / 2.0;
            let [from, to] =
                [from, to].map(|edge| middle(edge * scale.sqrt() + 0.02 * (1.0 - scale)));
            let corners = [from - half, to - half, to + half, from + half];
            builder.stretch(part, corners, colour.into());
        }
        if self.is_crowned {
            builder.sprite(Sprite::Crown, middle(0.42), 0.46 * size, along, LinearRgba::WHITE);
        }
        builder.line(foot, foot + up * 1.7 * size, 0.07 * size, STAFF);
    }
}
