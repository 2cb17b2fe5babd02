//! Lands the blows that `pairing` has set up: their cost, and the wound, parry or death.

use bevy::prelude::*;
use warhive_scenario::Exchange;

use super::{
    damage::{DamageDealer, Victim},
    pairing::{Exchanges, strike_of},
};
use crate::core::{BlowResult, Clock, EventKind, Mechanism, Roster, Rules};

/// The share of its health that a blow leaves when Attack–Death is not a listed pair.
const LAST_GASP: f32 = 0.01;

pub fn land_blows(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    exchanges: Res<Exchanges>,
    mut dealer: DamageDealer,
    mut units: Query<Victim>,
) {
    let has_wounds = rules.has(Mechanism::Wounds);
    for pair in exchanges.pairs() {
        let (attack, answer) = match pair.first.action {
            Exchange::Attack => (pair.first, pair.second),
            _ => (pair.second, pair.first),
        };
        let both = units.get_many_mut([attack.unit, answer.unit].map(|id| roster.entity(id)));
        let Ok([mut attacker, mut victim]) = both else { continue };
        let (_, blow) = attack.state;
        let (action, strike) = strike_of(&rules, blow.action);
        let swung = &mut *attacker.body;
        swung.stamina = (swung.stamina - action.cost).max(0.0);
        (swung.strike_ready, swung.last_strike) = (clock.after(strike.recovery), Some(clock.now));
        swung.parried_by = (answer.action == Exchange::Defend).then_some(answer.unit);
        // A swing plants the feet, which gives someone in flight a chance to get away.
        (swung.velocity, swung.impetus) = (Vec2::ZERO, 0.0);

        let towards = (victim.body.position - swung.position).normalize_or(swung.facing);
        dealer.strike(&victim, -towards);
        let (kind, body) = (rules.kind(victim.unit), &mut *victim.body);
        let (result, damage) = match answer.action {
            Exchange::Defend => {
                body.stamina -= rules.settings.bodies.parry_cost;
                body.parry_ready = clock.after(kind.parry_recovery);
                (BlowResult::Parried, 0.0)
            }
            _ if blow.takes_prisoner => (BlowResult::Captured, 0.0),
            Exchange::Death => (BlowResult::Killed, body.health),
            _ if !blow.is_on_target => (BlowResult::Missed, 0.0),
            _ if blow.damage < body.health || !has_wounds => (BlowResult::Hit, blow.damage),
            _ => (BlowResult::Hit, (body.health - LAST_GASP * kind.health).max(0.0)),
        };
        dealer
            .events
            .record(attacker.unit, EventKind::Blow { target: victim.unit.id, result, damage });
        if damage > 0.0 && has_wounds {
            (body.velocity, body.impetus) = (body.velocity + towards * blow.knock, 0.0);
            dealer.wound(&mut victim, damage, Some(attacker.unit));
        }
        match result {
            BlowResult::Killed => dealer.kill(&mut victim, Some(attack.unit)),
            BlowResult::Captured => dealer.capture(&mut victim, attack.unit),
            _ => {}
        }
    }
}
