//! What each unit knows: its blackboards, its orders and, for an officer, his picture of the field.
//! `sensing` fills them in, and everything that decides reads them.

mod beliefs;
mod blackboard;
mod body_news;
mod officer;
mod orders;
mod shared_blackboard;
mod situation_map;
mod subordinates;
mod superiors;
mod surroundings;

use bevy::prelude::*;
use warhive_scenario::Rank;

pub use blackboard::{Blackboard, Neighbour, WITHIN_CALL, WatchedOfficer, WorkTargets};
pub use officer::Officer;
pub use orders::{Orders, WeighedOrder};
pub use shared_blackboard::{SharedBlackboard, SharedBlackboards};
pub use situation_map::SituationMap;
pub use subordinates::Subordinates;
pub use superiors::{Superior, Superiors};
pub use surroundings::Surroundings;

use crate::core::{Identity, Registry, Rules};

pub fn register(registry: &mut Registry) {
    registry.shared_state(SharedBlackboards::new);
    registry.unit_state(|unit, world| {
        let (unit, boards) = (&unit.identity, world.resource::<SharedBlackboards>());
        let superiors =
            Superiors::new(world.resource(), *world.resource(), unit, &boards[unit.side]);
        Some((superiors, Surroundings::default()))
    });
    registry.agent_state(|unit, world| first_knowledge(&unit.identity, world));
    registry
        .unit_state(|unit, _| (unit.identity.rank != Rank::Private).then(|| (Officer::default(),)));
}

/// A new unit has read the latest bulletin.
fn first_knowledge(unit: &Identity, world: &World) -> (Blackboard, Orders) {
    let (rules, board) =
        (world.resource::<Rules>(), &world.resource::<SharedBlackboards>()[unit.side]);
    let blackboard = Blackboard {
        work_targets: WorkTargets::of(rules.kind(unit)),
        enemy_base: board.latest().enemy_base,
        ..default()
    };
    let mut orders = Orders::default();
    orders.hear_standing(rules, unit, board.latest(), 0.0, Vec2::ZERO);
    (blackboard, orders)
}
