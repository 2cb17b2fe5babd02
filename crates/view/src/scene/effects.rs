//! Brief marks for what has just happened: swings, sparks, blood, shouts and missiles.

use std::collections::VecDeque;

use bevy::prelude::*;
use warhive_sim::{Battle, BlowResult, EventKind};

use super::{
    Moment,
    atlas::Sprite,
    canvas::{Canvas, UPRIGHT, shade},
    noise::any_way,
    units::BLOOD,
};
use crate::palette::{rgb, side_colour};

const SPARK: Srgba = rgb(0xFFF6C9);
const FRESH_BLOOD: Srgba = rgb(0xD8281E);

/// The longest that any effect lasts, in simulated seconds.
const LONGEST: f32 = 1.2;

/// How steeply a missile is drawn to set off.
const ARC: f32 = 0.25;

const MOST_EFFECTS: usize = 4_000;

#[derive(Clone, Copy)]
enum Kind {
    Swing,
    Spark,
    /// Droplets fly this many metres.
    Blood(f32),
    /// A ring of this colour spreads to this many metres across.
    Ripple(Srgba, f32),
}

struct Effect {
    kind: Kind,
    position: Vec2,
    direction: Vec2,
    began: f32,
}

#[derive(Default)]
pub struct Effects(VecDeque<Effect>);

impl Effects {
    /// Adds the effects of the battle's last tick.
    pub fn note(&mut self, battle: &Battle) {
        let began = (battle.tick() - 1) as f32 / battle.tick_rate() as f32;
        for event in battle.events() {
            let Some(unit) = event.unit.map(|id| battle.unit(id)) else { continue };
            let mut add = |kind, position| {
                self.0.push_back(Effect { kind, position, direction: unit.facing, began })
            };
            let ripple = |metres| Kind::Ripple(side_colour(battle, unit.side), metres);
            match event.kind {
                EventKind::Blow { target, result, .. } => {
                    let target = battle.unit(target).position;
                    add(Kind::Swing, unit.position);
                    match result {
                        BlowResult::Parried => add(Kind::Spark, unit.position.lerp(target, 0.62)),
                        BlowResult::Hit => add(Kind::Blood(1.0), target),
                        BlowResult::Killed => add(Kind::Blood(1.8), target),
                        BlowResult::Missed | BlowResult::Captured => {}
                        _ => unreachable!(),
                    }
                }
                EventKind::MissileHit { target, result, .. } => {
                    let kind =
                        if result == BlowResult::Parried { Kind::Spark } else { Kind::Blood(1.0) };
                    add(kind, battle.unit(target).position);
                }
                EventKind::Alarm | EventKind::Recruit => add(ripple(10.0), unit.position),
                EventKind::CallToArms | EventKind::Charge | EventKind::Retreat { .. } => {
                    add(ripple(22.0), unit.position)
                }
                _ => {}
            }
        }
        while self.0.len() > MOST_EFFECTS
            || self.0.front().is_some_and(|old| began - old.began > LONGEST)
        {
            self.0.pop_front();
        }
    }

    pub(super) fn paint(&self, canvas: &mut Canvas, moment: &Moment) {
        for effect in self.0.iter().filter(|effect| moment.view.contains(effect.position)) {
            effect.paint(canvas, moment.seconds - effect.began);
        }
    }
}

/// Each arcs over its shadow.
pub fn paint_missiles(canvas: &mut Canvas, battle: &Battle, moment: &Moment) {
    let (tick, size) = (moment.seconds * battle.tick_rate() as f32, (9.0 / moment.zoom).max(1.3));
    for missile in battle
        .missiles()
        .iter()
        .filter(|it| moment.view.contains(it.to) || moment.view.contains(it.from))
    {
        let along = ((tick - missile.loosed as f32) / (missile.lands - missile.loosed) as f32)
            .clamp(0.0, 1.0);
        let way = missile.to - missile.from;
        let rise = Vec2::Y * ARC * way.length();
        let below = missile.from + way * along;
        canvas.sprite(Sprite::Arrow, below, size, way.normalize_or(UPRIGHT), shade(0.25));
        let heading = (way + rise * (1.0 - 2.0 * along)).normalize_or(UPRIGHT);
        canvas.sprite(
            Sprite::Arrow,
            below + rise * along * (1.0 - along),
            size,
            heading,
            Srgba::WHITE,
        );
    }
}

impl Effect {
    fn paint(&self, canvas: &mut Canvas, age: f32) {
        let Self { kind, position, direction, .. } = *self;
        let lifetime = match kind {
            Kind::Swing | Kind::Spark => 0.3,
            Kind::Blood(_) => 0.5,
            Kind::Ripple(..) => LONGEST,
        };
        let spent = age / lifetime;
        if !(0.0..1.0).contains(&spent) {
            return;
        }
        let left = 1.0 - spent;
        match kind {
            Kind::Swing => {
                let direction = Vec2::from_angle(0.7 * spent - 0.4).rotate(direction);
                canvas.sprite(
                    Sprite::Swing,
                    position,
                    3.8,
                    direction,
                    Srgba::WHITE.with_alpha(0.85 * left),
                );
            }
            Kind::Spark => canvas.sprite(
                Sprite::Spark,
                position,
                0.9 + 0.9 * spent,
                direction,
                SPARK.with_alpha(left),
            ),
            Kind::Blood(metres) => {
                let colour = FRESH_BLOOD.mix(&BLOOD, spent).with_alpha(left.sqrt());
                for drop in 0..5 {
                    let way =
                        0.7 * direction + 0.6 * any_way(position.x.to_bits().into(), [drop, 0]);
                    canvas.sprite(
                        Sprite::Stain,
                        position + way * metres * spent.sqrt(),
                        0.42,
                        way.normalize_or(UPRIGHT),
                        colour,
                    );
                }
            }
            Kind::Ripple(colour, metres) => {
                canvas.sprite(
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
