//! Carries out what other programs' systems have asked for each unit, and tells them how he stands.

use bevy::prelude::*;
use warhive_scenario::State;

use crate::{
    agent::{Morale, courage},
    core::{
        Body, CustomEvents, DormantTroops, Effects, FactorsInForce, Identity, Posture, Registry,
        Roster, Rules, Stage, ThinkSchedule, UnitStatus, list_custom_events,
    },
    omniscient::{
        bouts::{TheField, register_effects_on_bodies},
        combat::{DamageDealer, Victim},
        dormancy::wake,
    },
};

/// Only a full agent can be hurt.
fn wake_the_hurt(world: &mut World, units: &mut QueryState<(&Identity, &Effects)>) {
    let hurt = units.iter(world).filter(|(_, it)| it.is_fatal || it.damage != 0.0);
    let mut ids = Vec::from_iter(hurt.map(|(unit, _)| unit.id));
    ids.sort_unstable();
    wake(world, ids);
}

fn take_effects(
    rules: Res<Rules>,
    roster: Res<Roster>,
    mut in_force: ResMut<FactorsInForce>,
    mut dormant: ResMut<DormantTroops>,
    mut dealer: DamageDealer,
    mut units: Query<(&Identity, &mut Effects, &mut Morale)>,
    mut agents: Query<Victim>,
    mut others: Query<&mut Body, Without<ThinkSchedule>>,
) {
    in_force.0.clear();
    for &entity in &roster.0 {
        let (unit, mut effects, mut morale) = units.get_mut(entity).expect("every unit has these");
        let Effects { factors, shock, fatigue, damage, is_fatal } = std::mem::take(&mut *effects);
        let kind = rules.kind(unit);
        let tired = |stamina: f32| (stamina - fatigue * kind.stamina).clamp(0.0, kind.stamina);
        in_force.0.push(factors);
        morale.feel_shock(shock);
        if let Some(((men, row), mut body)) =
            dormant.find_mut(unit.id).zip(others.get_mut(entity).ok())
        {
            body.stamina = tired(men.stamina(row));
            men.set_stamina(row, body.stamina);
        }
        let Some(mut agent) = agents.get_mut(entity).ok().filter(|it| it.body.fell.is_none())
        else {
            continue;
        };
        agent.body.stamina = tired(agent.body.stamina);
        if is_fatal || damage >= agent.body.health {
            dealer.kill(&mut agent, None);
        } else if damage > 0.0 {
            dealer.wound(&mut agent, damage, None);
        } else {
            agent.body.health = (agent.body.health - damage).min(kind.health);
        }
    }
}

fn tell_status(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    field: Res<TheField>,
    dormant: Res<DormantTroops>,
    mut units: Query<(&Identity, &Body, &Posture, &Morale, &mut UnitStatus)>,
) {
    for (unit, body, posture, morale, mut status) in &mut units {
        let kind = rules.kind(unit);
        let ranks = unit
            .group
            .filter(|_| rules.has_bouts)
            .map(|it| &field.bodies[field.index_of(unit.side, it)]);
        let level =
            || ranks.map_or_else(|| morale.level(courage(&rules, &factors, unit)), |it| it.nerve());
        *status = UnitStatus {
            state: dormant.find(unit.id).map_or(*posture, |(men, row)| men.posture_of(row)).state,
            men: body.men.into(),
            morale: rules.army(unit.side).morale.enabled.then(level),
            fatigue: ranks.map_or(1.0 - body.stamina / kind.stamina, |it| it.mean(|it| it.fatigue)),
            sight: kind.sight * factors.of(unit.id).sight,
        };
    }
}

pub fn register_effects(registry: &mut Registry) {
    registry.unit_state(|unit, world| {
        let (rules, men) = (world.resource::<Rules>(), unit.men.into());
        let kind = rules.kind(&unit.identity);
        let morale = rules.army(unit.identity.side).morale.enabled.then_some(kind.courage);
        let status =
            UnitStatus { state: State::SetUp, men, morale, fatigue: 0.0, sight: kind.sight };
        Some((Effects::default(), status))
    });
    registry.scratch::<CustomEvents>();

    register_effects_on_bodies(registry);
    registry.system_if(|rules| rules.has_dormant_men(), Stage::Input, wake_the_hurt);
    registry.system(Stage::Input, take_effects);
    registry.system(Stage::Input, tell_status);
    registry.closing_systems.push(Box::new(|| list_custom_events.into_configs()));
}
