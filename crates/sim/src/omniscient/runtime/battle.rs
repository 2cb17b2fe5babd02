//! A battle as a value: start it, step it, give it inputs, save it and restore it.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use warhive_scenario::{Input, Pad, Rank, Scenario, UnitId};

use super::{
    deployment::opening,
    input::Inputs,
    mechanisms::built_in,
    referee::{Outcome, Referee},
    shared_registry::SharedRegistry,
    snapshot::{Snapshot, state_hash},
    tick::{Stopwatch, tick_schedule},
};
use crate::{
    agent::Mind,
    command::may_place,
    core::{Body, Clock, Event, Events, Identity, Registry, Roster, Rules, Stage, TickThreads},
    knowledge::{Officer, Orders},
    omniscient::dormancy::stand_in_parts,
};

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
        Self::of(opening(SharedRegistry(registry.into()), scenario, seed))
    }

    fn of(world: World) -> Self {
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
            self.replay_inputs();
            if let Some(mut watch) = self.world.get_resource_mut::<Stopwatch>() {
                watch.last_lap = Some(Instant::now());
            }
            let units = self.world.resource::<Roster>().0.len();
            let _awake = self.world.resource_mut::<TickThreads>().wake(units);
            self.schedule.run(&mut self.world);
            // Bevy notes every component that is removed, until it is told to forget.
            self.world.clear_trackers();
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

impl Battle {
    /// Why an input could not be carried out now.
    #[doc(hidden)]
    pub fn may_input(&self, input: Input) -> Result<(), &'static str> {
        let id = input.unit();
        let entity = self.world.resource::<Roster>().0.get(id.index());
        let entity = self.world.entity(*entity.ok_or("there is no such unit")?);
        let (unit, body) = entity.components::<(&Identity, &Body)>();
        let orders =
            entity.get::<Orders>().unwrap_or_else(|| &stand_in_parts(&self.world, id).orders);
        let (rules, officer) = (self.world.resource::<Rules>(), entity.get::<Officer>());
        if body.fell.is_some() {
            return Err("that unit has fallen");
        }
        let is_for_anyone =
            matches!(input, Input::Drive(..) | Input::Release(_) | Input::Intervene(..));
        if unit.rank == Rank::Private && !is_for_anyone {
            return Err("only an officer can give orders");
        }
        input.check(&rules.scenario, unit.side)?;
        if let (Input::Place { group, post, .. }, Some(officer)) = (input, officer) {
            may_place(rules, unit, officer, orders, group, post)?;
        }
        Ok(())
    }

    /// Queues an input for the next tick. An error says why it cannot be carried out.
    pub fn input(&mut self, input: Input) -> Result<(), &'static str> {
        self.may_input(input)?;
        let id = input.unit();
        let entity = self.world.entity(self.world.resource::<Roster>().entity(id));
        let (mind, officer) = entity.components::<(Option<&Mind>, Option<&Officer>)>();
        let is_driven = mind.is_some_and(|it| it.pad.is_some());
        let is_taken = is_driven || officer.is_some_and(|it| it.is_played);
        let waiting = &mut self.world.resource_mut::<Inputs>().into_inner().0;
        // To take a unit over and hand it back within one tick is to do nothing, and so is the reverse.
        match input {
            Input::Release(_) if !is_taken => {
                waiting.retain(|it| {
                    it.unit() != id || !matches!(it, Input::Drive(..) | Input::TakeCommand(_))
                });
                if waiting.iter().all(|it| it.unit() != id || matches!(it, Input::Intervene(..))) {
                    return Ok(());
                }
            }
            Input::Drive(..) if is_driven => waiting.retain(|it| *it != Input::Release(id)),
            Input::TakeCommand(_) if is_taken && !is_driven => {
                waiting.retain(|it| *it != Input::Release(id))
            }
            _ => {}
        }
        waiting.push(input);
        Ok(())
    }

    /// Gives it the inputs that it replays at this tick, ahead of anything new.
    fn replay_inputs(&mut self) {
        let (rules, now) = (self.world.resource::<Rules>(), self.world.resource::<Clock>().now);
        let saved = || rules.scenario.saved_on(rules.rng.seed).map(|it| &it.inputs);
        let Some(inputs) = self.replayed.as_ref().or_else(saved) else { return };
        let later = &inputs[inputs.partition_point(|it| it.0 < now)..];
        let due: Vec<_> =
            later.iter().take_while(|(tick, _)| *tick == now).map(|&(_, input)| input).collect();
        let new = std::mem::take(&mut self.world.resource_mut::<Inputs>().0);
        // One is refused only if the battle has gone differently, which its hash will show.
        due.into_iter().for_each(|input| _ = self.input(input));
        self.world.resource_mut::<Inputs>().0.extend(new);
    }

    /// Queues the controls of a whole army, which the caller has checked and will not release.
    #[doc(hidden)]
    pub fn drive(&mut self, pads: impl Iterator<Item = (UnitId, Pad)>) {
        self.world.resource_mut::<Inputs>().0.extend(pads.map(|(id, pad)| Input::Drive(id, pad)));
    }

    /// The tick and the state hash that a replay of its inputs should come to.
    #[doc(hidden)]
    pub fn reached(&self) -> Option<(u32, String)> {
        // Inputs that wait for the next tick are part of the hash, but not yet of a replay's.
        let is_settled = self.world.resource::<Inputs>().0.is_empty();
        is_settled
            .then(|| (self.world.resource::<Clock>().now, format!("{:016x}", self.state_hash())))
    }

    /// Has it replay these inputs, which are in the order of their ticks, and not its scenario's.
    #[doc(hidden)]
    pub fn replay(&mut self, inputs: Vec<(u32, Input)>) {
        self.replayed = Some(inputs);
    }
}
