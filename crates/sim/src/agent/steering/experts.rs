//! The paper's three experts. Each proposes how to steer, and how sure it is. None decides.

use bevy::{math::FloatPow, prelude::*};
use serde::Serialize;
use warhive_scenario::{Flocking, UnitId, UnitKind};
use warhive_tactics::RngPurpose;
use warhive_terrain::centre_of;

use crate::{
    agent::planning::{Intent, Proposal},
    core::{Body, Clock, Identity, Rules, ThinkSchedule, Units},
    formation::{Member, RankPlace},
    knowledge::{Blackboard, Neighbour},
    omniscient::messaging::{Contact, Outbox},
};

/// Speed for each metre still to go, a second. Higher would overshoot between two looks.
const BRAKING: f32 = 2.0;

/// The share of its reach at which a fighter likes to stand.
const FIGHTING_DISTANCE: f32 = 0.75;

/// A unit farther than this from its place, in metres, is not yet part of the flock.
pub const FLOCK_RANGE: f32 = 5.0;

/// On the move, a unit judges its own place poorly: the pull is only this share of the usual.
pub const PULL_ON_THE_MOVE: f32 = 0.15;

/// A unit's gait drifts from one error to the next over this many seconds.
const GAIT_SECONDS: f32 = 12.0;

/// The flocker's confidence while a fighter has yet to close, against the attacker's 1.
const CLOSING_TOGETHER: f32 = 0.2;

/// How far a man in the ranks will go from his place to reach an enemy, in metres.
const STEP_OUT: f32 = 1.5;

/// An expert that the intent did not wake proposes nothing.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Proposals {
    pub pathfinder: Option<Proposal>,
    pub attacker: Option<Proposal>,
    /// Its neighbours' velocity.
    pub flocker: Option<Proposal>,
    /// The mean of those of other programs' experts, with the sum of their confidence.
    pub added: Option<Proposal>,
    /// The flocker's two corrections, which are added to any blend.
    pub cohesion: Vec2,
    pub separation: Vec2,
}

fn sure(velocity: Vec2) -> Option<Proposal> {
    Some(Proposal { velocity, confidence: 1.0 })
}

fn pathfinder(body: &Body, to: Vec2, speed: f32, is_last: bool) -> Vec2 {
    let offset = to - body.position;
    let speed = if is_last { speed.min(BRAKING * offset.length()) } else { speed };
    offset.normalize_or_zero() * speed
}

/// Nobody walks at exactly the line's pace or on its bearing. Each part is from -1 to 1.
pub fn gait(rules: &Rules, clock: Clock, id: UnitId) -> Vec2 {
    let spells = clock.since(0) / GAIT_SECONDS;
    let error = |spell: u32| {
        let bits = rules.rng.hash(RngPurpose::Gait, [id.0, spell, 0]);
        vec2(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / f32::from(i16::MAX)
    };
    error(spells as u32).lerp(error(spells as u32 + 1), spells.fract())
}

fn attacker(kind: &UnitKind, body: &Body, enemy: &Contact, keeps_up: bool) -> Vec2 {
    let towards = (enemy.position - body.position).normalize_or_zero();
    let excess = enemy.gap(body.position, kind.radius) - FIGHTING_DISTANCE * kind.reach;
    // It may keep up with one who draws back, and slows early for one who comes on.
    let along = enemy.velocity.dot(towards);
    let coming = if enemy.fleeing { 0.0 } else { along.min(0.0) / 2.0 };
    let lead = coming + if keeps_up { along.max(0.0) } else { 0.0 };
    let backing = (BRAKING * excess / 2.0).min(0.0);
    towards * (BRAKING * excess + lead).min(kind.run_speed).max(backing)
}

fn separation(weights: &Flocking, kind: &UnitKind, body: &Body, blackboard: &Blackboard) -> Vec2 {
    let push = |neighbour: &Neighbour| {
        let away = body.position - neighbour.position;
        let distance = away.length().max(1e-6);
        let gap = distance - kind.radius - neighbour.radius;
        let crowding = (1.0 - gap / weights.personal_space.max(f32::EPSILON)).clamp(0.0, 1.0);
        away * (crowding * weights.separation / distance)
    };
    // In the ranks nobody is as near as this, and there is nothing to add up.
    let is_near = |it: &Neighbour| {
        let range = 1.01 * (kind.radius + it.radius + weights.personal_space);
        it.position.distance_squared(body.position) < range * range
    };
    match blackboard.neighbours.iter().fold(false, |any, it| any | is_near(it)) {
        true => blackboard.neighbours.iter().map(push).sum(),
        false => Vec2::ZERO,
    }
}

/// The neighbours' mean velocity, if there are any.
fn drift<'a>(neighbours: impl Iterator<Item = &'a Neighbour>) -> Option<Vec2> {
    centre_of(neighbours.map(|it| it.velocity))
}

