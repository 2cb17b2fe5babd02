//! The true state: what each unit looks like from outside, as the last tick left it.
//!
//! Senses and physics read this and write a unit's own components, so neither side moves first.

mod publishing;

use bevy::prelude::*;
use warhive_scenario::{PerSide, Rank, Side, UnitId};
use warhive_tactics::Tick;

pub use publishing::publish;

use super::grid::{Flags, Grid, Point};
use crate::core::Push;

/// What can be seen of a unit.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub position: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    /// The same, scaled by [`Flags::FULL`].
    pub rough_facing: [i8; 2],
    pub push: Option<Push>,
    pub off_place: Option<Vec2>,
    pub slips: bool,
    pub radius: f32,
    pub fell: Option<Tick>,
    pub side: Side,
    pub rank: Rank,
    /// Its entry in its army's `units`, which its equipment shows.
    pub kind: u8,
    pub fights: bool,
    pub injured: bool,
    pub is_fighting: bool,
    pub fleeing: bool,
    /// Its flight is by plan. Only its own side can tell.
    pub feigning: bool,
    pub routed: bool,
    /// It has run off the map, and so left no body.
    pub fled: bool,
    /// A nurse has it in hand.
    pub tended: bool,
    /// These two cannot be seen. They are for counting the side's strength.
    withdrawn: bool,
    detached: bool,
}

/// A side's living units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    pub living: u32,
    pub officers: u32,
    pub fighters: u32,
    pub injured: u32,
    /// Fighters that have been ordered out of the battle, and those that have run from it.
    pub withdrawn: u32,
    pub routed: u32,
    /// Fighters under a scenario's plan.
    pub detached: u32,
}

/// The true state of everyone. It is for senses and physics only: nothing may decide from it.
#[derive(Resource, Default)]
pub struct TrueState {
    appearances: Vec<Appearance>,
    pub living: PerSide<Grid>,
    /// Those of both sides that fell too lately for everyone near to have noticed.
    pub fallen: Grid,
    pub strength: PerSide<Strength>,
}

impl Strength {
    fn and(self, other: Self) -> Self {
        Self {
            living: self.living + other.living,
            officers: self.officers + other.officers,
            fighters: self.fighters + other.fighters,
            injured: self.injured + other.injured,
            withdrawn: self.withdrawn + other.withdrawn,
            routed: self.routed + other.routed,
            detached: self.detached + other.detached,
        }
    }

    fn add(&mut self, appearance: &Appearance) {
        self.living += 1;
        self.officers += u32::from(appearance.rank != Rank::Private);
        self.fighters += u32::from(appearance.fights);
        self.injured += u32::from(appearance.injured);
        self.withdrawn += u32::from(appearance.fights & appearance.withdrawn & !appearance.routed);
        self.routed += u32::from(appearance.fights & appearance.routed);
        self.detached += u32::from(appearance.fights & appearance.detached);
    }
}

impl Appearance {
    const UNKNOWN: Self = Self {
        position: Vec2::ZERO,
        velocity: Vec2::ZERO,
        facing: Vec2::ZERO,
        rough_facing: [0; 2],
        push: None,
        off_place: None,
        slips: false,
        radius: 0.0,
        fell: None,
        side: Side::Defenders,
        rank: Rank::Private,
        kind: 0,
        fights: false,
        injured: false,
        is_fighting: false,
        fleeing: false,
        feigning: false,
        routed: false,
        fled: false,
        tended: false,
        withdrawn: false,
        detached: false,
    };

    #[inline]
    pub(in crate::omniscient) fn point(&self, id: UnitId) -> Point {
        let stands = u8::from(self.fights & (!self.fleeing | self.feigning)) * Flags::TO_FRIENDS
            + u8::from(self.fights & !self.fleeing) * Flags::TO_ENEMIES
            + u8::from(self.routed) * Flags::ROUTED
            + u8::from((self.rank != Rank::Private) & !self.routed) * Flags::LEADS;
        Point {
            position: self.position,
            id,
            flags: Flags { facing: self.rough_facing, stands, injured: self.injured },
        }
    }
}

impl TrueState {
    pub fn appearances(&self) -> &[Appearance] {
        &self.appearances
    }

    pub fn appearance(&self, id: UnitId) -> &Appearance {
        &self.appearances[id.index()]
    }
}
