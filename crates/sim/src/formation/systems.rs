//! Forms each body as it is deployed, and gives it its turn.

use std::collections::BTreeMap;

use bevy::prelude::*;
use warhive_scenario::{Side, UnitId};
use warhive_terrain::Shape;

use super::{
    lifecycle::{Formation, Formations},
    living_members::{LivingMember, LivingMembers},
    member::{FormationId, Member},
    ranks::Files,
};
use crate::core::{
    BattleStart, Body, Clock, Identity, RUN, Roster, Rules, TickThreads, Units, runs,
};

/// The living members of each formation that has any, in no order.
type Members<'a> = BTreeMap<FormationId, (Side, Vec<LivingMember<'a>>)>;

fn add_members<'a>(
    all: &mut Members<'a>,
    rules: &'a Rules,
    units: impl Iterator<Item = (&'a Identity, &'a Body, &'a mut Member)>,
) {
    let mut units = units
        .filter_map(|it| Some((it.2.formation.filter(|_| it.1.fell.is_none())?, it)))
        .peekable();
    // Those who are stored together mostly stand together, so few need their formation looked up.
    while let Some(&(id, (unit, ..))) = units.peek() {
        let (_, men) = all.entry(id).or_insert((unit.side, Vec::new()));
        while let Some((_, (unit, body, member))) = units.next_if(|it| it.0 == id) {
            men.push(LivingMember {
                id: unit.id,
                rank: unit.rank,
                position: body.position,
                kind: rules.kind(unit),
                member,
            });
        }
    }
}

pub fn move_formations(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut formations: ResMut<Formations>,
    threads: Res<TickThreads>,
    mut units: Units<(&Identity, &Body, &mut Member)>,
) {
    let is_due = clock.now.is_multiple_of(rules.think_period) && clock.now > rules.think_period;
    if !is_due {
        return;
    }
    // Each thread sorts some units into their formations, and then each takes some formations.
    let mut found: Vec<_> = (0..threads.size()).map(|_| Members::new()).collect();
    threads.share(runs(&mut units, 8 * RUN), &mut found, |(_, (units, bodies, members)), found| {
        let units = units.iter().zip(bodies).zip(members);
        add_members(found, &rules, units.map(|((unit, body), member)| (unit, body, member)));
    });
    let mut turns = BTreeMap::new();
    for (id, (side, men)) in found.into_iter().flatten() {
        turns.entry(id).or_insert_with(|| (side, formations.0.remove(&id), Vec::new())).2.push(men);
    }
    threads.each(turns.iter_mut().map(|it| (it.1.0, it)), |(id, (side, formation, parts))| {
        let mut men = parts.pop().unwrap_or_default();
        parts.drain(..).for_each(|part| men.extend(part));
        let mut living = LivingMembers::collect(&rules, *clock, *side, men);
        let formation = formation.get_or_insert_with(|| {
            let line = rules.army(living.side).block(Shape::Line, living.men.len() as u32, None);
            let deployed = match *id {
                FormationId::Deployed(side, group) => {
                    rules.scenario.orders_of_battle[side].body(group)
                }
                FormationId::Party(..) => None,
            };
            Formation::loose(
                living.men[0].member.block.or(deployed.map(|it| it.block)).unwrap_or(line),
            )
        });
        formation.update_formation(&mut living);
    });
    formations.0 =
        turns.into_iter().filter_map(|(id, (_, formation, _))| Some((id, formation?))).collect();
}

pub fn form_up_as_deployed(start: &BattleStart, world: &mut World) {
    let (rules, clock) = (&start.rules, *world.resource::<Clock>());
    for unit in Side::BOTH.into_iter().flat_map(|side| &start.armies[side]) {
        let (unit, entity) = (&unit.identity, world.resource::<Roster>().entity(unit.identity.id));
        let has_own_plan = rules.scenario.orders_of_battle[unit.side].plans.contains_key(&unit.id);
        if let Some(mut member) = world.get_mut::<Member>(entity).filter(|_| !has_own_plan) {
            member.formation = Member::own_formation(rules, unit);
        }
    }
    let mut formations = Formations::default();
    let mut units = world.query::<(&Identity, &Body, &mut Member)>();
    let units = units.iter_mut(world).map(|(unit, body, member)| (unit, body, member.into_inner()));
    let mut members = Members::new();
    add_members(&mut members, rules, units);
    for (id, (side, men)) in members {
        let FormationId::Deployed(_, group) = id else { continue };
        let living = &mut LivingMembers::collect(rules, clock, side, men);
        let order = &rules.scenario.orders_of_battle[side];
        let Some(deployed) = order.body(group) else { continue };
        // Nobody has this id, so it stands for an officer who has gone off on a plan of his own.
        let mut men = vec![UnitId(u32::MAX); deployed.block.count as usize];
        for man in living.men.iter_mut() {
            if let Some(place) = order.deployed_unit(man.id).and_then(|it| it.stand.and(it.place)) {
                (men[place as usize], man.member.index) = (man.id, place);
            }
        }
        let files =
            Files::new(deployed.block, deployed.centre, deployed.facing, living.spacing(), &men);
        let formation = Formation::deployed(living, files, deployed.leader);
        formations.0.extend(formation.map(|formation| (id, formation)));
    }
    world.insert_resource(formations);
}
