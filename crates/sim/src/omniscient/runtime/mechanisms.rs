//! The list of everything that makes up a battle.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    agent::{self, AddedBehaviour},
    baselines, command,
    core::{self, Registry},
    formation, knowledge,
    omniscient::{combat, messaging, world},
};

/// Within a stage, the folders' systems run in this order.
pub fn built_in(added: Option<AddedBehaviour>) -> Registry {
    let mut registry = Registry::default();
    core::register(&mut registry);
    world::register(&mut registry);
    messaging::register(&mut registry);
    knowledge::register(&mut registry);
    combat::register(&mut registry);
    formation::register(&mut registry);
    agent::register(&mut registry, added);
    command::register(&mut registry);
    baselines::register(&mut registry);
    super::register(&mut registry);
    registry
}

/// The finished registry, which a battle and its snapshots share.
#[derive(Resource, Clone, Deref)]
pub struct Mechanisms(pub Arc<Registry>);

impl Mechanisms {
    /// A world with no units, and none of the state that snapshots hold.
    pub fn empty_world(&self) -> World {
        let mut world = World::new();
        self.scratch.iter().for_each(|add| add(&mut world));
        world.insert_resource(self.clone());
        world
    }
}
