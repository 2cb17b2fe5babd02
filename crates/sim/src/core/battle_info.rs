//! What an added system may know of the battle as a whole.

use bevy::{ecs::system::SystemParam, prelude::*};
use warhive_scenario::{Scenario, UnitId};
use warhive_tactics::RngPurpose;

use super::{clock::Clock, rules::Rules, terrain::Terrain, unit::Identity};

/// The time, the ground and the battle's random numbers: a parameter for your systems.
#[derive(SystemParam)]
pub struct BattleInfo<'w> {
    rules: Res<'w, Rules>,
    clock: Res<'w, Clock>,
}

impl BattleInfo<'_> {
    /// The tick being run. The first is 1.
    pub fn tick(&self) -> u32 {
        self.clock.now
    }

    /// The length of a tick, in simulated seconds.
    pub fn delta_secs(&self) -> f32 {
        self.clock.step()
    }

    /// Simulated seconds so far.
    pub fn seconds(&self) -> f32 {
        self.clock.since(0)
    }

    /// The name of a unit's role.
    pub fn role(&self, unit: &Identity) -> &str {
        &self.rules.kind(unit).role
    }

    /// The name of a unit's group, if it is in one.
    pub fn group_name(&self, unit: &Identity) -> Option<&str> {
        unit.group.map(|it| &*self.rules.group_names[unit.side][usize::from(it)])
    }

    /// The scenario that the battle was started from.
    pub fn scenario(&self) -> &Scenario {
        &self.rules.scenario
    }

    /// The ground.
    pub fn terrain(&self) -> &Terrain {
        &self.rules.terrain
    }

    /// A number from 0 up to 1 that depends only on the seed, the tick, `unit` and `draw`.
    /// Use another `draw` for each number that a unit needs within one tick.
    pub fn random(&self, unit: UnitId, draw: u32) -> f32 {
        self.rules.rng.share(RngPurpose::Added, [unit.0, self.clock.now, draw])
    }
}
