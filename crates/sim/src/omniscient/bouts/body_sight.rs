//! Tells the officers of each body what it sees, and has its leader make its one report. A commander
//! also sees bodies for himself.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use warhive_scenario::Side;
use warhive_tactics::{BodyState, FieldBody, Section};

use super::roll::{Rolls, TheField};
use crate::{
    core::{Body, Clock, EventKind, Events, FactorsInForce, Identity, Rules, ThinkSchedule},
    knowledge::{Blackboard, Officer, Orders, Superiors},
    omniscient::{
        messaging::{ATTENDED, BodyNews, Contact, SquadReport},
        world::TrueState,
    },
};

/// An officer looks over the whole field once in so many seconds.
const SURVEYS: f32 = 10.0;

struct Eyes<'a> {
    rules: &'a Rules,
    clock: Clock,
    field: &'a TheField,
    rolls: &'a Rolls,
    truth: &'a TrueState,
    unit: &'a Identity,
    position: Vec2,
    /// The body in whose ranks he stands.
    own: Option<&'a FieldBody>,
}

impl Eyes<'_> {
    fn metres_to(&self, index: u16) -> f32 {
        let ground = self.field.ground_of(index);
        match self.own {
            Some(own) => self
                .field
                .ground_of(self.field.index_of(own.side, own.group) as u16)
                .distance(ground),
            None => ground.nearest_point(self.position).distance(self.position),
        }
    }

    fn news_of(&self, index: u16) -> BodyNews {
        let (body, metres) = (&self.field.bodies[usize::from(index)], self.metres_to(index));
        // It is the body that miscounts, whichever of its units speaks for it.
        let observer = 2 * self.own.map_or(0, |it| u32::from(it.group) + 1) + self.unit.side as u32;
        BodyNews {
            side: body.side,
            group: body.group,
            body: match body.side == self.unit.side {
                true => self.field.as_known(index),
                false => self.field.as_seen(self.rules.for_the_field(), observer, index, metres),
            },
            is_broken: body.state != BodyState::Formed,
            dated: self.clock.now,
            metres,
        }
    }

    /// The nearest men of the nearest of these bodies that are the enemy's, those who stand first.
    fn contacts(&self, seen: &[u16]) -> ArrayVec<Contact, ATTENDED> {
        let enemies = seen.iter().copied().filter(|&it| {
            let body = &self.field.bodies[usize::from(it)];
            body.side != self.unit.side && body.is_on_field()
        });
        let Some(index) = enemies.min_by(|&a, &b| self.metres_to(a).total_cmp(&self.metres_to(b)))
        else {
            return default();
        };
        let (body, roll) =
            (&self.field.bodies[usize::from(index)], &self.rolls[usize::from(index)]);
        let contact = |(at, section): (usize, &Section)| {
            let (id, ground) =
                (roll.unit_near(at as f32 + 0.5, body)?, section.stretch.footprint());
            let position = ground.nearest_point(self.position);
            Some(Contact {
                position,
                velocity: section.velocity,
                fleeing: body.is_turned_away,
                is_turned: section.guard().dot((self.position - position).normalize_or_zero())
                    < self.rules.front,
                is_fighting: section.is_in_contact(),
                ..Contact::of(id, &self.truth.appearance(id), self.clock.now)
            })
        };
        let mut contacts: ArrayVec<_, 8> = body
            .sections
            .iter()
            .enumerate()
            .filter(|it| it.1.is_manned())
            .filter_map(contact)
            .collect();
        contacts.sort_by(|a, b| {
            a.position
                .distance_squared(self.position)
                .total_cmp(&b.position.distance_squared(self.position))
        });
        contacts.into_iter().take(ATTENDED).collect()
    }
}

