//! Standards, added to Warhive through its public API. A man in the front of each body carries one. When he falls a
//! comrade takes it up, unless an enemy is near enough to seize it, and then the whole body is shaken.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Serialize;
use warhive::{
    Rank, Side, UnitId,
    extend::{BattleBuilder, BattleInfo, Body, Effects, EventLog, Identity, Stage, UnitQuery},
};

/// The morale that each man loses with his body's standard. A usual man's courage is 1.
const SHOCK: f32 = 0.6;

/// An enemy seizes a fallen standard from within this many metres.
const SEIZING: f32 = 3.0;

/// The standards of one side.
#[derive(Resource, Clone, Serialize)]
pub struct Standards {
    side: Side,
    /// Who carries that of each group. One that is lost has nobody.
    pub bearers: BTreeMap<u8, Option<UnitId>>,
}

pub fn add_standards(battle: BattleBuilder, side: Side) -> BattleBuilder {
    battle
        .shared_state(Standards { side, bearers: BTreeMap::new() })
        .add_systems(Stage::Act, || (hand_out, fight_over).chain())
}

fn nearest<'a>(
    point: Vec2,
    units: impl Iterator<Item = (&'a Identity, &'a Body)>,
) -> Option<&'a Identity> {
    let distance = |body: &Body| body.position().distance(point);
    units.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map(|(unit, _)| unit)
}

fn hand_out(battle: BattleInfo, mut standards: ResMut<Standards>, units: UnitQuery<&Body>) {
    let side = standards.side;
    for group in (0..battle.scenario().groups(side).len() as u8).filter(|_| battle.tick() == 1) {
        let is_his = |unit: &Identity| {
            (unit.side, unit.group(), unit.rank) == (side, Some(group), Rank::Private)
        };
        let men = Vec::from_iter(units.iter().filter(|(unit, _)| is_his(unit)));
        let ahead = men.iter().map(|(_, body)| body.position() + 50.0 * body.facing());
        let bearer = nearest(ahead.sum::<Vec2>() / men.len() as f32, men.into_iter());
        standards.bearers.extend(bearer.map(|it| (group, Some(it.id))));
    }
}

fn fight_over(
    battle: BattleInfo,
    log: EventLog,
    mut standards: ResMut<Standards>,
    mut units: UnitQuery<(&Body, &mut Effects)>,
) {
    let side = standards.side;
    for (&group, bearer) in &mut standards.bearers {
        let Some((fallen, (body, _))) =
            bearer.and_then(|id| units.get(id)).filter(|it| it.1.0.has_fallen())
        else {
            continue;
        };
        let is_of_the_body = |unit: &Identity| (unit.side, unit.group()) == (side, Some(group));
        let living =
            || units.iter().map(|(unit, (body, _))| (unit, body)).filter(|it| !it.1.has_fallen());
        let is_seized = living()
            .any(|it| it.0.side != side && it.1.position().distance(body.position()) < SEIZING);
        *bearer =
            nearest(body.position(), living().filter(|it| is_of_the_body(it.0) && !is_seized))
                .map(|it| it.id);
        if bearer.is_none() {
            let name = battle.group_name(fallen).unwrap_or_default();
            log.record_for(fallen, "standard_lost", format!("The standard of the {name} is taken"));
            units
                .iter_mut()
                .filter(|it| is_of_the_body(it.0))
                .for_each(|(_, (_, mut effects))| effects.shake(SHOCK));
        }
    }
}

#[cfg(test)]
mod tests;
