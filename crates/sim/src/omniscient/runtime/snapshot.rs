//! The whole state of a battle as plain data, and its hash. The registry says what that state is.

use std::{
    panic::{RefUnwindSafe, UnwindSafe},
    sync::Arc,
};

use bevy::prelude::*;
use warhive_scenario::{Input, UnitId};
use xxhash_rust::xxh3::Xxh3Default;

use super::{given::Given, shared_registry::SharedRegistry};
use crate::core::{
    Body, Encoded, Identity, Roster, Rules, SavedColumn, SavedResource, ThinkSchedule,
};

/// The least that a unit takes up outside its own components.
const SHARED_BYTES: usize = 200;
/// The side of a square of ground whose units are stored together, in metres.
const STORED_TOGETHER: f32 = 24.0;

/// Those who think together and stand together are stored so, and a tick reads memory in runs.
/// Those who are not full agents keep the order of their ids, which is that of their body's arrays.
pub(super) fn storage_key(
    rules: &Rules,
    id: UnitId,
    position: Vec2,
    is_agent: bool,
) -> (u32, [u32; 2]) {
    let place = (position / STORED_TOGETHER).as_uvec2().to_array();
    if is_agent { (ThinkSchedule::turn_of(rules, id), place) } else { default() }
}

/// A battle at one tick. See [`Battle::snapshot`](crate::Battle::snapshot).
#[derive(Clone)]
pub struct Snapshot(Arc<SnapshotData>);

struct SnapshotData {
    registry: SharedRegistry,
    shared: Vec<Box<dyn SavedResource>>,
    units: Vec<Box<dyn SavedColumn>>,
    /// By id.
    storage_keys: Vec<(u32, [u32; 2])>,
    /// How many it has been given.
    inputs: usize,
}

// It is never changed, so a panic cannot leave it half changed.
impl UnwindSafe for SnapshotData {}
impl RefUnwindSafe for SnapshotData {}

impl Snapshot {
    pub(super) fn of(world: &World) -> Self {
        let (registry, rules) = (world.resource::<SharedRegistry>(), world.resource::<Rules>());
        let key = |&entity: &Entity| {
            let (unit, body, is_agent) =
                world.entity(entity).components::<(&Identity, &Body, Has<ThinkSchedule>)>();
            storage_key(rules, unit.id, body.position, is_agent)
        };
        Self(Arc::new(SnapshotData {
            registry: registry.clone(),
            shared: registry.shared.iter().map(|state| (state.save)(world)).collect(),
            units: registry.units.iter().map(|state| (state.save)(world)).collect(),
            storage_keys: world.resource::<Roster>().0.iter().map(key).collect(),
            inputs: world.resource::<Given>().inputs.len(),
        }))
    }

    /// About how many bytes it holds, erring high. A unit's share of the officers' lists, the true state
    /// and the messages in flight is put at its own size again, and [`SHARED_BYTES`].
    #[doc(hidden)]
    pub fn rough_size(&self) -> usize {
        2 * self.0.units.iter().map(|column| column.bytes()).sum::<usize>()
            + SHARED_BYTES * self.0.storage_keys.len()
            + size_of::<(u32, Input)>() * self.0.inputs
    }

    pub(super) fn to_world(&self) -> World {
        self.stored(false)
    }

    /// No result depends on the order in which units are stored.
    pub(super) fn stored(&self, is_reversed: bool) -> World {
        let SnapshotData { registry, shared, units, storage_keys, .. } = &*self.0;
        let mut world = registry.empty_world();
        shared.iter().for_each(|state| state.restore(&mut world));

        let mut ids: Vec<_> = (0..storage_keys.len() as u32).map(UnitId).collect();
        ids.sort_by_key(|id| storage_keys[id.index()]);
        if is_reversed {
            ids.reverse();
        }
        let mut roster = vec![Entity::PLACEHOLDER; ids.len()];
        for id in ids {
            let mut entity = world.spawn_empty();
            units.iter().for_each(|column| column.restore(id, &mut entity));
            roster[id.index()] = entity.id();
        }
        world.insert_resource(Roster(roster));

        world
    }
}

/// An error names the state that could not be serialised.
pub fn state_hash(world: &World) -> Result<u64, String> {
    let (registry, mut hasher) = (world.resource::<SharedRegistry>(), Xxh3Default::new());
    let mut feed = |name: &str, encoded: Encoded| {
        let mut bytes = encoded.map_err(|error| format!("`{name}` cannot be hashed: {error}"))?;
        hasher.update(&bytes);
        bytes.clear();
        Ok::<_, String>(bytes)
    };
    let mut buffer = Vec::new();
    for state in &registry.shared {
        buffer = feed(state.name, (state.encode)(world, buffer))?;
    }
    for &entity in &world.resource::<Roster>().0 {
        for state in &registry.units {
            buffer = feed(state.name, (state.encode)(world.entity(entity), buffer))?;
        }
    }
    Ok(hasher.digest())
}
