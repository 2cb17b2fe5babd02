//! The paper's three experts. Each proposes how to steer, and none decides.

use bevy::prelude::*;
use serde::Serialize;

use crate::{
    scenario::{Flocking, UnitKind},
    sim::{
        agent::planning::Intent,
        core::{Body, Identity, Rules, Sides, ThinkSchedule},
        knowledge::Blackboard,
        messaging::{Contact, Outbox},
    },
};

/// Speed for each metre still to go, a second. Higher would overshoot between two looks.
const BRAKING: f32 = 2.0;

/// The share of its reach at which a fighter likes to stand.
const FIGHTING_DISTANCE: f32 = 0.75;

/// A unit farther than this from its place, in metres, is not yet part of the flock.
const FLOCK_RANGE: f32 = 5.0;

/// Velocities in metres a second. An expert that the intent did not wake proposes nothing.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Proposals {
    pub pathfinder: Option<Vec2>,
    pub attacker: Option<Vec2>,
    pub flocker: Option<Flock>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Flock {
    pub separation: Vec2,
    pub alignment: Vec2,
    pub cohesion: Vec2,
    pub place: Vec2,
}

fn pathfinder(body: &Body, to: Vec2, speed: f32, is_last: bool) -> Vec2 {
    let offset = to - body.position;
    let speed = if is_last { speed.min(BRAKING * offset.length()) } else { speed };
    offset.normalize_or_zero() * speed
}

fn attacker(kind: &UnitKind, body: &Body, enemy: &Contact) -> Vec2 {
    let towards = (enemy.position - body.position).normalize_or_zero();
    let excess = enemy.gap(body.position, kind.radius) - FIGHTING_DISTANCE * kind.reach;
    // It keeps up with one who runs away, and slows early for one who comes on.
    let along = enemy.velocity.dot(towards);
    let lead = if enemy.fleeing { along.max(0.0) } else { along.min(0.0) / 2.0 };
    let backing = (BRAKING * excess / 2.0).min(0.0);
    towards * (BRAKING * excess + lead).min(kind.run_speed).max(backing)
}

fn flocker(
    weights: &Flocking,
    kind: &UnitKind,
    body: &Body,
    blackboard: &Blackboard,
    intent: &Intent,
) -> Flock {
    let mut flock = Flock::default();
    for neighbour in &blackboard.neighbours {
        let away = body.position - neighbour.position;
        let distance = away.length().max(1e-6);
        let gap = distance - kind.radius - neighbour.radius;
        let crowding = (1.0 - gap / weights.personal_space.max(f32::EPSILON)).clamp(0.0, 1.0);
        flock.separation += away * (crowding * weights.separation / distance);
    }
    let Intent::KeepPlace { place, velocity, .. } = *intent else {
        return flock;
    };
    let offset = place - body.position;
    flock.place = (velocity + offset * weights.place).clamp_length_max(kind.run_speed);
    let count = blackboard.neighbours.len() as f32;
    if count > 0.0 && offset.length() < FLOCK_RANGE {
        let neighbours = blackboard.neighbours.iter();
        let centre = neighbours.clone().map(|other| other.position).sum::<Vec2>() / count;
        let drift = neighbours.map(|other| other.velocity).sum::<Vec2>() / count;
        flock.cohesion = (centre - body.position) * weights.cohesion;
        flock.alignment = (drift - flock.place) * weights.alignment / (1.0 + weights.alignment);
    }
    flock
}

pub fn advise(
    rules: Res<Rules>,
    mut outbox: Outbox,
    mut units: Sides<(&ThinkSchedule, &Identity, &Body, &Blackboard, &Intent, &mut Proposals)>,
) {
    outbox.each_unit(
        &mut units,
        |it| it.0.thinks,
        |(_, unit, body, blackboard, intent, mut proposals), _| {
            let kind = rules.kind(unit);
            *proposals = Proposals {
                pathfinder: match *intent {
                    Intent::Walk { to, speed, is_last } => {
                        Some(pathfinder(body, to, speed, is_last))
                    }
                    _ => None,
                },
                attacker: match intent {
                    Intent::Engage { enemy, .. } => Some(attacker(kind, body, enemy)),
                    _ => None,
                },
                flocker: Some(flocker(&rules.settings.flocking, kind, body, blackboard, intent)),
            };
        },
    );
}