/// All three experts have a say in keeping a place in a line that is on the move.
fn in_moving_line(
    rules: &Rules,
    clock: Clock,
    (unit, body, blackboard): (&Identity, &Body, &Blackboard),
    offset: Vec2,
    pace: Vec2,
) -> Proposals {
    let (weights, kind) = (&rules.settings.flocking, rules.kind(unit));
    let apart = (offset.length() / FLOCK_RANGE).min(1.0).squared();
    let pull = weights.place * PULL_ON_THE_MOVE.lerp(1.0, apart);
    let own_pace = pace + pace.rotate(gait(rules, clock, unit.id)) * weights.gait;

    // It dresses on those who are in line too, as far out of place as they seem to be.
    let fellows = blackboard
        .neighbours
        .iter()
        .filter(|it| it.off_place.is_some_and(|off| off.length() < FLOCK_RANGE));
    // The ground has slowed them already, and will slow his own legs as much.
    let flocker = drift(fellows.clone()).map(|velocity| Proposal {
        velocity: velocity
            / rules.terrain.land.speed_factor_along(body.position, velocity).max(0.1),
        confidence: weights.alignment * (1.0 - apart),
    });
    let dressing =
        centre_of(fellows.filter_map(|it| it.off_place)).map_or(Vec2::ZERO, |off| off + offset);

    // In the last strides before it would break ranks, it leans towards its opponent.
    let attacker = blackboard.nearest_in_sight().filter(|_| kind.fights).and_then(|enemy| {
        let nearness = 2.0 - enemy.gap(body.position, kind.radius) / weights.break_range.max(0.1);
        let velocity = (enemy.position - body.position).normalize_or_zero() * pace.length();
        (nearness > 0.0 && velocity.dot(pace) > 0.0)
            .then_some(Proposal { velocity, confidence: nearness.min(1.0) })
    });
    Proposals {
        pathfinder: sure((own_pace + offset * pull).clamp_length_max(kind.run_speed)),
        attacker,
        flocker,
        cohesion: dressing * weights.cohesion * (1.0 - apart),
        ..default()
    }
}

fn in_melee(kind: &UnitKind, body: &Body, blackboard: &Blackboard, enemy: &Contact) -> Proposals {
    let own = attacker(kind, body, enemy, enemy.fleeing);
    let still_to_go = (enemy.gap(body.position, kind.radius) / kind.reach - 1.0).min(1.0);
    // It closes with those who are going the same way, and not ahead of them.
    let fellows = blackboard
        .neighbours
        .iter()
        .filter(|it| still_to_go > 0.0 && it.velocity.dot(own) > own.length());
    let flocker = drift(fellows)
        .map(|velocity| Proposal { velocity, confidence: CLOSING_TOGETHER * still_to_go });
    Proposals { attacker: sure(own), flocker, ..default() }
}

/// A man in the ranks meets his enemy, but goes no more than a step from his place to do it.
fn in_ranks(
    kind: &UnitKind,
    body: &Body,
    enemy: &Contact,
    place: &RankPlace,
    clock: Clock,
) -> Proposals {
    let own = attacker(kind, body, enemy, true);
    let is_backing = own.dot(enemy.position - body.position) < 0.0;
    let wanted = body.position + if is_backing { Vec2::ZERO } else { own / BRAKING };
    let post = place.position(clock) + place.velocity / BRAKING;
    let velocity = (post.move_towards(wanted, STEP_OUT) - body.position) * BRAKING;
    Proposals { attacker: sure(velocity.clamp_length_max(kind.run_speed)), ..default() }
}

pub fn propose_steering(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut outbox: Outbox,
    mut units: Units<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Blackboard,
        &Intent,
        &Member,
        &mut Proposals,
    )>,
) {
    outbox.each_unit(
        &mut units,
        |it| it.0.thinks & !it.0.is_carried,
        |(_, unit, body, blackboard, intent, member, proposals), _| {
            let kind = rules.kind(unit);
            let weights = &rules.settings.flocking;
            let woken = match *intent {
                Intent::Walk { to, speed, is_last } => Proposals {
                    pathfinder: sure(pathfinder(body, to, speed, is_last)),
                    ..default()
                },
                // At a halt or in a drill, his neighbours' pace is no guide to his own.
                Intent::KeepPlace { place, velocity, .. }
                    if velocity == Vec2::ZERO || member.place.is_some_and(|it| !it.is_in_step) =>
                {
                    let velocity = velocity + (place - body.position) * weights.place;
                    Proposals {
                        pathfinder: sure(velocity.clamp_length_max(kind.run_speed)),
                        ..default()
                    }
                }
                Intent::KeepPlace { place, velocity, .. } => in_moving_line(
                    &rules,
                    *clock,
                    (unit, body, blackboard),
                    place - body.position,
                    velocity,
                ),
                Intent::Engage { ref enemy, .. } => match &member.place {
                    Some(place) => in_ranks(kind, body, enemy, place, *clock),
                    None => in_melee(kind, body, blackboard, enemy),
                },
                _ => default(),
            };
            *proposals =
                Proposals { separation: separation(weights, kind, body, blackboard), ..woken };
        },
    );
}
