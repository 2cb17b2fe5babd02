//! Pairs attackers with their targets: who can strike whom, and what the target may answer. The
//! requests go to the generic matcher in `sync_manager`.

use bevy::{math::ops, prelude::*};
use serde::Serialize;
use warhive_scenario::{Exchange, MdpAction, PairHalf, State, Strike, UnitId, UnitKind};
use warhive_tactics::RngPurpose;

use super::sync_manager::{Request, SyncManager};
use crate::{
    core::{
        ActingUnits, Body, Clock, Controller, FactorsInForce, Guard, Identity, Mechanism, Posture,
        RankSupport, Roster, Rules,
    },
    omniscient::world::TrueState,
};

/// A parry beats a death, and a death a wound, whenever the pair is listed.
const DEFEND_SCORE: f32 = 1.0;
const DEATH_SCORE: f32 = 0.6;
const HIT_SCORE: f32 = 0.5;

/// A charge throws its target back at this many metres a second for each blow that it adds.
const KNOCK: f32 = 1.5;

/// The reach, in metres, of the weapon that `cramp` is given for. A longer one fouls the ranks more.
const SIDEARM: f32 = 1.3;

/// The blow that a request is about.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Blow {
    /// The strike, by its place among the MDP's actions.
    pub action: u8,
    /// What it does unless it is parried: 0 if it goes wide.
    pub damage: f32,
    pub is_on_target: bool,
    /// The target is routed, and would be spared.
    pub takes_prisoner: bool,
    /// The speed at which a charge throws the target back.
    pub knock: f32,
}

/// A request carries the state that its unit is in, and the blow.
pub type Exchanges = SyncManager<Exchange, (State, Blow)>;

pub fn strike_of(rules: &Rules, action: u8) -> (&MdpAction, &Strike) {
    let (action, _) = &rules.reactions[usize::from(action)];
    (action, action.strike.as_ref().expect("only strikes reach the controller"))
}

/// What a unit's charge at another adds to a blow, in blows.
fn impact(rules: &Rules, (kind, body): (&UnitKind, &Body), other: &UnitKind) -> f32 {
    rules.settings.bodies.impact * (kind.mass / other.mass - 1.0).max(0.0) * body.impetus
}

