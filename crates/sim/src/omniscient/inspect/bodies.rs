//! Each body of troops as it truly is, summed up for a map.

use std::collections::BTreeMap;

use bevy::prelude::*;
use warhive_scenario::{Arm, Purpose, Rank, Side, State, UnitId};
use warhive_tactics::{BodyTask, Goal, KnownBody, KnownMan, Surroundings, TaskStep};
use warhive_terrain::centre_of;

use crate::{
    agent::Mind,
    core::{Body, Identity, Roster, Rules},
    formation::{Formations, Member, Wish},
    knowledge::{Orders, SharedBlackboards},
    omniscient::runtime::Battle,
};

/// Men who take up more than this many times the ground of their ranks are no block.
const SCATTERED: f32 = 7.0;

/// Of the men who stand in no block, at most so many of each body are kept.
const MOST_STRAYS: usize = 80;

/// An archer who has shot within this many seconds is shooting.
const SHOOTING: f32 = 6.0;

/// What a body has been told that it is for, where that cannot be seen from how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Reserve,
    WaitingToStrike,
    GoingRound,
}

#[derive(Clone, Debug)]
pub struct BodyOfTroops {
    pub side: Side,
    /// Those of it who have not run. Its `group` is `None` for the troops who are in no group.
    pub shape: KnownBody,
    /// Whether they stand near enough together to be drawn as a block.
    pub is_compact: bool,
    /// The square metres that they would take up in their ranks.
    pub room: f32,
    pub mustered: u32,
    pub routed: u32,
    pub cohesion: Option<f32>,
    /// The commonest state of those who have not run, and the share of them who are shooting.
    pub state: State,
    pub shooting: f32,
    pub part: Option<Part>,
    /// Where its orders will take it.
    pub route: Vec<Vec2>,
    /// Some of those who are outside its block, and whether each is running away.
    pub strays: Vec<(Vec2, bool)>,
    /// Its officer, or else any of its men.
    pub officer: UnitId,
}

#[derive(Default)]
struct Roll<'a> {
    standing: Vec<(&'a Identity, &'a Body, &'a Mind, &'a Member)>,
    routed: Vec<Vec2>,
    mustered: u32,
    task: Option<&'a BodyTask>,
    officer: Option<UnitId>,
}

