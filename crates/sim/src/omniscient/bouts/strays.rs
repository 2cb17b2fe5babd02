//! Full agents who are in no body's ranks: Generals, couriers, and whoever a person drives.

use bevy::prelude::*;
use warhive_tactics::STEP;

use super::roll::{Rolls, TheField};
use crate::{
    agent::Intent,
    core::{
        Body, Clock, Controller, DormantTroops, FactorsInForce, Identity, Rules, ThinkSchedule,
    },
    knowledge::{Officer, Orders},
    omniscient::{
        combat::{DamageDealer, Victim},
        messaging::Destination,
    },
};

/// A stray within this many metres of an enemy's ranks takes so much damage in a second.
const AMONG_THEM: f32 = 1.5;
const DAMAGE: f32 = 8.0;

/// A unit that thinks seldom must not run past the place that it is making for. One that strikes at
/// a dormant man wakes him, since only a full agent can be hurt.
pub fn shorten_strides(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut dormant: ResMut<DormantTroops>,
    mut agents: Query<(&ThinkSchedule, &Identity, &Body, &Intent, &mut Controller)>,
) {
    let seconds = rules.think_period as f32 * clock.step();
    for (_, unit, body, intent, mut controller) in
        agents.iter_mut().filter(|it| (it.0.thinks || it.0.steers) && !it.0.is_carried)
    {
        dormant.wake_soon(controller.strike.map(|it| it.0));
        if let Intent::Walk { to, .. } | Intent::KeepPlace { place: to, .. } = *intent {
            let most =
                to.distance(body.position) / seconds / (rules.kind(unit).run_speed * body.mount);
            controller.stick = controller.stick.clamp_length_max(most);
        }
    }
}

/// One who belongs to a body makes for it when he sees it, wherever it was drawn up.
pub fn seek_the_ranks(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    field: Res<TheField>,
    mut agents: Query<(&ThinkSchedule, &Identity, &Body, &mut Orders, Option<&Officer>)>,
) {
    for (schedule, unit, body, mut orders, officer) in agents.iter_mut().filter(|it| it.0.looks) {
        let has_business = orders.errand.is_some()
            || orders.is_detached()
            || officer.is_some_and(|it| it.situation.is_some());
        let Some(group) = unit.group.filter(|_| !has_business) else { continue };
        let index = field.index_of(unit.side, group) as u16;
        let is_in_sight = || {
            field
                .seen_from(
                    rules.for_the_field(),
                    body.position,
                    rules.kind(unit).sight * factors.of(unit.id).sight,
                )
                .any(|it| it == index)
        };
        orders.command_post = (!schedule.is_carried && !orders.is_withdrawn() && is_in_sight())
            .then(|| Box::new(Destination::Point(field.ground_of(index).centre)));
    }
}

pub fn face_the_ranks(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    field: Res<TheField>,
    rolls: Res<Rolls>,
    mut dealer: DamageDealer,
    mut agents: Query<Victim>,
) {
    let mut strays: Vec<_> = agents.iter_mut().filter(|it| it.is_out_of_the_ranks()).collect();
    strays.sort_unstable_by_key(|it| it.unit.id);
    for mut stray in strays {
        let position = stray.body.position;
        let among = field.standing_at(stray.unit.side.enemy(), position, AMONG_THEM);
        let Some(index) = among.filter(|&it| !field.bodies[it].is_turned_away) else {
            continue;
        };
        let damage = DAMAGE
            * STEP
            * field.bodies[index].troops.arms.strength
            * (1.0 - rules.kind(stray.unit).armour)
            * factors.of(stray.unit.id).damage_taken
            / f32::from(stray.body.men);
        let damage = damage.min(stray.body.health);
        dealer.wound(&mut stray, damage, None);
        if stray.body.health <= 0.0 {
            dealer.kill(&mut stray, rolls[index].leader);
        }
    }
}
