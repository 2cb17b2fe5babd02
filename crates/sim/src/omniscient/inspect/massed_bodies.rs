//! Each body of a battle of bouts as it truly is, summed up for a map.

use bevy::prelude::*;
use warhive_scenario::{Side, UnitId};
use warhive_tactics::{BodyState, FieldBody, KnownBody, NearbyBodies};

use super::bodies::{BodyOfTroops, Stray, assignment_of};
use crate::{
    formation::FormationRequest,
    omniscient::{
        bouts::{Roll, Rolls, TheField},
        runtime::Battle,
    },
};

/// A crowd of fugitives is shown by about this many of them.
const STRAYS_SHOWN: usize = 80;

/// By its place among the field's bodies.
fn chief_foe(body: &FieldBody) -> Option<u16> {
    let touches = body.manned().filter(|it| it.is_in_contact());
    let touches = touches
        .filter_map(|it| Some((it.engagement.foe?.0, it.engagement.touching.iter().sum::<f32>())));
    let metres = |foe: &u16| touches.clone().filter(|it| it.0 == *foe).map(|it| it.1).sum::<f32>();
    touches.clone().map(|it| it.0).max_by(|a, b| metres(a).total_cmp(&metres(b)))
}

impl Battle {
    /// The share of the stretches of front that touch an enemy which are in a bout, and not in a lull.
    #[doc(hidden)]
    pub fn share_in_bouts(&self) -> f32 {
        let sections = self.world.resource::<TheField>().bodies.iter().flat_map(|it| it.manned());
        sections.clone().filter(|it| it.is_in_bout()).count() as f32
            / sections.filter(|it| it.is_in_contact()).count().max(1) as f32
    }

    fn fugitives(&self, roll: &Roll) -> Vec<Stray> {
        let every = roll.files.iter().map(Vec::len).sum::<usize>().div_ceil(STRAYS_SHOWN).max(1);
        roll.units()
            .step_by(every)
            .map(|id| Stray { at: self.appearances()[id.index()].position, is_running: true })
            .collect()
    }

    pub(super) fn massed_bodies(&self) -> (Vec<BodyOfTroops>, Vec<UnitId>) {
        let (rules, field, rolls) =
            (self.rules(), self.world.resource::<TheField>(), self.world.resource::<Rolls>());
        let on_field = field
            .bodies
            .iter()
            .zip(rolls.iter())
            .zip(0..)
            .filter(|((body, _), _)| body.is_on_field());
        let standing = Side::BOTH.map(|side| {
            let own = on_field
                .clone()
                .filter(|((body, _), _)| (body.side, body.state) == (side, BodyState::Formed));
            own.map(|(_, index)| field.as_known(index)).collect::<Vec<_>>()
        });
        let body = |((body, roll), index): ((&FieldBody, &Roll), u16)| {
            let (officer, is_formed) =
                (roll.leader.or(roll.units().next())?, body.state == BodyState::Formed);
            let men = body.men().round();
            let shape =
                KnownBody { count: if is_formed { men } else { 0.0 }, ..field.as_known(index) };
            let task = self.agent_part(officer, |it| &it.orders).task.as_ref().map(|it| &it.task);
            let (friends, enemies) =
                (&standing[body.side as usize], &standing[body.side.enemy() as usize]);
            let around = NearbyBodies {
                land: &rules.terrain.land,
                own: &shape,
                friends,
                enemies,
                is_true_scale: true,
            };

            let dormant = self.dormant();
            Some(BodyOfTroops {
                side: body.side,
                shape,
                is_compact: is_formed,
                stretches: (body.manned().filter(|_| is_formed))
                    .map(|it| it.stretch.footprint())
                    .collect(),
                foe: chief_foe(body).map(|it| field.bodies[usize::from(it)].group),
                room: men * body.layout.spacing().element_product(),
                mustered: body.mustered as u32,
                routed: if is_formed { 0 } else { men as u32 },
                cohesion: is_formed.then(|| body.mean(|it| it.order)),
                state: dormant.lists[dormant.ranks_of(body.side, Some(body.group))].posture.state,
                shooting: body.mark.is_some().into(),
                part: task.and_then(assignment_of),
                route: match (task, self.agent_part(officer, |it| &it.member).request) {
                    _ if !is_formed => Vec::new(),
                    (Some(task), _) => around.route(task),
                    (_, FormationRequest::March(place, _)) => vec![place],
                    (_, FormationRequest::KeepLine { centre, .. }) => vec![centre.to],
                    _ => Vec::new(),
                },
                strays: if is_formed { Vec::new() } else { self.fugitives(roll) },
                officer,
            })
        };
        let guards = rules.scenario.orders_of_battle.iter().flat_map(|it| &it.guard).copied();
        let is_riding = |&id: &UnitId| {
            self.agent_part(id, |it| &it.orders).errand.is_some() && self.body_of(id).fell.is_none()
        };
        (on_field.filter_map(body).collect(), guards.filter(is_riding).collect())
    }
}