fn shape_of(rules: &Rules, side: Side, group: Option<u8>, roll: &Roll) -> KnownBody {
    let (men, spacing) = (&roll.standing, rules.spacing[side]);
    if men.is_empty() {
        let centre = centre_of(roll.routed.iter().copied()).unwrap_or_default();
        return KnownBody { group, centre, facing: Vec2::X, ..default() };
    }
    // Men in the ranks turn to fight, and the body does not.
    let ranks: Vec2 = men.iter().filter(|it| it.3.place.is_some()).map(|it| it.3.facing).sum();
    let as_seen = |&(unit, body, mind, _): &(&Identity, &Body, &Mind, _)| KnownMan {
        position: body.position,
        velocity: (body.position - body.last_position) * rules.settings.tick_rate as f32,
        facing: ranks.try_normalize().unwrap_or(body.facing),
        kind: unit.kind,
        is_injured: false,
        is_fighting: matches!(mind.state, State::Attack | State::Defend),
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
fn destination(roll: &Roll) -> Option<Vec2> {
    let places = roll.standing.iter().filter_map(|it| match it.3.wish {
        Wish::March(place, _) | Wish::Attack(Some(place)) => Some(place),
        Wish::KeepLine(course) => Some(course.to),
        _ => None,
    });
    centre_of(places.clone()).filter(|_| 2 * places.count() > roll.standing.len())
}

fn part_of(task: &BodyTask) -> Option<Part> {
    match (task.steps.get(usize::from(task.step))?, task.purpose) {
        (TaskStep::Go(_, Goal::Flank(_)), _) => Some(Part::GoingRound),
        (TaskStep::Escort(_), _) | (TaskStep::Hold(_), Purpose::Strike) => {
            Some(Part::WaitingToStrike)
        }
        (TaskStep::Hold(_), Purpose::Reserve) => Some(Part::Reserve),
        _ => None,
    }
}

impl BodyOfTroops {
    /// Its shape, but no deeper than its number could fill, so that a ragged body does not look strong.
    pub fn block(&self) -> KnownBody {
        let half = self.shape.half;
        KnownBody {
            half: half.with_x(half.x.min(self.room / (3.0 * half.y.max(1.0)))),
            ..self.shape
        }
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
        let (mut rolls, mut couriers) = (BTreeMap::<_, Roll>::new(), Vec::new());
        for &entity in &self.world.resource::<Roster>().0 {
            let (unit, body, mind, orders, member) =
                self.world
                    .entity(entity)
                    .components::<(&Identity, &Body, &Mind, &Orders, &Member)>();
            couriers
                .extend(orders.errand.as_ref().filter(|_| body.fell.is_none()).map(|_| unit.id));
            if orders.guard.is_some() || (unit.rank == Rank::General && member.place.is_none()) {
                continue;
            }
            let roll = rolls.entry((unit.side, unit.group)).or_default();
            roll.mustered += 1;
            match mind.state {
                state if state.has_fallen() || orders.errand.is_some() => continue,
                State::Routed => roll.routed.push(body.position),
                _ => roll.standing.push((unit, body, mind, member)),
            }
            let task = orders.task.as_ref().map(|it| &it.task);
            let is_newer = task.map(|it| it.issued) > roll.task.map(|it| it.issued);
            let leads = || {
                rules.scenario.orders_of_battle[unit.side]
                    .body(unit.group)
                    .is_some_and(|it| it.leader == unit.id)
            };
            if is_newer || roll.officer.is_none() || (roll.task.is_none() && leads()) {
                (roll.task, roll.officer) = (task.or(roll.task), Some(unit.id));
            }
        }
        rolls.retain(|_, roll| roll.officer.is_some());
        let shapes: Vec<_> = rolls
            .iter()
            .map(|(&(side, group), roll)| (side, shape_of(rules, side, group, roll)))
            .collect();
        let sides = Side::BOTH.map(|side| {
            let standing = shapes.iter().filter(|it| it.0 == side && it.1.count > 0.0);
            standing.map(|it| it.1).collect::<Vec<_>>()
        });
        let body = |(roll, &(side, shape)): (&Roll, &(Side, KnownBody))| {
            let men = &roll.standing;
            let room = shape.count * rules.spacing[side] * rules.spacing[side];
            let in_ranks = men.iter().filter_map(|it| self.world.resource::<Formations>().of(it.3));
            let ranked = in_ranks.clone().count();
            let is_compact = men.len() >= 3.max(roll.routed.len())
                && (2 * ranked > men.len()
                    || 4.0 * shape.half.element_product() < SCATTERED * room);
            let is_stray = |at: &Vec2| !is_compact || shape.nearest_point(*at).distance(*at) > 6.0;
            let strays = men.iter().map(|it| it.1.position).filter(is_stray).map(|at| (at, false));
            let strays: Vec<_> = strays.chain(roll.routed.iter().map(|&at| (at, true))).collect();
            let mut states = BTreeMap::new();
            men.iter().for_each(|it| *states.entry(it.2.state).or_insert(0) += 1);
            let has_shot = |it: &&(&Identity, &Body, _, _)| {
                rules.kind(it.0).shoots()
                    && it.1.last_strike.is_some_and(|then| clock.since(then) < SHOOTING)
            };
            let (friends, enemies) = (&sides[side as usize], &sides[side.enemy() as usize]);
            let around = Surroundings { land: &rules.terrain.land, own: &shape, friends, enemies };
            BodyOfTroops {
                side,
                shape,
                is_compact,
                room,
                mustered: roll.mustered,
                routed: roll.routed.len() as u32,
                cohesion: (ranked > 0)
                    .then(|| in_ranks.map(|it| it.cohesion).sum::<f32>() / ranked as f32),
                state: states.into_iter().max_by_key(|it| it.1).map_or(State::Routed, |it| it.0),
                shooting: men.iter().filter(has_shot).count() as f32 / shape.count.max(1.0),
                part: roll.task.and_then(part_of),
                route: match roll.task {
                    _ if men.is_empty() => Vec::new(),
                    Some(task) => around.route(task),
                    None => destination(roll).into_iter().collect(),
                },
                strays: strays
                    .iter()
                    .step_by(strays.len().div_ceil(MOST_STRAYS).max(1))
                    .copied()
                    .collect(),
                officer: roll.officer.expect("the others were left out"),
            }
        };
        (rolls.values().zip(&shapes).map(body).collect(), couriers)
    }
}
