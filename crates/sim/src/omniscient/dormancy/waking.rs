//! Makes a dormant man a full agent again, where he is and as he is moving.

use bevy::prelude::*;
use warhive_scenario::{State, UnitId};
use warhive_tactics::RngPurpose;

use super::{
    agent_parts::{AgentParts, MindsSetAside},
    body_minds::{BodyMind, BodyMinds, address_to},
};
use crate::{
    agent::MoraleState,
    core::{
        Body, Clock, DormantMen, DormantTroops, Identity, Posture, RankSupport, Roster, Rules,
        ThinkSchedule,
    },
    formation::{Formation, Formations, RankPlace},
    knowledge::{Superiors, Surroundings, WorkTargets},
    omniscient::{
        combat::Missiles,
        messaging::Destination,
        world::{TrueState, gather_impetus},
    },
};

/// His body's mind, made his own.
fn parts_for(
    rules: &Rules,
    mind: &BodyMind,
    formation: Option<&Formation>,
    (men, row): (&DormantMen, usize),
) -> AgentParts {
    let (mut parts, man, (position, velocity)) = (mind.parts.clone(), men.men[row], men.place(row));
    let kind = &rules.kinds[men.side][usize::from(man.kind)];
    parts.blackboard.work_targets = WorkTargets::of(kind);
    (parts.member.index, parts.orders.given) = (man.index, man.orders_given);
    let details = parts.mind.task.iter_mut().flat_map(|task| &mut task.registers.details);
    details.for_each(|it| address_to(it, man.index));

    let (orders, formation) = (&mut parts.orders, formation.filter(|_| !men.are_loose));
    if let Some(mut offer) = mind.unweighed.clone() {
        offer.details.iter_mut().for_each(|it| address_to(it, man.index));
        match offer.order.is_standing {
            true => orders.hear_again(offer.order),
            false => orders.offer(offer),
        }
    }
    for order in [&mut orders.held, &mut orders.standing].into_iter().flatten() {
        if let Some(Destination::Slot(slot)) = &mut order.destination {
            slot.hand_to(man.index);
        }
    }

    parts.member.place = formation.map(|_| RankPlace {
        position,
        dated: men.placed,
        velocity,
        is_in_step: men.is_in_step,
        exposure: man.exposure,
        is_lookout: false,
        ranks: RankSupport { front: man.front, depth: man.depth, ..default() },
    });
    if men.are_loose {
        (parts.mind.state, parts.mind.morale_state) = (State::Routed, MoraleState::Routed);
        (parts.mind.routed, parts.member.is_away) = (Some(man.routed), true);
    }
    parts
}

/// Any who are not dormant are passed over. It is for the start of a tick, once the clock has advanced.
pub fn wake(world: &mut World, ids: impl IntoIterator<Item = UnitId>) {
    let (rules, clock) = (world.resource::<Rules>().clone(), *world.resource::<Clock>());
    for id in ids {
        let own_parts = world.resource_mut::<MindsSetAside>().remove(&id);
        let Some(found @ (men, row)) = world.resource::<DormantTroops>().find(id) else { continue };
        let entity = world.resource::<Roster>().entity(id);
        let (unit, body, superiors) =
            world.entity(entity).components::<(&Identity, &Body, &Superiors)>();
        let (mut body, mut superiors) = (body.clone(), superiors.clone());
        men.update_body(row, &rules, clock.previous(), &mut body);
        gather_impetus(rules.kind(unit), &mut body, f32::INFINITY);
        body.slips = world.resource::<TrueState>().appearance(id).slips;

        let mut parts = own_parts.map_or_else(
            || {
                let mind = &world.resource::<BodyMinds>()[&(unit.side, unit.group)];
                let wait = rules.rng.share(RngPurpose::Stagger, [id.0, 1, 0]);
                let next_report = clock.after(wait * rules.army(unit.side).messages.interval);
                superiors.catch_up(&mind.superiors, next_report, clock);
                parts_for(
                    &rules,
                    mind,
                    world.resource::<Formations>().in_ranks(unit.side, unit.group),
                    found,
                )
            },
            |it| *it,
        );
        parts.controller.slips = body.slips;
        let surroundings = Surroundings { captain: superiors.captain.map(|it| it.id), ..default() };
        let posture: Posture = parts.mind.posture(&parts.orders);

        world.resource_mut::<DormantTroops>().remove(id);
        let schedule = ThinkSchedule::on_waking(&rules, id, clock);
        world.entity_mut(entity).insert((schedule, parts, body, superiors, surroundings, posture));
    }
}

pub fn wake_those_due(world: &mut World) {
    let mut ids = world.resource_mut::<DormantTroops>().take_those_to_wake();
    let formations = world.resource::<Formations>();
    let has_broken_up = |men: &&DormantMen| {
        !men.are_loose && !men.men.is_empty() && formations.in_ranks(men.side, men.group).is_none()
    };
    let loose = world.resource::<DormantTroops>().lists.iter().filter(has_broken_up);
    ids.extend(loose.flat_map(|it| &it.men).map(|man| man.id));
    wake(world, ids);
}

/// Only a full agent can be hurt.
pub fn wake_for_missiles(
    rules: Res<Rules>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    missiles: Res<Missiles>,
    mut dormant: ResMut<DormantTroops>,
) {
    let landing = missiles.0.iter().filter(|it| it.lands <= clock.now);
    dormant.wake_soon(landing.filter_map(|it| it.strikes(&rules, &truth)));
}
