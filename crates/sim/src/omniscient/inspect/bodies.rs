//! Each body of troops as it truly is, summed up for a map.

use std::{borrow::Cow, collections::BTreeMap};

use bevy::prelude::*;
use warhive_scenario::{Arm, Movement, Rank, Side, State, TaskPurpose, UnitId};
use warhive_tactics::{BodyTask, Goal, KnownBody, KnownMan, NearbyBodies, TaskStep};
use warhive_terrain::{Footprint, centre_of};

use crate::{
    core::{Body, Identity, Rules},
    formation::{Formation, FormationRequest, Member},
    knowledge::SharedBlackboards,
    omniscient::runtime::Battle,
};

/// Men who take up more than this many times the ground of their ranks are no block.
const SCATTERED: f32 = 7.0;

/// Of the men who stand in no block, at most so many of each body are kept.
const MOST_STRAYS: usize = 80;

/// An archer who has shot within this many seconds is shooting.
const SHOOTING: f32 = 6.0;

/// A man who is outside his body's block.
#[derive(Clone, Copy, Debug)]
pub struct Stray {
    pub at: Vec2,
    pub is_running: bool,
}

struct StandingMan<'a> {
    unit: &'a Identity,
    body: Cow<'a, Body>,
    state: State,
    member: &'a Member,
    /// The one in whose ranks he stands.
    formation: Option<&'a Formation>,
}

/// What a body has been told that it is for, where that cannot be seen from how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyAssignment {
    Reserve,
    WaitingToStrike,
    GoingRound,
    Feigning,
    /// Any other task.
    Other,
}

#[derive(Clone, Debug)]
pub struct BodyOfTroops {
    pub side: Side,
    /// Those of it who have not run. Its `group` is `None` for the troops who are in no group.
    pub shape: KnownBody,
    /// Whether they stand near enough together to be drawn as a block.
    pub is_compact: bool,
    /// In a battle of bouts, the ground of each stretch of its line, which a fight may have bent.
    pub stretches: Vec<Footprint>,
    /// In such a battle, the group of the enemy that it touches along the most ground.
    pub foe: Option<u8>,
    /// The square metres that they would take up in their ranks.
    pub room: f32,
    pub mustered: u32,
    pub routed: u32,
    pub cohesion: Option<f32>,
    /// The commonest state of those who have not run, and the share of them who are shooting.
    pub state: State,
    pub shooting: f32,
    pub part: Option<BodyAssignment>,
    /// Where its orders will take it.
    pub route: Vec<Vec2>,
    /// Some of those who are outside its block.
    pub strays: Vec<Stray>,
    /// Its officer, or else any of its men.
    pub officer: UnitId,
}

#[derive(Default)]
struct BodyMembers<'a> {
    standing: Vec<StandingMan<'a>>,
    routed: Vec<Vec2>,
    mustered: u32,
    task: Option<&'a BodyTask>,
    officer: Option<UnitId>,
}

fn shape_of(rules: &Rules, side: Side, group: Option<u8>, members: &BodyMembers) -> KnownBody {
    let (men, spacing) = (&members.standing, rules.spacing[side]);
    if men.is_empty() {
        let centre = centre_of(members.routed.iter().copied()).unwrap_or_default();
        return KnownBody { group, centre, facing: Vec2::X, ..default() };
    }
    // Men in the ranks turn to fight, and the body does not.
    let ranks: Vec2 =
        men.iter().filter(|it| it.formation.is_some()).map(|it| it.member.facing).sum();
    let as_seen = |StandingMan { unit, body, state, .. }: &StandingMan| KnownMan {
        position: body.position,
        velocity: (body.position - body.last_position) * rules.settings.tick_rate as f32,
        facing: ranks.try_normalize().unwrap_or(body.facing),
        kind: unit.kind,
        is_injured: false,
        is_fighting: matches!(state, State::Attack | State::Defend),
        age: 0.0,
    };
    let men: Vec<_> = men.iter().map(as_seen).collect();
    let shape = KnownBody::estimate(&men, &rules.kinds[side], spacing);
    // An onlooker sees a fight begin sooner than a General would count it.
    let fighting = men.iter().filter(|man| man.is_fighting).count() as f32;
    let is_engaged = fighting >= (0.2 * shape.half.y / spacing).max(2.0).min(shape.count);
    KnownBody { group, is_engaged, ..shape }
}

