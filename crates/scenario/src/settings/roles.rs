//! What a unit is: its stats, its capabilities and its look.

use std::{collections::BTreeMap, ops::RangeInclusive};

use crate::{
    format::{Diagnostics, Node, Setting, settings},
    names,
};

settings! {
    /// One entry of an army's `units`: a role's stats, with the entry's own laid over them.
    pub struct UnitKind {
        role: String,
        count: u32 = 0..=MOST_UNITS,
        look: Look,
        gathers: bool,
        fights: bool,
        scouts: bool,
        hunts: bool,
        scavenges: bool,
        nurses: bool,
        health: f32 = 1.0..=100_000.0,
        stamina: f32 = 1.0..=100_000.0,
        radius: f32 = 0.2..=1.5,
        walk_speed: f32 = 0.1..=20.0,
        run_speed: f32 = 0.1..=20.0,
        sight: f32 = 5.0..=300.0,
        wary: f32 = 0.0..=300.0,
        range: f32 = 10.0..=50_000.0,
        range_growth: f32 = 0.0..=100.0,
        reach: f32 = 0.3..=5.0,
        strength: f32 = 0.0..=1_000.0,
        parry: f32 = 0.0..=1.0,
        parry_recovery: f32 = 0.05..=60.0,
        armour: f32 = 0.0..=0.95,
        shield: f32 = 0.0..=1.0,
        mass: f32 = 1.0..=20.0,
        pace: f32 = 0.1..=10.0,
        courage: f32 = 0.05..=100.0,
        missile: MissileKind,
        gather_rate: f32 = 0.01..=1_000.0,
        temperament: BTreeMap<String, Bonus> = -100.0..=100.0,
        policy: PolicyKind,
    }
}

names! {
    /// How a role chooses among the MDP's actions. The last two are controls.
    pub enum PolicyKind as "policy" {
        Solved,
        /// By each action's own reward, with no thought of what follows.
        Greedy,
        /// Evenly, among those that it can afford.
        Random,
    }
}

settings! {
    pub struct MissileKind {
        ammunition: u32 = 0..=10_000,
        range: f32 = 3.0..=300.0,
        damage: f32 = 0.0..=100_000.0,
        reload: f32 = 0.3..=600.0,
        speed: f32 = 5.0..=500.0,
        scatter: f32 = 0.0..=1.0,
        clearance: f32 = 0.0..=30.0,
        keeps_off: f32 = 0.0..=300.0,
    }
}

impl UnitKind {
    pub fn shoots(&self) -> bool {
        self.fights && self.missile.ammunition > 0
    }
}

/// A role's extra reward for one MDP action. It keeps its place in the file, because the
/// action's name can be checked only once the MDP has been read.
#[derive(Clone, Debug)]
pub struct Bonus {
    pub reward: f32,
    pub(super) written: Node,
}

impl Setting for Bonus {
    type Allowed = RangeInclusive<f32>;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        Some(Self { reward: f32::read(node, allowed, diagnostics)?, written: node.clone() })
    }
}

names! {
    /// The sprite that a role is drawn with. It has no effect on the battle.
    #[non_exhaustive]
    pub enum Look as "look" {
        /// A straw hat, a sickle and a basket.
        Harvester,
        /// A kettle helmet, a spear and a six-sided shield.
        Militia,
        /// A hood, a cloak and a knife.
        Scout,
        /// A horned helmet, an axe and a round shield.
        Attacker,
        /// A crested helmet, a sword and a tall shield.
        Infantry,
        /// A pointed helmet, a long spear and a buckler.
        Spearman,
        /// A rider with a lance and a kite shield.
        Cavalry,
        /// A cap, a quiver and a bow.
        Archer,
        /// A headscarf, a sack and a hook.
        Scavenger,
        /// A white veil, a satchel and a staff.
        Nurse,
        /// A wolfskin, a small shield and javelins.
        Skirmisher,
        /// A rider with a bow.
        HorseArcher,
    }
}

/// The most units that a side may deploy, and the most that it may recruit.
pub const MOST_UNITS: u32 = 500_000;
