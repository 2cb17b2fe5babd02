//! What only the inside of a battle can show. The rest is in the integration tests.

use bevy::prelude::*;
use warhive_scenario::{Deed, Input, Rank, Side};

use super::wake;
use crate::{
    agent::Morale,
    core::{DormantTroops, EventKind, Roster, Strain},
    omniscient::{inspect::Unit, tests::battle},
};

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

#[test]
fn a_man_who_wakes_does_not_feel_a_death_again() {
    let mut battle = battle(
        "(opening: Pitched, morale: (enabled: true), command: (doctrine: Paper),
          defenders: (units: [(role: Militia, count: 200)]))",
    );
    battle.run_for(2.0);
    let private =
        |it: &Unit| it.is_dormant && it.side == Side::Defenders && it.rank == Rank::Private;
    let victim = battle.ids(private)[50];
    let place = battle.unit(victim).position;
    let witness =
        battle.ids(|it| private(it) && it.id != victim && it.position.distance(place) < 3.0)[0];
    battle.input(Input::Intervene(victim, Deed::Kill)).unwrap();
    battle.run_until(1.0, |it| matches!(it, EventKind::Death { .. }));
    battle.world.resource_mut::<DormantTroops>().wake_soon([witness]);
    battle.run_for(0.5);
    let shock = battle.part::<Morale>(witness).strains[Strain::Losses as usize];
    assert!((shock / 0.14 - 1.0).abs() < 0.05, "{shock}");
}

#[test]
fn going_dormant_leaves_nothing_behind() {
    let mut battle = battle(
        "(opening: Pitched, command: (doctrine: Paper), defenders: (units: [(role: Militia, count: 200)]))",
    );
    let sleepers = battle.ids(|it| it.is_dormant);
    battle.world.resource_mut::<DormantTroops>().wake_soon(sleepers.iter().copied());
    battle.run_for(1.0);
    assert!(battle.ids(|it| it.is_dormant).is_empty());
    battle.run_for(9.0);
    assert!(battle.ids(|it| it.is_dormant).len() > 100);
    let on_record: usize = battle.world.removed_components().iter().map(|(_, it)| it.len()).sum();
    assert!(on_record < 100, "{on_record}");
}
