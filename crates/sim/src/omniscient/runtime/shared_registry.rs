//! The finished registry, as a resource.

use std::sync::Arc;

use bevy::prelude::*;

use crate::core::Registry;

/// The finished registry, which a battle and its snapshots share.
#[derive(Resource, Clone, Deref)]
pub struct SharedRegistry(pub Arc<Registry>);

impl SharedRegistry {
    /// A world with no units, and none of the state that snapshots hold.
    pub fn empty_world(&self) -> World {
        let mut world = World::new();
        self.scratch.iter().for_each(|add| add(&mut world));
        world.insert_resource(self.clone());
        world
    }
}