/// Where most of its men are making for.
fn destination(members: &BodyMembers) -> Option<Vec2> {
    let places = members.standing.iter().filter_map(|it| match it.member.request {
        FormationRequest::March(place, _) | FormationRequest::Attack(Some(place)) => Some(place),
        FormationRequest::KeepLine { centre, .. } => Some(centre.to),
        _ => None,
    });
    centre_of(places.clone()).filter(|_| 2 * places.count() > members.standing.len())
}

pub(super) fn assignment_of(task: &BodyTask) -> Option<BodyAssignment> {
    match (task.steps.get(usize::from(task.step))?, task.purpose) {
        (TaskStep::Go(_, Goal::Flank(_)), _) => Some(BodyAssignment::GoingRound),
        (TaskStep::Go(Movement::Flee, _), _) => Some(BodyAssignment::Feigning),
        (TaskStep::Escort(_), _) | (TaskStep::Hold(_), TaskPurpose::Strike) => {
            Some(BodyAssignment::WaitingToStrike)
        }
        (TaskStep::Hold(_), TaskPurpose::Reserve) => Some(BodyAssignment::Reserve),
        _ => Some(BodyAssignment::Other),
    }
}

impl BodyOfTroops {
    /// Its shape, but no deeper than its number could fill, so that a ragged body does not look strong.
    pub fn block(&self) -> KnownBody {
        let half = self.shape.half;
        KnownBody {
            centre: self.middle_of_the_line().unwrap_or(self.shape.centre),
            half: half.with_x(half.x.min(self.room / (3.0 * half.y.max(1.0)))),
            ..self.shape
        }
    }

    /// A fight can take every stretch far from the ground that the body holds. Wings that have wheeled in do not
    /// move the median.
    fn middle_of_the_line(&self) -> Option<Vec2> {
        let mean = centre_of(self.stretches.iter().map(|it| it.centre))?;
        let mut ahead = Vec::from_iter(
            self.stretches.iter().map(|it| (it.centre - mean).dot(self.shape.facing)),
        );
        ahead.sort_by(f32::total_cmp);
        Some(mean + self.shape.facing * ahead[(ahead.len() - 1) / 2])
    }

    pub fn arm(&self) -> Arm {
        self.shape.arm()
    }
}

impl Battle {
    /// The General, or the captain who has taken his place.
    #[doc(hidden)]
    pub fn commander(&self, side: Side) -> UnitId {
        self.world.resource::<SharedBlackboards>()[side].commander
    }