pub fn see_bodies(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    clock: Res<Clock>,
    field: Res<TheField>,
    rolls: Res<Rolls>,
    truth: Res<TrueState>,
    mut events: ResMut<Events>,
    mut agents: Query<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Orders,
        &mut Superiors,
        &mut Blackboard,
        Option<&mut Officer>,
    )>,
) {
    let (clock, mut sightings) = (*clock, Vec::new());
    for (schedule, unit, body, orders, mut superiors, mut blackboard, officer) in
        agents.iter_mut().filter(|it| it.0.looks)
    {
        let index =
            unit.group.filter(|_| schedule.is_carried).map(|it| field.index_of(unit.side, it));
        let own = index.map(|it| &field.bodies[it]);
        let eyes = Eyes {
            rules: &rules,
            clock,
            field: &field,
            rolls: &rolls,
            truth: &truth,
            unit,
            position: body.position,
            own,
        };
        let surveys = officer
            .as_ref()
            .is_some_and(|it| clock.since(it.surveyed) >= SURVEYS || it.surveyed == 0);
        let is_commander = officer.as_ref().is_some_and(|it| it.situation.is_some());
        let by_himself: Vec<_> = match own.is_none() && is_commander && surveys {
            true => field
                .seen_from(
                    rules.for_the_field(),
                    body.position,
                    rules.kind(unit).sight * factors.of(unit.id).sight,
                )
                .collect(),
            false => Vec::new(),
        };
        let seen = own.map_or(&by_himself, |it| &it.seen);
        if own.is_some() || (!seen.is_empty() && blackboard.nearest_in_sight().is_none()) {
            let contacts = eyes.contacts(seen);
            if let Some(nearest) = contacts.first() {
                superiors.last_contact = Some(clock.now);
                if blackboard.enemies.is_empty() {
                    blackboard.has_news = true;
                    sightings.push((*unit, nearest.position));
                }
                blackboard.enemies = contacts;
            }
            blackboard.enemies.retain(|it| clock.since(it.seen) <= rules.settings.senses.memory);
        }

        let Some(mut officer) = officer else { continue };
        let on_field =
            seen.iter().copied().filter(|&it| field.bodies[usize::from(it)].is_on_field());
        let all = on_field.chain(index.map(|it| it as u16));
        if surveys {
            // He drew his army up himself, and need not wait for reports to know where.
            let is_first = std::mem::replace(&mut officer.surveyed, clock.now) == 0;
            if let Some(situation) =
                officer.situation.as_mut().filter(|it| is_first && it.opened == 0)
            {
                let own = field
                    .bodies
                    .iter()
                    .zip(0..)
                    .filter(|it| it.0.side == unit.side && it.0.is_on_field());
                own.for_each(|it| situation.bodies.note(unit.side, eyes.news_of(it.1), clock));
            }
            if orders.task.is_some() {
                let standing = all.clone().map(|it| eyes.news_of(it)).filter(|it| !it.is_broken);
                officer.bodies_in_sight.each_mut().into_iter().for_each(Vec::clear);
                standing.for_each(|it| officer.bodies_in_sight[it.side].push(it.body));
            }
            if let Some(situation) = &mut officer.situation {
                all.clone()
                    .for_each(|it| situation.bodies.note(unit.side, eyes.news_of(it), clock));
                blackboard.in_sight().for_each(|&it| situation.note_enemy(it, None, clock.now));
            }
        }
        let leads = index.is_some_and(|it| rolls[it].leader == Some(unit.id));
        if leads && superiors.report_is_due(clock, &blackboard) {
            let is_told = |&it: &u16| {
                Some(usize::from(it)) == index || field.bodies[usize::from(it)].side != unit.side
            };
            let bodies = all.filter(is_told).map(|it| eyes.news_of(it)).collect();
            let report = SquadReport {
                bodies,
                enemies: blackboard.in_sight().take(2).copied().collect(),
                ..default()
            };
            officer.hold_to_pass_on(Box::new(report), Vec2::ZERO, clock);
        }
    }
    sightings
        .sort_unstable_by_key(|it: &(Identity, Vec2)| (it.0.side == Side::Aggressors, it.0.id));
    sightings
        .into_iter()
        .for_each(|(unit, position)| events.record(&unit, EventKind::Sighting { position }));
}
