//! What only the inside of a battle can show. The rest is in the integration tests.

use bevy::prelude::*;
use warhive_scenario::{Rank, Side};

use super::wake;
use crate::{core::Roster, omniscient::tests::battle};

#[test]
fn a_man_who_wakes_has_every_component_of_one_who_never_slept() {
    let mut battle = battle(
        "(opening: Pitched, command: (doctrine: Paper), defenders: (units: [(role: Militia, count: 200)]))",
    );
    let captains = |is_dormant| {
        battle.ids(|it| {
            (it.side, it.rank, it.is_dormant) == (Side::Defenders, Rank::Captain, is_dormant)
        })
    };
    let (dormant, agent) = (captains(true)[0], captains(false)[0]);
    let archetype =
        |world: &World, id| world.entity(world.resource::<Roster>().entity(id)).archetype().id();
    assert_ne!(archetype(&battle.world, dormant), archetype(&battle.world, agent));
    wake(&mut battle.world, [dormant]);
    assert_eq!(archetype(&battle.world, dormant), archetype(&battle.world, agent));
}