pub fn pair_up(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    acting: Res<ActingUnits>,
    truth: Res<TrueState>,
    mut exchanges: ResMut<Exchanges>,
    units: Query<(&Controller, &Identity, &Body, &Posture)>,
) {
    let (bodies, front) = (&rules.settings.bodies, rules.front);
    for (controller, unit, body, posture) in
        units.iter_many(acting.0.iter().map(|&id| roster.entity(id)))
    {
        let Some((target, action)) = controller.strike.filter(|_| clock.now >= body.strike_ready)
        else {
            continue;
        };
        let Ok((victim_controller, victim, victim_body, victim_posture)) =
            units.get(roster.entity(target))
        else {
            continue;
        };
        let (kind, victim_kind) = (rules.kind(unit), rules.kind(victim));
        let offset = victim_body.position - body.position;
        let gap = offset.length() - kind.radius - victim_kind.radius;
        let towards = offset.normalize_or(body.facing);
        let can_reach = victim_body.fell.is_none()
            && gap <= kind.reach
            && body.facing.dot(towards) >= front
            && rules.terrain.land.is_unobstructed(body.position, victim_body.position);
        if !can_reach {
            continue;
        }

        // Keyed by when it was ready, so that waiting a tick for a pair is no second throw.
        let throw =
            |which| rules.rng.share(RngPurpose::Blow, [unit.id.0, body.strike_ready, which]);
        let (_, strike) = strike_of(&rules, action);
        let faces_it = victim_body.facing.dot(-towards) >= front;
        let is_cramped = |ranks: Option<RankSupport>, way: Vec2| {
            ranks.is_some_and(|ranks| ranks.is_close && ranks.front.dot(way) < front)
        };
        let (is_cramped, is_victim_cramped) =
            (is_cramped(controller.ranks, towards), is_cramped(victim_controller.ranks, -towards));
        let (own, theirs) = (&rules.army(unit.side).formation, &rules.army(victim.side).formation);
        let freedom =
            if is_cramped { ops::powf(1.0 - own.cramp, kind.reach / SIDEARM) } else { 1.0 };
        let ranks = victim_controller.ranks.filter(|_| !is_victim_cramped).unwrap_or_default();
        // A horse is too big to cover, and a hedge of longer weapons keeps a shorter one off.
        let cover = theirs.cover * ranks.cover / victim_kind.mass;
        let opening = ops::powf(1.0 - cover, (victim_kind.reach / kind.reach).max(1.0).sqrt());
        let is_on_target = throw(0) < strike.chance * freedom * opening;

        // A longer weapon, held to the front, stops a charge and turns its weight against it.
        let is_kept_off = faces_it
            && !is_victim_cramped
            && victim_controller.guard.is_some()
            && victim_kind.reach > kind.reach;
        let charge = if is_kept_off { 0.0 } else { impact(&rules, (kind, body), victim_kind) };
        let charge = charge / (1.0 + theirs.brace * ranks.depth);
        let is_set = faces_it && !is_cramped && kind.reach > victim_kind.reach;
        let received = if is_set { impact(&rules, (victim_kind, victim_body), kind) } else { 0.0 };

        let (morale, is_pursuit) = (&rules.army(unit.side).morale, truth.appearance(target).routed);
        let damage = match is_on_target {
            true => {
                strike.damage
                    * kind.strength
                    * rules.terrain.land.height_damage_factor(body.position, victim_body.position)
                    * (1.0 + charge + received)
                    * (1.0 - victim_kind.armour)
                    * if is_pursuit { morale.pursuit_damage } else { 1.0 }
                    * factors.of(unit.id).blows
                    * factors.of(target).damage_taken
            }
            false => 0.0,
        };
        let takes_prisoner = is_on_target && is_pursuit && throw(2) < morale.quarter;
        let blow = Blow { action, damage, is_on_target, takes_prisoner, knock: KNOCK * charge };
        let mut submit = |unit: UnitId, action, partner: UnitId, score| {
            let state = (if unit == target { victim_posture.state } else { posture.state }, blow);
            exchanges.submit(Request { unit, action, partner, score, state });
        };
        submit(unit.id, Exchange::Attack, target, 1.0 / (1.0 + gap.max(0.0)));

        // Only the parry is the victim's choice. Wounds and death are put in for it.
        let parry_chance = match victim_controller.guard {
            Some(Guard::Braced) if victim_kind.fights => bodies.braced_parry.max(victim_kind.parry),
            Some(_) => victim_kind.parry,
            None => 0.0,
        };
        let can_parry = clock.now >= victim_body.parry_ready
            && victim_body.stamina >= bodies.parry_cost
            && faces_it;
        if is_on_target && can_parry && throw(1) < parry_chance / (1.0 + charge) {
            submit(target, Exchange::Defend, unit.id, DEFEND_SCORE);
        }
        if damage >= victim_body.health && rules.has(Mechanism::Wounds) {
            submit(target, Exchange::Death, unit.id, DEATH_SCORE);
        }
        submit(target, Exchange::Hit, unit.id, HIT_SCORE);
    }
    let tie_break =
        |a: UnitId, b: UnitId| rules.rng.hash(RngPurpose::TieBreak, [a.0, b.0, clock.now]);
    let fits = |half: &PairHalf, request: &Request<_, (State, _)>| {
        half.allows(request.action, request.state.0)
    };
    exchanges.resolve_where(tie_break, |pair| {
        rules.settings.pairs.iter().any(|(a, b)| fits(a, &pair.first) && fits(b, &pair.second))
    });
}
