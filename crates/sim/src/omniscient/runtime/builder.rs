//! Starts a battle with another program's state, systems, words and experts in it.

use std::{any::TypeId, collections::BTreeSet, fmt, sync::Arc};

use bevy::{
    ecs::{schedule::NodeId, system::ScheduleSystem},
    prelude::*,
};
use serde::{Serialize, de::DeserializeOwned};
use warhive_scenario::{AddedWords, Scenario, ScenarioError, ScenarioSource, Side};
use warhive_tactics::{AnyGeneral, General};

use super::{
    battle::Battle, effects::register_effects, mechanisms::built_in,
    plugin::register_event_messages, snapshot::state_hash, tick::tick_schedule,
};
use crate::{
    agent::{AddedBehaviour, Agent, AxiomResult, Proposal},
    core::{Identity, Mechanism, Registry, SettableEntry, Stage},
    omniscient::dormancy::register_mirroring,
};

/// What [`Battle::builder`] takes: a `&Scenario` or a `&ScenarioSource`. A file that uses added
/// words does not load without them, so it must be given as a source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ScenarioInput {
    /// One that is already loaded.
    Loaded(Scenario),
    /// One that the builder loads.
    Source(ScenarioSource),
}

impl From<&Scenario> for ScenarioInput {
    fn from(scenario: &Scenario) -> Self {
        Self::Loaded(scenario.clone())
    }
}

impl From<&ScenarioSource> for ScenarioInput {
    fn from(source: &ScenarioSource) -> Self {
        Self::Source(source.clone())
    }
}

/// Why [`BattleBuilder::build`] refused. Each message names what is at fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BuildError {
    /// An axiom's or a condition's name is taken, or its usage is malformed.
    Word(String),
    /// Systems are in an ambiguous order, or do what a snapshot could not undo.
    System(String),
    /// State is registered twice, or cannot be hashed.
    State(String),
    /// A side that was given a General has no drilled troops, or no officers.
    General(String),
    /// The scenario does not load.
    Scenario(ScenarioError),
    /// A battle that was to be resumed is no saved battle, or now goes differently.
    Saved(String),
}

