//! Forms each body as it is deployed, and gives it its turn.

use bevy::prelude::*;

use super::{
    body::{Formation, Formations},
    member::{FormationId, Member},
    ranks::Files,
    roll::{Man, Roll},
};
use crate::{
    geometry::Shape,
    scenario::{Side, UnitId},
    sim::core::{Body, Clock, Identity, Roster, Rules, Start},
};

/// Runs a job on each formation that has living members, with its roll.
fn each_formation<'a>(
    rules: &Rules,
    clock: Clock,
    units: impl Iterator<Item = (&'a Identity, &'a Body, Mut<'a, Member>)>,
    mut job: impl FnMut(FormationId, &mut Roll),
) {
    let members =
        units.filter(|(_, body, member)| member.formation.is_some() && body.fell.is_none());
    let mut men: Vec<_> = members
        .map(|(unit, body, member)| Man {
            id: unit.id,
            position: body.position,
            unit,
            member: member.into_inner(),
        })
        .collect();
    men.sort_by_cached_key(|man| (man.member.formation, man.id));
    for men in men.chunk_by_mut(|a, b| a.member.formation == b.member.formation) {
        if let Some(id) = men[0].member.formation {
            job(id, &mut Roll { rules, clock, side: men[0].unit.side, men });
        }
    }
}

pub fn move_formations(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut formations: ResMut<Formations>,
    mut units: Query<(&Identity, &Body, &mut Member)>,
) {
    let is_due = clock.now.is_multiple_of(rules.think_period) && clock.now > rules.think_period;
    if !is_due || !Side::BOTH.iter().any(|&side| rules.settings.is_drilled(side)) {
        return;
    }
    let mut last = std::mem::take(&mut formations.0);
    each_formation(&rules, *clock, units.iter_mut(), |id, roll| {
        let mut formation = last.remove(&id).unwrap_or_else(|| {
            let army = rules.army(roll.side);
            let line = army.block(Shape::Line, roll.men.len() as u32, None);
            let deployed = match id {
                FormationId::Deployed(side, group) => {
                    rules.scenario.orders_of_battle[side].body(group)
                }
                FormationId::Party(..) => None,
            };
            Formation::loose(
                roll.men[0].member.block.or(deployed.map(|it| it.block)).unwrap_or(line),
            )
        });
        formation.take_turn(roll);
        formations.0.insert(id, formation);
    });
}

pub fn form_up_as_deployed(start: &Start, world: &mut World) {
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
    each_formation(rules, clock, units.iter_mut(world), |id, roll| {
        let FormationId::Deployed(side, group) = id else { return };
        let order = &rules.scenario.orders_of_battle[side];
        let Some(deployed) = order.body(group) else { return };
        // Nobody has this id, so it stands for an officer who has gone off on a plan of his own.
        let mut men = vec![UnitId(u32::MAX); deployed.block.count as usize];
        for man in roll.men.iter_mut() {
            if let Some(place) = order.deployed_unit(man.id).and_then(|it| it.stand.and(it.place)) {
                (men[place as usize], man.member.index) = (man.id, place);
            }
        }
        let files =
            Files::new(deployed.block, deployed.centre, deployed.facing, roll.spacing(), &men);
        let formation = Formation::deployed(roll, files, deployed.leader);
        formations.0.extend(formation.map(|formation| (id, formation)));
    });
    world.insert_resource(formations);
}
