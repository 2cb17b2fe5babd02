//! How a mechanism joins the battle: it registers its state and its systems here.
//!
//! Every battle is built from these lists, as its snapshots are. So state that is not registered is
//! missing from the first tick, and cannot be left out of snapshots unnoticed.

use std::{
    any::{TypeId, type_name},
    panic::{RefUnwindSafe, UnwindSafe},
};

use bevy::{
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};
use serde::Serialize;
use warhive_scenario::PerSide;

use super::{
    mechanism::RuleChanges,
    rules::Rules,
    saved_state::{Encoded, SavedColumn, SavedResource, UnitState, save_column},
    stage::Stage,
    unit::NewUnit,
};

pub struct BuiltInSystem {
    pub stage: Stage,
    pub make: SystemFactory,
    /// Whether a battle needs it.
    pub is_needed: fn(&Rules) -> bool,
}

/// What a battle starts from.
pub struct BattleStart {
    pub rules: Rules,
    /// The resource sites, each with what it holds.
    pub sites: Vec<(Vec2, f32)>,
    /// In the order of their ids, so with the General first.
    pub armies: PerSide<Vec<NewUnit>>,
    /// As the Generals have drawn it up.
    pub field: warhive_tactics::Field,
    pub generals: super::generals::Generals,
}

/// A resource that snapshots hold.
pub struct SharedEntry {
    pub name: &'static str,
    pub create: Box<dyn Fn(&BattleStart, &mut World) + Send + Sync>,
    pub save: fn(&World) -> Box<dyn SavedResource>,
    pub encode: fn(&World, Vec<u8>) -> Encoded,
}

/// Some components of a unit, which snapshots hold.
pub struct UnitEntry {
    pub name: &'static str,
    pub create: Box<dyn Fn(&NewUnit, &mut EntityWorldMut) + Send + Sync>,
    pub save: fn(&World) -> Box<dyn SavedColumn>,
    pub encode: fn(EntityRef, Vec<u8>) -> Encoded,
}

/// A resource that another program may set from outside, by way of its text in RON.
pub struct SettableEntry {
    pub name: String,
    pub type_id: TypeId,
    pub set: fn(&mut World, &str) -> Result<(), String>,
}

pub type SystemFactory = Box<dyn Fn() -> ScheduleConfigs<ScheduleSystem> + Send + Sync>;

#[derive(Default)]
pub struct Registry {
    pub shared: Vec<SharedEntry>,
    pub units: Vec<UnitEntry>,
    pub scratch: Vec<fn(&mut World)>,
    pub preparations: Vec<fn(&BattleStart, &mut World)>,
    /// Within a stage they run in this order.
    pub systems: Vec<BuiltInSystem>,
    /// Other programs'. They follow those above, and have only the order that they were given.
    pub added_systems: Vec<(Stage, SystemFactory)>,
    /// These follow everything, added systems included.
    pub closing_systems: Vec<SystemFactory>,
    pub settable: Vec<SettableEntry>,
    pub changes: RuleChanges,
    /// Whether another program has added anything, or switched anything off.
    pub has_additions: bool,
    pub generals: PerSide<Option<warhive_tactics::AnyGeneral>>,
}

// It is only read once a battle has started, so a panic cannot leave it half changed.
impl UnwindSafe for Registry {}
impl RefUnwindSafe for Registry {}

impl Registry {
    /// Changing state that belongs to no one unit. It is in snapshots and in the state hash.
    pub fn shared_state<R: Resource + Clone + Serialize>(
        &mut self,
        create: impl Fn(&BattleStart) -> R + Send + Sync + 'static,
    ) {
        self.resource(create, |world, bytes| postcard::to_extend(world.resource::<R>(), bytes));
    }

    /// A resource that is in snapshots but not in the hash, because it is fixed or only a record.
    pub fn unhashed<R: Resource + Clone>(
        &mut self,
        create: impl Fn(&BattleStart) -> R + Send + Sync + 'static,
    ) {
        self.resource(create, |_, bytes| Ok(bytes));
    }

    fn resource<R: Resource + Clone>(
        &mut self,
        create: impl Fn(&BattleStart) -> R + Send + Sync + 'static,
        encode: fn(&World, Vec<u8>) -> Encoded,
    ) {
        self.shared.push(SharedEntry {
            name: type_name::<R>(),
            create: Box::new(move |start, world| world.insert_resource(create(start))),
            save: |world| Box::new(world.resource::<R>().clone()),
            encode,
        });
    }

    /// A resource that no snapshot holds, because it is empty between ticks or can be rebuilt.
    pub fn scratch<R: Resource + Default>(&mut self) {
        self.scratch.push(|world| _ = world.init_resource::<R>());
    }

    /// A tuple of components for each unit that `create` returns one for, recruits included.
    pub fn unit_state<B: UnitState>(
        &mut self,
        create: impl Fn(&NewUnit, &World) -> Option<B> + Send + Sync + 'static,
    ) {
        self.units.push(UnitEntry {
            name: type_name::<B>().trim_matches(['(', ',', ')']),
            create: Box::new(move |unit, entity| {
                if let Some(state) = create(unit, entity.world()) {
                    entity.insert(state);
                }
            }),
            save: save_column::<B>,
            encode: |entity, bytes| postcard::to_extend(&B::of(entity), bytes),
        });
    }

    /// A tuple of components that a unit has only while it is a full agent. They must also be among
    /// the `AgentParts`, which it is given when it wakes.
    pub fn agent_state<B: UnitState>(
        &mut self,
        create: impl Fn(&NewUnit, &World) -> B + Send + Sync + 'static,
    ) {
        self.unit_state(move |unit, world| (!unit.is_dormant).then(|| create(unit, world)));
    }

    /// Runs once, when both armies are on the field.
    pub fn before_first_tick(&mut self, prepare: fn(&BattleStart, &mut World)) {
        self.preparations.push(prepare);
    }

    /// A system that runs in a stage, after those that were registered there before it.
    pub fn system<M>(
        &mut self,
        stage: Stage,
        system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static,
    ) {
        self.system_if(|_| true, stage, system);
    }

    /// As `system_if`, but ahead of all that have been registered in its stage.
    pub fn first_system_if<M>(
        &mut self,
        is_needed: fn(&Rules) -> bool,
        stage: Stage,
        system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static,
    ) {
        self.system_if(is_needed, stage, system);
        self.systems.rotate_right(1);
    }

    /// As `system_if`, and only in the ticks that are due.
    pub fn system_when<M, C>(
        &mut self,
        is_needed: fn(&Rules) -> bool,
        is_due: impl SystemCondition<C> + Clone + Send + Sync + 'static,
        stage: Stage,
        system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static,
    ) {
        self.systems.push(BuiltInSystem {
            stage,
            make: Box::new(move || system.clone().run_if(is_due.clone())),
            is_needed,
        });
    }

    /// The same, in only some battles. Even a system that does nothing costs a small battle time.
    pub fn system_if<M>(
        &mut self,
        is_needed: fn(&Rules) -> bool,
        stage: Stage,
        system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static,
    ) {
        self.systems.push(BuiltInSystem {
            stage,
            make: Box::new(move || system.clone().into_configs()),
            is_needed,
        });
    }
}
