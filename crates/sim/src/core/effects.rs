//! What other programs' systems can do to a unit, and learn of him.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{State, UnitId};

/// The least and the most that anything is multiplied by.
const FACTORS: (f32, f32) = (0.01, 100.0);
/// No shock is greater either way, so that no sum of them overflows.
const GREATEST_SHOCK: f32 = 100.0;

/// What a unit's abilities are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Factors {
    pub sight: f32,
    pub blows: f32,
    pub missiles: f32,
    pub damage_taken: f32,
    pub courage: f32,
}

impl Default for Factors {
    fn default() -> Self {
        Self { sight: 1.0, blows: 1.0, missiles: 1.0, damage_taken: 1.0, courage: 1.0 }
    }
}

/// Each unit's in this tick, by id. It is empty in a battle with no added systems.
#[derive(Resource, Clone, Default)]
pub struct FactorsInForce(pub Vec<Factors>);

impl FactorsInForce {
    #[inline]
    pub fn of(&self, id: UnitId) -> Factors {
        self.0.get(id.index()).copied().unwrap_or_default()
    }
}

/// What your systems do to one unit. It takes effect as the next tick begins, whichever stage asked for it.
///
/// A factor lasts for one tick, so give it on every tick that it should hold. Several multiply together, and
/// their product is kept between 0.01 and 100. The rest are done once. A number that is not finite is ignored.
///
/// In a battle of bouts, what is done to the men in a body's ranks is done to the body, on average.
#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Effects {
    pub(crate) factors: Factors,
    pub(crate) shock: f32,
    pub(crate) fatigue: f32,
    pub(crate) damage: f32,
    pub(crate) is_fatal: bool,
}

fn scale(product: &mut f32, factor: f32) {
    if factor.is_finite() {
        *product = (*product * factor).clamp(FACTORS.0, FACTORS.1);
    }
}

fn add(sum: &mut f32, amount: f32, most: f32) {
    if amount.is_finite() {
        *sum = (*sum + amount).clamp(-most, most);
    }
}

impl Effects {
    /// How far he sees. What he no longer sees, he and his officers no longer know.
    pub fn scale_sight(&mut self, factor: f32) {
        scale(&mut self.factors.sight, factor);
    }

    /// The damage of his blows.
    pub fn scale_blows(&mut self, factor: f32) {
        scale(&mut self.factors.blows, factor);
    }

    /// The damage of his missiles.
    pub fn scale_missiles(&mut self, factor: f32) {
        scale(&mut self.factors.missiles, factor);
    }

    /// The damage that blows and missiles do to him.
    pub fn scale_damage_taken(&mut self, factor: f32) {
        scale(&mut self.factors.damage_taken, factor);
    }

    /// The strain that he bears before he runs.
    pub fn scale_courage(&mut self, factor: f32) {
        scale(&mut self.factors.courage, factor);
    }

    /// Lowers his morale, or raises it if negative. A usual man's courage is 1. It fades by `morale.half_life`.
    pub fn shake(&mut self, amount: f32) {
        add(&mut self.shock, amount, GREATEST_SHOCK);
    }

    /// Takes this share of his full stamina, or gives it back if negative.
    pub fn tire(&mut self, share: f32) {
        add(&mut self.fatigue, share, 1.0);
    }

    /// Takes these points of health, or gives them back if negative. With none left, he dies.
    /// In a battle of bouts, a man in the ranks is whole or fallen, and cannot be healed.
    pub fn wound(&mut self, damage: f32) {
        add(&mut self.damage, damage, f32::MAX);
    }

    /// Kills this very unit, with all the men that it stands for, even in a body's ranks.
    pub fn kill(&mut self) {
        self.is_fatal = true;
    }
}

/// How a unit stood as this tick began, for your systems to read.
#[derive(Component, Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct UnitStatus {
    /// What he is doing.
    pub state: State,
    /// How many men the unit stands for.
    pub men: u32,
    /// He wavers as it nears 0, and runs there. It is `None` on a side with no morale.
    pub morale: Option<f32>,
    /// From 0, when he is fresh, to 1.
    pub fatigue: f32,
    /// The metres at which he sees one man on open, level ground.
    pub sight: f32,
}
