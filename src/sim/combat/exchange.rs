//! The physics of a blow: who can strike whom, what the target may answer, and what it costs.

use bevy::{math::ops, prelude::*};
use serde::Serialize;

use super::sync::{Request, SyncManager};
use crate::{
    scenario::{Exchange, MdpAction, State, Strike},
    sim::{
        BlowResult, EventKind, UnitId,
        agent::{
            attention::Attention,
            controller::{Controller, Guard},
            director::Mind,
        },
        clock::Clock,
        dice::Purpose,
        outbox::Outbox,
        referee::Referee,
        rules::Rules,
        unit::{Body, Identity, Roster, remember},
    },
};

/// A parry beats a death, and a death a wound, whenever the pair is listed.
const DEFEND_SCORE: f32 = 1.0;
const DEATH_SCORE: f32 = 0.6;
const HIT_SCORE: f32 = 0.5;

/// The share of its health that a blow leaves when Attack–Death is not a listed pair.
const LAST_GASP: f32 = 0.01;

/// The blow that a request is about.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Blow {
    /// The strike, by its place among the MDP's actions.
    action: u8,
    /// What it does unless it is parried: 0 if it goes wide.
    damage: f32,
    is_on_target: bool,
}

pub type Exchanges = SyncManager<Exchange, Blow>;

fn strike_of(rules: &Rules, action: u8) -> (&MdpAction, &Strike) {
    let (action, _) = &rules.reactions[usize::from(action)];
    (action, action.strike.as_ref().expect("only strikes reach the controller"))
}

pub fn pair_up(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut exchanges: ResMut<Exchanges>,
    units: Query<(&Controller, &Identity, &Body)>,
) {
    let bodies = &rules.settings.bodies;
    let front = ops::cos(bodies.front_arc.to_radians() / 2.0);
    for (controller, unit, body) in &units {
        let Some((target, action)) = controller.strike.filter(|_| clock.now >= body.strike_ready)
        else {
            continue;
        };
        let Ok((victim_controller, victim, victim_body)) = units.get(roster.entity(target)) else {
            continue;
        };
        let (kind, victim_kind) = (rules.kind(unit), rules.kind(victim));
        let offset = victim_body.position - body.position;
        let gap = offset.length() - kind.radius - victim_kind.radius;
        let towards = offset.normalize_or(body.facing);
        let can_reach = victim_body.died.is_none()
            && gap <= kind.reach
            && body.facing.dot(towards) >= front
            && rules.terrain.land.is_unobstructed(body.position, victim_body.position);
        if !can_reach {
            continue;
        }

        // Keyed by when it was ready, so that waiting a tick for a pair is no second throw.
        let throw = |which| rules.dice.share(Purpose::Blow, [unit.id.0, body.strike_ready, which]);
        let (_, strike) = strike_of(&rules, action);
        let is_on_target = throw(0) < strike.chance;
        let advantage = || rules.terrain.land.advantage(body.position, victim_body.position);
        let damage = if is_on_target { strike.damage * kind.strength * advantage() } else { 0.0 };
        let state = Blow { action, damage, is_on_target };
        let mut submit = |unit: UnitId, action, partner: UnitId, score| {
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
            && victim_body.facing.dot(-towards) >= front;
        if is_on_target && can_parry && throw(1) < parry_chance {
            submit(target, Exchange::Defend, unit.id, DEFEND_SCORE);
        }
        if damage >= victim_body.health {
            submit(target, Exchange::Death, unit.id, DEATH_SCORE);
        }
        submit(target, Exchange::Hit, unit.id, HIT_SCORE);
    }
    let tie_break =
        |a: UnitId, b: UnitId| rules.dice.hash(Purpose::TieBreak, [a.0, b.0, clock.now]);
    exchanges.resolve(&rules.settings.pairs, tie_break);
}

pub fn land_blows(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    exchanges: Res<Exchanges>,
    mut referee: ResMut<Referee>,
    mut outbox: ResMut<Outbox>,
    mut units: Query<(&Identity, &mut Body, &mut Mind, &mut Attention, &mut Controller)>,
) {
    for pair in exchanges.pairs() {
        let (attack, answer) = match pair.first.action {
            Exchange::Attack => (pair.first, pair.second),
            _ => (pair.second, pair.first),
        };
        let both = units.get_many_mut([attack.unit, answer.unit].map(|id| roster.entity(id)));
        let Ok(
            [
                (attacker, mut attacker_body, ..),
                (victim, mut body, mut mind, mut attention, mut controller),
            ],
        ) = both
        else {
            continue;
        };
        let blow = attack.state;
        let (action, strike) = strike_of(&rules, blow.action);
        attacker_body.stamina = (attacker_body.stamina - action.cost).max(0.0);
        attacker_body.strike_ready = clock.after(strike.recovery);
        attacker_body.last_strike = Some(clock.now);
        // A swing plants the feet, which gives someone in flight a chance to get away.
        attacker_body.velocity = Vec2::ZERO;

        let kind = rules.kind(victim);
        let (result, damage) = match answer.action {
            Exchange::Defend => {
                body.stamina -= rules.settings.bodies.parry_cost;
                body.parry_ready = clock.after(kind.parry_recovery);
                (BlowResult::Parried, 0.0)
            }
            Exchange::Death => (BlowResult::Killed, body.health),
            _ if !blow.is_on_target => (BlowResult::Missed, 0.0),
            _ if blow.damage < body.health => (BlowResult::Hit, blow.damage),
            _ => (BlowResult::Hit, (body.health - LAST_GASP * kind.health).max(0.0)),
        };
        outbox.tray.record(attacker, EventKind::Blow { target: victim.id, result, damage });
        if damage > 0.0 {
            body.health -= damage;
            remember(&mut body.wounds, clock.now);
            if !std::mem::replace(&mut referee.blood_is_drawn, true) {
                outbox.tray.record(attacker, EventKind::FirstBlood);
            }
        }
        if result == BlowResult::Killed {
            (body.died, body.velocity) = (Some(clock.now), Vec2::ZERO);
            mind.end(State::Dead);
            attention.die();
            *controller = default();
            outbox.tray.record(victim, EventKind::Death { killer: Some(attacker.id) });
        }
    }
}
