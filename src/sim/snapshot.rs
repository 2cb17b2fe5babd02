//! The whole state of a battle as plain data, and its hash.
//!
//! Every battle is built from a snapshot, its opening included. So a resource or component
//! that is missing here is missing from the first tick, and cannot be forgotten quietly.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

use super::{
    agent::attention::ThinkSchedule,
    clock::Clock,
    combat::{exchange::Exchanges, missiles::Missiles},
    command::{board::SharedBlackboards, officer::Officer, post::MessageQueue},
    deploy::Recruitment,
    events::Events,
    input::Inputs,
    outbox::Outbox,
    referee::Referee,
    rules::Rules,
    tick::Stopwatch,
    unit::{Aggressor, Roster, UnitBundle},
    world::{
        crowd::{self, TrueState},
        economy::Economy,
    },
};
use crate::scenario::Side;

/// The side of a square of ground whose units are stored together, in metres.
const STORED_TOGETHER: f32 = 24.0;

/// A battle at one tick. See [`Battle::snapshot`](crate::Battle::snapshot).
#[derive(Clone)]
pub struct Snapshot {
    pub(super) rules: Rules,
    pub(super) events: Events,
    pub(super) shared: Shared,
    pub(super) units: Vec<UnitRecord>,
}

/// The changing state that belongs to no one unit.
#[derive(Clone, Serialize)]
pub struct Shared {
    pub clock: Clock,
    pub boards: SharedBlackboards,
    pub message_queue: MessageQueue,
    pub economy: Economy,
    pub recruitment: Recruitment,
    pub exchanges: Exchanges,
    pub missiles: Missiles,
    pub referee: Referee,
    pub inputs: Inputs,
}

#[derive(Clone, Serialize)]
pub struct UnitRecord {
    pub unit: UnitBundle,
    pub officer: Option<Box<Officer>>,
}

impl Snapshot {
    pub(super) fn of(world: &World) -> Self {
        Self {
            rules: world.resource::<Rules>().clone(),
            events: world.resource::<Events>().clone(),
            shared: Shared::of(world),
            units: unit_records(world).collect(),
        }
    }

    /// About how many bytes it holds, erring high. A unit's share of the rolls and of the messages
    /// in flight is put at its own size again.
    pub(crate) fn rough_size(&self) -> usize {
        2 * size_of_val(&self.units[..])
    }

    pub(super) fn to_world(&self) -> World {
        let Shared {
            clock,
            boards,
            message_queue,
            economy,
            recruitment,
            exchanges,
            missiles,
            referee,
            inputs,
        } = self.shared.clone();
        let mut world = World::new();
        world.insert_resource(clock);
        world.insert_resource(boards);
        world.insert_resource(message_queue);
        world.insert_resource(economy);
        world.insert_resource(recruitment);
        world.insert_resource(exchanges);
        world.insert_resource(missiles);
        world.insert_resource(referee);
        world.insert_resource(inputs);
        world.insert_resource(self.rules.clone());
        world.insert_resource(self.events.clone());
        world.init_resource::<Outbox>();
        world.init_resource::<Roster>();
        world.init_resource::<TrueState>();
        world.init_resource::<Stopwatch>();
        // Those who think together and stand together are stored so, and a tick reads memory in runs.
        let mut records: Vec<_> = self.units.iter().collect();
        records.sort_by_cached_key(|UnitRecord { unit, .. }| {
            let square = (unit.body.position / STORED_TOGETHER).as_uvec2();
            (ThinkSchedule::turn_of(&self.rules, unit.identity.id), square.x, square.y)
        });
        records.into_iter().for_each(|record| record.clone().spawn(&mut world));
        world.run_system_once(crowd::publish).expect("its resources were just inserted");
        world
    }
}

impl Shared {
    fn of(world: &World) -> Self {
        Self {
            clock: *world.resource::<Clock>(),
            boards: world.resource::<SharedBlackboards>().clone(),
            message_queue: world.resource::<MessageQueue>().clone(),
            economy: world.resource::<Economy>().clone(),
            recruitment: world.resource::<Recruitment>().clone(),
            exchanges: world.resource::<Exchanges>().clone(),
            missiles: world.resource::<Missiles>().clone(),
            referee: world.resource::<Referee>().clone(),
            inputs: world.resource::<Inputs>().clone(),
        }
    }
}

impl UnitRecord {
    pub fn spawn(self, world: &mut World) {
        let index = self.unit.identity.id.index();
        let entity = match (self.unit.identity.side, self.officer) {
            (Side::Defenders, None) => world.spawn(self.unit).id(),
            (Side::Defenders, Some(officer)) => world.spawn((self.unit, *officer)).id(),
            (Side::Aggressors, None) => world.spawn((self.unit, Aggressor)).id(),
            (Side::Aggressors, Some(officer)) => world.spawn((self.unit, *officer, Aggressor)).id(),
        };
        let roster = &mut world.resource_mut::<Roster>().0;
        roster.resize(roster.len().max(index + 1), Entity::PLACEHOLDER);
        roster[index] = entity;
    }

    fn of(entity: EntityRef) -> Self {
        fn part<T: Component + Clone>(entity: EntityRef) -> T {
            entity.get::<T>().expect("a unit has every part of its bundle").clone()
        }
        Self {
            unit: UnitBundle {
                identity: part(entity),
                body: part(entity),
                schedule: part(entity),
                blackboard: part(entity),
                superiors: part(entity),
                orders: part(entity),
                mind: part(entity),
                morale: part(entity),
                registers: part(entity),
                intent: part(entity),
                proposals: part(entity),
                controller: part(entity),
            },
            officer: entity.get::<Officer>().cloned().map(Box::new),
        }
    }
}

fn unit_records(world: &World) -> impl Iterator<Item = UnitRecord> {
    let entities = world.resource::<Roster>().0.iter();
    entities.map(|&entity| UnitRecord::of(world.entity(entity)))
}

pub fn hash(world: &World) -> u64 {
    fn feed(hasher: &mut Xxh3Default, buffer: Vec<u8>, state: &impl Serialize) -> Vec<u8> {
        let mut bytes = postcard::to_extend(state, buffer).expect("state is plain data");
        hasher.update(&bytes);
        bytes.clear();
        bytes
    }
    let mut hasher = Xxh3Default::new();
    let mut buffer = feed(&mut hasher, Vec::new(), &Shared::of(world));
    for record in unit_records(world) {
        buffer = feed(&mut hasher, buffer, &record);
    }
    hasher.digest()
}