    /// Each body that has anyone on the field, and every courier.
    #[doc(hidden)]
    pub fn bodies(&self) -> (Vec<BodyOfTroops>, Vec<UnitId>) {
        let (rules, clock) = (self.rules(), self.clock());
        if rules.has_bouts {
            return self.massed_bodies();
        }
        let (mut by_body, mut couriers) = (BTreeMap::<_, BodyMembers>::new(), Vec::new());
        for id in (0..self.units().len() as u32).map(UnitId) {
            let (unit, body, state) =
                (self.own::<Identity>(id), self.body_of(id), self.state_of(id));
            let (orders, member) =
                (self.agent_part(id, |it| &it.orders), self.agent_part(id, |it| &it.member));
            let formation = self.place_of(id).and_then(|(formation, _)| formation);
            couriers
                .extend(orders.errand.as_ref().filter(|_| body.fell.is_none()).map(|_| unit.id));
            if orders.guard.is_some() || (unit.rank == Rank::General && formation.is_none()) {
                continue;
            }
            let members = by_body.entry((unit.side, unit.group)).or_default();
            members.mustered += 1;
            match state {
                state if state.has_fallen() || orders.errand.is_some() => continue,
                State::Routed => members.routed.push(body.position),
                _ => members.standing.push(StandingMan { unit, body, state, member, formation }),
            }
            let task = orders.task.as_ref().map(|it| &it.task);
            let is_newer = task.map(|it| it.issued) > members.task.map(|it| it.issued);
            let leads = || {
                rules.scenario.orders_of_battle[unit.side]
                    .body(unit.group)
                    .is_some_and(|it| it.leader == unit.id)
            };
            if is_newer || members.officer.is_none() || (members.task.is_none() && leads()) {
                (members.task, members.officer) = (task.or(members.task), Some(unit.id));
            }
        }
        by_body.retain(|_, members| members.officer.is_some());
        let shapes: Vec<_> = by_body
            .iter()
            .map(|(&(side, group), members)| (side, shape_of(rules, side, group, members)))
            .collect();
        let sides = Side::BOTH.map(|side| {
            let standing = shapes.iter().filter(|(own, shape)| *own == side && shape.count > 0.0);
            standing.map(|&(_, shape)| shape).collect::<Vec<_>>()
        });
        let body = |(members, &(side, shape)): (&BodyMembers, &(Side, KnownBody))| {
            let men = &members.standing;
            let room = shape.count * rules.spacing[side] * rules.spacing[side];
            let in_ranks = men.iter().filter_map(|it| it.formation);
            let ranked = in_ranks.clone().count();
            let is_compact = men.len() >= 3.max(members.routed.len())
                && (2 * ranked > men.len()
                    || 4.0 * shape.half.element_product() < SCATTERED * room);
            let is_stray = |at: &Vec2| !is_compact || shape.nearest_point(*at).distance(*at) > 6.0;
            let strays = men
                .iter()
                .map(|it| it.body.position)
                .filter(is_stray)
                .map(|at| Stray { at, is_running: false });
            let strays: Vec<_> = strays
                .chain(members.routed.iter().map(|&at| Stray { at, is_running: true }))
                .collect();
            let mut states = BTreeMap::new();
            men.iter().for_each(|it| *states.entry(it.state).or_insert(0) += 1);
            let has_shot = |it: &&StandingMan| {
                rules.kind(it.unit).shoots()
                    && it.body.last_strike.is_some_and(|then| clock.since(then) < SHOOTING)
            };
            let (friends, enemies) = (&sides[side as usize], &sides[side.enemy() as usize]);
            let around = NearbyBodies {
                land: &rules.terrain.land,
                own: &shape,
                friends,
                enemies,
                is_true_scale: false,
            };
            BodyOfTroops {
                side,
                shape,
                is_compact,
                stretches: Vec::new(),
                foe: None,
                room,
                mustered: members.mustered,
                routed: members.routed.len() as u32,
                cohesion: (ranked > 0)
                    .then(|| in_ranks.map(|it| it.cohesion).sum::<f32>() / ranked as f32),
                state: states
                    .into_iter()
                    .max_by_key(|&(_, count)| count)
                    .map_or(State::Routed, |(state, _)| state),
                shooting: men.iter().filter(has_shot).count() as f32 / shape.count.max(1.0),
                part: members.task.and_then(assignment_of),
                route: match members.task {
                    _ if men.is_empty() => Vec::new(),
                    Some(task) => around.route(task),
                    None => destination(members).into_iter().collect(),
                },
                strays: strays
                    .iter()
                    .step_by(strays.len().div_ceil(MOST_STRAYS).max(1))
                    .copied()
                    .collect(),
                officer: members.officer.expect("the others were left out"),
            }
        };
        (by_body.values().zip(&shapes).map(body).collect(), couriers)
    }
}