impl fmt::Display for BuildError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(message)
            | Self::System(message)
            | Self::State(message)
            | Self::General(message)
            | Self::Saved(message) => out.write_str(message),
            Self::Scenario(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for BuildError {}

/// A battle that has yet to start, to which you add a mechanism. See [`Battle::builder`].
#[must_use]
pub struct BattleBuilder {
    scenario: ScenarioInput,
    /// With none, it is a saved battle, which has its own.
    seed: Option<u64>,
    added: Registry,
    words: AddedWords,
    behaviour: AddedBehaviour,
}

impl Battle {
    /// Like [`Battle::new`], but takes your own state, systems, axioms, conditions and experts first.
    pub fn builder(scenario: impl Into<ScenarioInput>, seed: u64) -> BattleBuilder {
        BattleBuilder::new(scenario.into(), Some(seed))
    }

    /// The same, for a saved battle. Add what it had when it was saved, and `build` fights it again as far as it
    /// had gone.
    pub fn resume(saved: &ScenarioSource) -> BattleBuilder {
        BattleBuilder::new(saved.into(), None)
    }
}

impl BattleBuilder {
    fn new(scenario: ScenarioInput, seed: Option<u64>) -> Self {
        Self { scenario, seed, added: default(), words: default(), behaviour: default() }
    }

    /// Gives every unit a component, recruits included. It is in snapshots and in the state hash,
    /// so it must serialise in a fixed order: use a `BTreeMap`, and not a `HashMap`.
    pub fn unit_state<C: Component + Clone + Serialize>(
        mut self,
        create: impl Fn(&Identity) -> C + Send + Sync + 'static,
    ) -> Self {
        self.added.unit_state(move |unit, _| Some((create(&unit.identity),)));
        self
    }

    /// Adds a resource, which is in snapshots and in the state hash too.
    pub fn shared_state<R: Resource + Clone + Serialize>(mut self, initial: R) -> Self {
        self.added.shared_state(move |_| initial.clone());
        self
    }

    /// The same, for state that you will change from outside with [`Battle::set_shared_state`]. A saved battle
    /// knows it by this name.
    pub fn settable_state<R: Resource + Clone + Serialize + DeserializeOwned>(
        mut self,
        name: &str,
        initial: R,
    ) -> Self {
        let set = |world: &mut World, text: &str| {
            world.insert_resource(ron::from_str::<R>(text).map_err(|why| why.to_string())?);
            Ok(())
        };
        self.added.settable.push(SettableEntry {
            name: name.into(),
            type_id: TypeId::of::<R>(),
            set,
        });
        self.shared_state(initial)
    }

    /// Switches a built-in mechanism off.
    pub fn without(mut self, mechanism: Mechanism) -> Self {
        self.added.changes.switched_off.push(mechanism);
        self
    }

    /// Adds an expert, whom a unit consults at each thought, beside its pathfinder, its attacker and its flocker.
    /// The unifier blends what they propose. In a battle of bouts, men in a body's ranks consult none.
    pub fn expert(
        mut self,
        propose: impl Fn(&Agent) -> Option<Proposal> + Send + Sync + 'static,
    ) -> Self {
        self.added.changes.has_experts = true;
        self.behaviour.experts.push(Arc::new(propose));
        self
    }

    /// Adds systems at the end of a stage: `add_systems(Stage::Act, || (first, second).chain())`.
    /// The closure is called again whenever a snapshot is restored, so a system must keep what it
    /// remembers in registered state, and not in a `Local` or in change detection.
    pub fn add_systems<M, S: IntoScheduleConfigs<ScheduleSystem, M>>(
        mut self,
        stage: Stage,
        systems: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self {
        self.added.added_systems.push((stage, Box::new(move || systems().into_configs())));
        self
    }

    /// Adds an axiom that plans can use. `usage` is how it is written, such as `Drink(litres)`.
    /// A parameter called `place` takes any place that a plan can name, and any other a number.
    pub fn axiom(
        mut self,
        usage: &str,
        run: impl Fn(&mut Agent) -> AxiomResult + Send + Sync + 'static,
    ) -> Self {
        self.words.axioms.push(usage.into());
        self.behaviour.axioms.push(Arc::new(run));
        self
    }

    /// Adds a condition that plans can use, such as `ThirstAbove(litres)`.
    pub fn condition(
        mut self,
        usage: &str,
        holds: impl Fn(&Agent) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.words.conditions.push(usage.into());
        self.behaviour.conditions.push(Arc::new(holds));
        self
    }

    /// Puts a General of your own in command of a side. A snapshot holds a copy of him.
    ///
    /// The side is given a chain of command for his orders, whatever doctrine its file names.
    pub fn general(
        mut self,
        side: Side,
        general: impl General + Clone + Send + Sync + 'static,
    ) -> Self {
        self.added.generals[side] = Some(AnyGeneral::new(general));
        self
    }

    /// Checks what was added, loads the scenario, and deploys both armies.
    pub fn build(self) -> Result<Battle, BuildError> {
        let Self { scenario, seed, added, words, behaviour } = self;
        words.check().map_err(BuildError::Word)?;
        let source = match scenario {
            ScenarioInput::Source(source) => source,
            // It may have been loaded with other words, or with the same in another order.
            ScenarioInput::Loaded(it) => ScenarioSource::from_text(it.name(), it.to_ron()),
        };
        let mut scenario = source.load_with(&words).map_err(BuildError::Scenario)?;
        let unready = |scenario: &Scenario| {
            Vec::from_iter(Side::BOTH.into_iter().filter(|&it| {
                added.generals[it].is_some() && scenario.settings.doctrine(it).is_none()
            }))
        };
        if !unready(&scenario).is_empty() {
            let doctrines = unready(&scenario)
                .into_iter()
                .map(|it| format!("{}.command.doctrine=Balanced", it.key()));
            scenario = source.with(doctrines).load_with(&words).map_err(BuildError::Scenario)?;
        }
        if let Some(side) = unready(&scenario).first() {
            return Err(BuildError::General(format!(
                "the {} cannot take a General: that needs `command.mode: Chain`, and troops who keep their ranks",
                side.key()
            )));
        }
        refuse_repeats(&added)?;

        let behaviour = (!words.is_empty() || added.changes.has_experts).then_some(behaviour);
        let mut registry = built_in(behaviour.clone());
        registry.has_additions = behaviour.is_some()
            || !(added.shared.is_empty()
                && added.units.is_empty()
                && added.added_systems.is_empty())
            || !added.changes.switched_off.is_empty()
            || added.generals.iter().any(Option::is_some);
        (registry.settable, registry.changes) = (added.settable, added.changes);
        registry.shared.extend(added.shared);
        registry.units.extend(added.units);
        if !added.added_systems.is_empty() {
            register_mirroring(&mut registry);
            register_effects(&mut registry);
            register_event_messages(&mut registry);
        }
        registry.added_systems = added.added_systems;
        registry.generals = added.generals;
        let mut battle = Battle::start(registry, &scenario, seed.unwrap_or(scenario.seed()));
        check_systems(&mut battle, &built_in(behaviour)).map_err(BuildError::System)?;
        state_hash(&battle.world).map_err(BuildError::State)?;
        if seed.is_none() {
            battle.catch_up().map_err(BuildError::Saved)?;
        }
        Ok(battle)
    }
}

fn refuse_repeats(added: &Registry) -> Result<(), BuildError> {
    let mut seen = BTreeSet::new();
    let shared = added.shared.iter().map(|it| it.name);
    let settable = added.settable.iter().map(|it| it.name.as_str());
    match shared
        .chain(added.units.iter().map(|it| it.name))
        .chain(settable)
        .find(|name| !seen.insert(*name))
    {
        Some(name) => Err(BuildError::State(format!("`{name}` is registered twice"))),
        None => Ok(()),
    }
}

/// `built_in` is the same battle's registry with nothing of the user's in it.
fn check_systems(battle: &mut Battle, built_in: &Registry) -> Result<(), String> {
    let Battle { world, schedule, .. } = battle;
    tick_schedule(built_in, world).initialize(world).expect("the built-in systems form a chain");
    let known: BTreeSet<_> = world.components().iter_registered().map(|it| it.id()).collect();
    if let Err(error) = schedule.initialize(world) {
        let graph = schedule.graph();
        let Some((first, second, state)) = graph.conflicting_systems().iter().next() else {
            return Err(error.to_string(graph, world));
        };
        let [first, second] = [first, second].map(|&it| graph.get_node_name(&NodeId::System(it)));
        let state = state.first().and_then(|&id| world.components().get_name(id));
        let state = state.map_or("the world".into(), |name| format!("`{}`", name.shortname()));
        return Err(format!(
            "the systems `{first}` and `{second}` both use {state} in one stage, in no set order; \
             order them with `.chain()`, `.before()` or `.after()`"
        ));
    }
    let mut systems = schedule.systems().into_iter().flatten();
    if let Some((_, system)) = systems.find(|(_, system)| system.has_deferred()) {
        return Err(format!(
            "the system `{}` uses `Commands`, and a snapshot would not hold what they add; use \
             `unit_state` or `shared_state`",
            system.name().shortname()
        ));
    }
    match world.components().iter_registered().find(|it| !known.contains(&it.id())) {
        Some(state) => Err(format!(
            "a system uses `{}`, which is not registered; add it with `unit_state` or `shared_state`",
            state.name().shortname()
        )),
        None => Ok(()),
    }
}
