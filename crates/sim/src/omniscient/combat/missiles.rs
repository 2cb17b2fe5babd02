//! Missiles. Each is aimed at a point, comes down near it, and strikes whoever is there by then.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{MissileKind, Side, UnitId};
use warhive_tactics::{RngPurpose, Tick, in_disc};

use super::damage::{DamageDealer, Victim};
use crate::{
    core::{
        ActingUnits, BlowResult, Body, Clock, Controller, EventKind, Events, FactorsInForce,
        Identity, Mechanism, Roster, Rules,
    },
    omniscient::{messaging::Contact, world::TrueState},
};

/// A missile in the air.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Missile {
    /// Who shot it.
    pub shooter: Identity,
    /// Where he stood.
    pub from: Vec2,
    /// Where it will come down.
    pub to: Vec2,
    /// The tick at which it was shot.
    pub loosed: Tick,
    /// The tick at which it will come down.
    pub lands: Tick,
    /// It is only to be seen. The field has reckoned what its whole volley does.
    is_of_a_volley: bool,
}

/// Those in the air, oldest first.
#[derive(Resource, Clone, Default, Serialize)]
pub struct Missiles(pub Vec<Missile>);

/// Where a mark will be when a missile gets there, if it keeps on as it is going.
pub fn aim_ahead(missile: &MissileKind, from: Vec2, mark: &Contact) -> Vec2 {
    mark.position + mark.velocity * from.distance(mark.position) / missile.speed
}

pub fn launch_missiles(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    acting: Res<ActingUnits>,
    mut missiles: ResMut<Missiles>,
    mut events: ResMut<Events>,
    mut units: Query<(&Controller, &Identity, &mut Body)>,
) {
    for &id in &acting.0 {
        let Ok((controller, unit, mut body)) = units.get_mut(roster.entity(id)) else { continue };
        let Some(at) = controller.shoot else { continue };
        let (missile, from) = (&rules.kind(unit).missile, body.position);
        let is_facing = body.facing.dot((at - from).normalize_or_zero()) >= rules.front;
        if body.ammunition == 0 || clock.now < body.strike_ready || !is_facing {
            continue;
        }
        body.ammunition -= 1;
        (body.strike_ready, body.last_strike) = (clock.after(missile.reload), Some(clock.now));
        let (at, rng) = (
            from.move_towards(at, rules.terrain.land.missile_range(from, at, missile.range)),
            &mut rules.rng.stream(RngPurpose::Missile, unit.id, clock.now),
        );
        let to = at + in_disc(rng, missile.scatter * from.distance(at));
        let lands = clock.after(from.distance(to) / missile.speed).max(clock.now + 1);
        missiles.0.push(Missile {
            shooter: *unit,
            from,
            to,
            loosed: clock.now,
            lands,
            is_of_a_volley: false,
        });
        events.record(unit, EventKind::Shot { position: to });
    }
}

impl Missile {
    pub(in crate::omniscient) fn of_a_volley(
        shooter: Identity,
        from: Vec2,
        to: Vec2,
        loosed: Tick,
        lands: Tick,
    ) -> Self {
        Self { shooter, from, to, loosed, lands, is_of_a_volley: true }
    }

    /// Of the bodies that cover the point where it comes down, the nearest.
    pub(in crate::omniscient) fn strikes(
        &self,
        rules: &Rules,
        truth: &TrueState,
    ) -> Option<UnitId> {
        if self.is_of_a_volley {
            return None;
        }
        let mut nearest = None;
        for side in Side::BOTH {
            truth.living[side].within(self.to, rules.widest_radius + truth.drift[side], |point| {
                let it = truth.appearance(point.id);
                let distance = it.position.distance(self.to);
                let is_under =
                    point.id != self.shooter.id && it.fell.is_none() && distance <= it.radius;
                if is_under && nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, point.id));
                }
            });
        }
        nearest.map(|(_, id)| id)
    }
}

pub fn land_missiles(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    roster: Res<Roster>,
    mut missiles: ResMut<Missiles>,
    mut dealer: DamageDealer,
    mut units: Query<Victim>,
) {
    for missile in missiles.0.extract_if(.., |missile| missile.lands <= clock.now) {
        let victim =
            missile.strikes(&rules, &truth).and_then(|id| units.get_mut(roster.entity(id)).ok());
        let Some(mut victim) = victim.filter(|it| it.body.fell.is_none()) else { continue };
        let (shooter, kind) = (&missile.shooter, rules.kind(victim.unit));
        let from = (missile.from - missile.to).normalize_or_zero();
        let bearing = victim.body.facing.dot(from);
        if shooter.side == victim.unit.side {
            dealer.strike(&victim, from)
        } else {
            dealer.shoot(&victim, from)
        }

        let throw = rules.rng.share(RngPurpose::Missile, [shooter.id.0, missile.loosed, 0]);
        let damage = rules.kind(shooter).missile.damage
            * rules.terrain.land.height_damage_factor(missile.from, missile.to)
            * (1.0 - kind.armour)
            * factors.of(shooter.id).missiles
            * factors.of(victim.unit.id).damage_taken;
        let has_wounds = rules.has(Mechanism::Wounds);
        let (result, damage) = match victim.body.health {
            _ if bearing >= rules.front && throw < kind.shield => (BlowResult::Parried, 0.0),
            health if damage >= health && has_wounds => (BlowResult::Killed, health),
            _ => (BlowResult::Hit, damage),
        };
        dealer
            .events
            .record(shooter, EventKind::MissileHit { target: victim.unit.id, result, damage });
        if damage > 0.0 && has_wounds {
            dealer.wound(&mut victim, damage, Some(shooter));
        }
        if result == BlowResult::Killed {
            dealer.kill(&mut victim, Some(shooter.id));
        }
    }
}
