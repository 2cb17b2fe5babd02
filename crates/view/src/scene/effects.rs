//! Paints the brief effects, and missiles in flight.

use bevy::prelude::*;
use warhive_sim::Battle;

use super::{
    atlas::Sprite,
    draw_context::DrawContext,
    mesh_builder::{MeshBuilder, UPRIGHT, shade},
    noise::random_direction,
    units::BLOOD,
};
use crate::{
    effects::{Effect, EffectKind, Effects, LONGEST},
    palette::rgb,
};

const SPARK: Srgba = rgb(0xFFF6C9);
const FRESH_BLOOD: Srgba = rgb(0xD8281E);

/// How steeply a missile is drawn to set off.
const ARC: f32 = 0.25;

impl Effects {
    pub(super) fn paint(&self, builder: &mut MeshBuilder, context: &DrawContext) {
        for effect in self.0.iter().filter(|effect| context.view.contains(effect.position)) {
            effect.paint(builder, context.seconds - effect.began);
        }
    }
}

/// Each arcs over its shadow.
pub fn paint_missiles(builder: &mut MeshBuilder, battle: &Battle, context: &DrawContext) {
    let (tick, size) = (context.seconds * battle.tick_rate() as f32, (9.0 / context.zoom).max(1.3));
    for missile in battle
        .missiles()
        .iter()
        .filter(|it| context.view.contains(it.to) || context.view.contains(it.from))
    {
        let along = ((tick - missile.loosed as f32) / (missile.lands - missile.loosed) as f32)
            .clamp(0.0, 1.0);
        let way = missile.to - missile.from;
        let rise = Vec2::Y * ARC * way.length();
        let below = missile.from + way * along;
        builder.sprite(Sprite::Arrow, below, size, way.normalize_or(UPRIGHT), shade(0.25));
        let heading = (way + rise * (1.0 - 2.0 * along)).normalize_or(UPRIGHT);
        builder.sprite(
            Sprite::Arrow,
            below + rise * along * (1.0 - along),
            size,
            heading,
            Srgba::WHITE,
        );
    }
}

impl Effect {
    fn paint(&self, builder: &mut MeshBuilder, age: f32) {
        let Self { kind, position, direction, .. } = *self;
        let lifetime = match kind {
            EffectKind::Swing | EffectKind::Spark => 0.3,
            EffectKind::Blood(_) => 0.5,
            EffectKind::Ripple(..) => LONGEST,
        };
        let spent = age / lifetime;
        if !(0.0..1.0).contains(&spent) {
            return;
        }
        let left = 1.0 - spent;
        match kind {
            EffectKind::Swing => {
                let direction = Vec2::from_angle(0.7 * spent - 0.4).rotate(direction);
                builder.sprite(
                    Sprite::Swing,
                    position,
                    3.8,
                    direction,
                    Srgba::WHITE.with_alpha(0.85 * left),
                );
            }
            EffectKind::Spark => builder.sprite(
                Sprite::Spark,
                position,
                0.9 + 0.9 * spent,
                direction,
                SPARK.with_alpha(left),
            ),
            EffectKind::Blood(metres) => {
                let colour = FRESH_BLOOD.mix(&BLOOD, spent).with_alpha(left.sqrt());
                for drop in 0..5 {
                    let way = 0.7 * direction
                        + 0.6 * random_direction(position.x.to_bits().into(), [drop, 0]);
                    builder.sprite(
                        Sprite::Stain,
                        position + way * metres * spent.sqrt(),
                        0.42,
                        way.normalize_or(UPRIGHT),
                        colour,
                    );
                }
            }
            EffectKind::Ripple(colour, metres) => {
                builder.sprite(
                    Sprite::Ring,
                    position,
                    metres * spent.sqrt(),
                    UPRIGHT,
                    colour.with_alpha(0.5 * left * left),
                );
            }
        }
    }
}
