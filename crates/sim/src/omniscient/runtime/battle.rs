//! A battle as a value: start it, step it, save it and restore it.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use warhive_scenario::{Input, Scenario};

use super::{
    deployment::opening,
    mechanisms::{Mechanisms, built_in},
    referee::{Outcome, Referee},
    snapshot::{Snapshot, state_hash},
    tick::{Stopwatch, tick_schedule},
};
use crate::core::{Clock, Event, Events, Registry, Roster, Stage, TickThreads};

/// One battle. The same scenario and seed always give the same one.
#[derive(Resource)]
pub struct Battle {
    pub(in crate::omniscient) world: World,
    pub(super) schedule: Schedule,
    /// The inputs that it gives itself as their ticks come, if not those of its scenario's saved battle.
    pub(super) replayed: Option<Vec<(u32, Input)>>,
}

impl Battle {
    /// Generates the map, solves the MDPs and deploys both armies.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        Self::start(built_in(None), scenario, seed)
    }

    pub(super) fn start(registry: Registry, scenario: &Scenario, seed: u64) -> Self {
        Self::of(opening(Mechanisms(registry.into()), scenario, seed))
    }

    fn of(world: World) -> Self {
        Self {
            schedule: tick_schedule(world.resource::<Mechanisms>(), &world),
            world,
            replayed: None,
        }
    }

    /// Lets a large battle use up to this many threads, the calling one included. By default it
    /// stays on that one. The result is the same for any number.
    pub fn use_threads(&mut self, count: usize) {
        self.world.resource_mut::<TickThreads>().threads = count;
    }

    /// Runs one tick. It does nothing once the battle has an [`outcome`](Self::outcome).
    pub fn step(&mut self) {
        if self.outcome().is_none() {
            self.replay_inputs();
            if let Some(mut watch) = self.world.get_resource_mut::<Stopwatch>() {
                watch.last_lap = Some(Instant::now());
            }
            let units = self.world.resource::<Roster>().0.len();
            let _awake = self.world.resource_mut::<TickThreads>().wake(units);
            self.schedule.run(&mut self.world);
        }
    }

    /// How the battle ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.world.resource::<Referee>().outcome
    }

    /// Ticks in a simulated second.
    pub fn tick_rate(&self) -> u32 {
        self.world.resource::<Clock>().rate
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.world.resource::<Events>().list
    }

    /// Steps until the battle is over.
    pub fn finish(&mut self) -> Outcome {
        loop {
            match self.outcome() {
                Some(outcome) => return outcome,
                None => self.step(),
            }
        }
    }

    /// Times the stages of its ticks from now on, which slows a small battle a little.
    #[doc(hidden)]
    pub fn time_stages(&mut self) {
        self.world.insert_resource(Stopwatch::default());
        self.schedule = tick_schedule(self.world.resource::<Mechanisms>(), &self.world);
    }

    /// The real time spent in one stage, since timing began or it was last restored.
    #[doc(hidden)]
    pub fn time_in(&self, stage: Stage) -> Duration {
        self.world
            .get_resource::<Stopwatch>()
            .map_or(Duration::ZERO, |it| it.totals[stage as usize])
    }

    /// The real time that more threads could have shared, since this was first called. It is counted
    /// only on one thread.
    #[doc(hidden)]
    pub fn divisible_time(&mut self) -> Duration {
        let mut threads = self.world.resource_mut::<TickThreads>();
        threads.divisible.get_or_insert_default().get_mut().map_or(Duration::ZERO, |it| *it)
    }

    /// Copies the whole state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.world)
    }

    /// Goes back, or on, to a snapshot of this or any other battle.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let threads = std::mem::take(&mut *self.world.resource_mut::<TickThreads>());
        let mut world = snapshot.to_world();
        world.insert_resource(threads);
        if self.world.contains_resource::<Stopwatch>() {
            world.init_resource::<Stopwatch>();
        }
        *self = Self { replayed: self.replayed.take(), ..Self::of(world) };
    }

    /// A hash of everything that a snapshot holds of the changing state.
    pub fn state_hash(&self) -> u64 {
        state_hash(&self.world).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl From<&Snapshot> for Battle {
    fn from(snapshot: &Snapshot) -> Self {
        Self::of(snapshot.to_world())
    }
}
