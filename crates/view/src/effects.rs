//! What has just happened that is worth a brief mark: swings, sparks, blood and shouts.

use std::collections::VecDeque;

use bevy::prelude::*;
use warhive_sim::{Battle, BlowResult, EventKind};

use crate::palette::side_colour;

/// The longest that any effect lasts, in simulated seconds.
pub const LONGEST: f32 = 1.2;

const MOST_EFFECTS: usize = 4_000;

#[derive(Clone, Copy)]
pub enum EffectKind {
    Swing,
    Spark,
    /// Droplets fly this many metres.
    Blood(f32),
    /// A ring of this colour spreads to this many metres across.
    Ripple(Srgba, f32),
}

pub struct Effect {
    pub kind: EffectKind,
    pub position: Vec2,
    pub direction: Vec2,
    pub began: f32,
}

#[derive(Default)]
pub struct Effects(pub VecDeque<Effect>);

impl Effects {
    /// Adds the effects of the battle's last tick.
    pub fn note(&mut self, battle: &Battle) {
        let began = (battle.tick() - 1) as f32 / battle.tick_rate() as f32;
        for event in battle.events() {
            let Some(unit) = event.unit.map(|id| battle.unit(id)) else { continue };
            let mut add = |kind, position| {
                self.0.push_back(Effect { kind, position, direction: unit.facing, began })
            };
            let ripple = |metres| EffectKind::Ripple(side_colour(battle, unit.side), metres);
            match event.kind {
                EventKind::Blow { target, result, .. } => {
                    #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
                    let target = battle.unit(target).position;
                    add(EffectKind::Swing, unit.position);
                    match result {
                        BlowResult::Parried => {
                            add(EffectKind::Spark, unit.position.lerp(target, 0.62))
                        }
                        BlowResult::Hit => add(EffectKind::Blood(1.0), target),
                        BlowResult::Killed => add(EffectKind::Blood(1.8), target),
                        BlowResult::Missed | BlowResult::Captured => {}
                        _ => unreachable!(),
                    }
                }
                EventKind::MissileHit { target, result, .. } => {
                    let kind = if result == BlowResult::Parried {
                        EffectKind::Spark
                    } else {
                        EffectKind::Blood(1.0)
                    };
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
}
