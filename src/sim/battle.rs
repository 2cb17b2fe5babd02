//! A battle as a value: start it, step it, save it and restore it.

use std::time::{Duration, Instant};

use bevy::{prelude::*, tasks::ComputeTaskPool};

use super::{Snapshot, deploy, outbox::Outbox, rules::Rules, tick::{self, Stage, Stopwatch}};
use crate::scenario::Scenario;

/// One battle. The same scenario and seed always give the same one.
pub struct Battle {
    pub(super) world: World,
    schedule: Schedule,
}

impl Battle {
    /// Generates the map, solves the MDPs and deploys both armies.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let (rules, sites) = Rules::new(scenario, seed);
        Self::from(&deploy::opening(rules, &sites))
    }

    /// Lets a large battle use Bevy's compute pool, which is shared by the whole process. By
    /// default a battle stays on the calling thread. The result is the same either way.
    pub fn use_threads(&mut self, allowed: bool) {
        if allowed {
            ComputeTaskPool::get_or_init(default);
        }
        self.world.resource_mut::<Outbox>().uses_threads = allowed;
    }

    /// Runs one tick. It does nothing once the battle has an [`outcome`](Self::outcome).
    pub fn step(&mut self) {
        if self.outcome().is_none() {
            self.world.resource_mut::<Stopwatch>().last_lap = Some(Instant::now());
            self.schedule.run(&mut self.world);
        }
    }

    /// The real time spent in one stage of its ticks, since it was started or last restored.
    pub fn time_in(&self, stage: Stage) -> Duration {
        self.world.resource::<Stopwatch>().totals[stage as usize]
    }

    /// Copies the whole state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.world)
    }

    /// Goes back, or on, to a snapshot of this or any other battle.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let uses_threads = self.world.resource::<Outbox>().uses_threads;
        *self = Self::from(snapshot);
        self.use_threads(uses_threads);
    }

    /// A hash of everything that a snapshot holds of the changing state.
    pub fn state_hash(&self) -> u64 {
        super::snapshot::hash(&self.world)
    }
}

impl From<&Snapshot> for Battle {
    fn from(snapshot: &Snapshot) -> Self {
        Self { world: snapshot.to_world(), schedule: tick::schedule() }
    }
}
