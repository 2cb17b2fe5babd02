//! Puts both armies on the field.

use std::f32::consts::PI;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use warhive_scenario::{PerSide, Rank, Scenario, Side};
use warhive_tactics::{RandomStreams, RngPurpose, in_disc};

use super::{shared_registry::SharedRegistry, snapshot::storage_key, stations::draw_up};
use crate::{
    core::{BattleStart, Identity, NewUnit, Registry, Roster, Rules},
    omniscient::bouts::starts_in_the_ranks,
    omniscient::{
        dormancy::starts_dormant,
        messaging::HEIRS,
        world::{generate_map, publish},
    },
};

/// The state before the first tick.
pub fn opening(registry: SharedRegistry, scenario: &Scenario, seed: u64) -> World {
    let rng = RandomStreams { seed };
    let (terrain, sites) = generate_map(scenario, rng);
    let rules = Rules::new(scenario, rng, terrain, &registry.changes);
    let (field, generals) = draw_up(&rules, &registry.generals);
    let armies = PerSide::from_fn(|side| army(&rules, side, &field));
    let start = BattleStart { armies, rules, sites, field, generals };

    let mut world = registry.empty_world();
    registry.shared.iter().for_each(|state| (state.create)(&start, &mut world));
    let mut units: Vec<_> = Side::BOTH.into_iter().flat_map(|side| &start.armies[side]).collect();
    units.sort_by_cached_key(|it| {
        storage_key(&start.rules, it.identity.id, it.position, !it.is_dormant)
    });
    world.insert_resource(Roster(vec![Entity::PLACEHOLDER; units.len()]));
    units.into_iter().for_each(|unit| spawn_unit(&registry, unit, &mut world));
    registry.preparations.iter().for_each(|prepare| prepare(&start, &mut world));
    world.run_system_once(publish).expect("its resources were just inserted");
    world
}

/// Spawns a unit, with all the state that is registered for units.
pub fn spawn_unit(registry: &Registry, unit: &NewUnit, world: &mut World) {
    let mut entity = world.spawn_empty();
    registry.units.iter().for_each(|state| (state.create)(unit, &mut entity));
    let entity = entity.id();
    let (roster, index) = (&mut world.resource_mut::<Roster>().0, unit.identity.id.index());
    roster.resize(roster.len().max(index + 1), entity);
    roster[index] = entity;
}

/// Where each unit stands and how it faces, now that its General has had his say.
fn stands(rules: &Rules, side: Side, field: &warhive_tactics::Field) -> Vec<Option<(Vec2, Vec2)>> {
    let deployed = &rules.scenario.orders_of_battle[side];
    let mut stands: Vec<_> = deployed.units.iter().map(|it| it.stand).collect();
    let (mut moved, mut men) = (Vec2::ZERO, 0.0);
    for (body, group) in field.bodies.iter().filter(|it| it.side == side).zip(&deployed.groups) {
        (moved, men) = (moved + (body.centre - group.centre) * body.mustered, men + body.mustered);
        if (body.centre, body.facing, Some(body.layout))
            != (group.centre, group.facing, group.layout)
        {
            let places = body.layout.unit_places(group.block.count as usize);
            for (stand, unit) in
                stands.iter_mut().zip(&deployed.units).filter(|it| it.1.group == Some(body.group))
            {
                let (offset, facing) = places[unit.place.unwrap_or(0) as usize];
                *stand =
                    Some((body.centre + body.facing.rotate(offset), body.facing.rotate(facing)));
            }
        }
    }
    // He and his guard go with the army, unless the file has placed him.
    let goes_too = moved != Vec2::ZERO && rules.army(side).general.fields.at.is_none();
    for (stand, _) in
        stands.iter_mut().zip(&deployed.units).filter(|it| goes_too && it.1.group.is_none())
    {
        *stand = stand
            .map(|(at, facing)| (rules.terrain.land.nearest_open(at + moved / men, 1.5), facing));
    }
    stands
}

fn army(rules: &Rules, side: Side, field: &warhive_tactics::Field) -> Vec<NewUnit> {
    let (deployed, stands) = (&rules.scenario.orders_of_battle[side], stands(rules, side, field));
    let has_ranks = rules.settings.has_officers(side);
    let units = deployed.units.iter().zip(1..).map(|(unit, number)| {
        let identity = Identity {
            id: deployed.id(number as usize - 1),
            side,
            rank: if has_ranks { unit.rank } else { Rank::Private },
            kind: unit.kind,
            group: unit.group,
            number,
            home_spot: home_spot(rules, side, number),
        };
        let (position, facing) = match stands[number as usize - 1] {
            Some((position, facing)) => {
                // Without this unevenness, every seed of a pitched battle would begin alike.
                let mut rng = rules.rng.stream(RngPurpose::Deploy, identity.id, 0);
                (position + in_disc(&mut rng, 0.15), facing)
            }
            None => (identity.home_spot, rules.terrain.base(side).forward),
        };
        let is_dormant = if rules.has_bouts {
            starts_in_the_ranks(rules, &identity)
        } else {
            starts_dormant(rules, &identity)
        };
        NewUnit { identity, position, facing, men: unit.men as u16, is_dormant }
    });
    let mut units: Vec<_> = units.collect();
    // Those who are next in command must be ready to take it.
    let captains = units.iter_mut().filter(|it| it.identity.rank == Rank::Captain);
    captains.take(if rules.has_bouts { 0 } else { HEIRS }).for_each(|it| it.is_dormant = false);
    units
}

/// A sunflower's spiral fills the yard evenly. Recruits start again from its centre.
pub fn home_spot(rules: &Rules, side: Side, number: u32) -> Vec2 {
    let base = rules.terrain.base(side);
    let size = rules.scenario.orders_of_battle[side].units.len() as u32;
    let outwards = (((number - 1) % size) as f32 + 0.5) / size.max(12) as f32;
    let turn = Vec2::from_angle(number as f32 * PI * (3.0 - 5f32.sqrt()));
    base.yard + turn.rotate(base.forward) * outwards.sqrt() * 0.85 * base.radius
}
