//! A battle as a value: start it, step it, give it inputs, save it and restore it.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use warhive_scenario::Scenario;

use super::{
    deployment::opening,
    given::Given,
    mechanisms::built_in,
    referee::{Outcome, Referee},
    shared_registry::SharedRegistry,
    snapshot::{Snapshot, state_hash},
    tick::{Stopwatch, tick_schedule},
};
use crate::core::{Clock, Event, Events, Registry, Roster, Rules, Stage, TickThreads};

/// One battle. The same scenario and seed always give the same one.
#[derive(Resource)]
pub struct Battle {
    pub(in crate::omniscient) world: World,
    pub(super) schedule: Schedule,
    /// What it gives itself as the ticks come, if not what its scenario's saved battle holds.
    pub(super) replayed: Option<Given>,
}

impl Battle {
    /// Generates the map, solves the MDPs and deploys both armies.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        Self::start(built_in(None), scenario, seed)
    }

    pub(super) fn start(registry: Registry, scenario: &Scenario, seed: u64) -> Self {
        Self::of(opening(SharedRegistry(registry.into()), scenario, seed))
    }

    /// The same battle at its start, which will give itself all that this one has been given.
    #[doc(hidden)]
    pub fn restarted(&self) -> Self {
        let (registry, rules) =
            (self.world.resource::<SharedRegistry>(), self.world.resource::<Rules>());
        let world = opening(registry.clone(), &rules.scenario, rules.rng.seed);
        Self { replayed: Some(self.world.resource::<Given>().clone()), ..Self::of(world) }
    }

    #[doc(hidden)]
    pub fn has_additions(&self) -> bool {
        self.world.resource::<SharedRegistry>().has_additions
    }

    pub(super) fn of(world: World) -> Self {
        Self {
            schedule: tick_schedule(world.resource::<SharedRegistry>(), &world),
            world,
            replayed: None,
        }
    }

    /// Lets a large battle use up to this many threads, the calling one included. By default it
    /// stays on that one. The result is the same for any number.
    pub fn use_threads(&mut self, count: usize) {
        self.world.resource_mut::<TickThreads>().threads = count;
    }

    /// As [`use_threads`](Self::use_threads), even where a busy machine makes that slower.
    #[doc(hidden)]
    pub fn insist_on_threads(&mut self, count: usize) {
        self.use_threads(count);
        self.world.resource_mut::<TickThreads>().lateness.is_forgiven = true;
    }

    /// How many threads shared the last tick.
    #[doc(hidden)]
    pub fn threads_in_use(&self) -> usize {
        self.world.resource::<TickThreads>().size()
    }

    /// Runs one tick. It does nothing once the battle has an [`outcome`](Self::outcome).
    pub fn step(&mut self) {
        if self.outcome().is_none() {
            // Only the program that added some state can change it, and the hash shows that it is missing.
            _ = self.replay_inputs();
            self.run_tick();
        }
    }

    pub(super) fn run_tick(&mut self) {
        if let Some(mut watch) = self.world.get_resource_mut::<Stopwatch>() {
            watch.last_lap = Some(Instant::now());
        }
        let units = self.world.resource::<Roster>().0.len();
        let _awake = self.world.resource_mut::<TickThreads>().wake(units);
        self.schedule.run(&mut self.world);
        // Bevy notes every component that is removed, until it is told to forget.
        self.world.clear_trackers();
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
        self.schedule = tick_schedule(self.world.resource::<SharedRegistry>(), &self.world);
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
