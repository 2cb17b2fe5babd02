//! Carries out what a scenario, or a person asking "what if", does to a unit from outside.

use bevy::{ecs::system::SystemParam, prelude::*};
use warhive_scenario::{Deed, Input, UnitId};

use super::{input::Inputs, recruitment::Recruitment};
use crate::{
    Identity,
    core::{Clock, EventKind, Roster, Rules},
    knowledge::Officer,
    omniscient::{
        combat::{DamageDealer, Victim},
        dormancy::wake,
        messaging::MessageQueue,
    },
};

/// The share of its health that a wound leaves a unit.
const WOUNDED: f32 = 1.0 / 3.0;

#[derive(SystemParam)]
pub struct Interventions<'w, 's> {
    clock: Res<'w, Clock>,
    roster: Res<'w, Roster>,
    message_queue: ResMut<'w, MessageQueue>,
    recruitment: ResMut<'w, Recruitment>,
    dealer: DamageDealer<'w>,
    units: Query<'w, 's, (Victim, Option<&'static mut Officer>)>,
    everyone: Query<'w, 's, &'static Identity>,
}

impl Interventions<'_, '_> {
    #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
    fn apply(&mut self, id: UnitId, deed: Deed) {
        let entity = self.roster.entity(id);
        // More like him can be sent for even after he has fallen.
        if let (Deed::Reinforce(count), Ok(unit)) = (deed, self.everyone.get(entity)) {
            self.dealer.events.record(unit, EventKind::Intervention { deed });
            return self.recruitment.promise(unit, count);
        }
        let Ok((mut victim, officer)) = self.units.get_mut(entity) else { return };
        let unit = victim.unit;
        if victim.body.fell.is_some() {
            return;
        }
        self.dealer.events.record(unit, EventKind::Intervention { deed });
        match deed {
            Deed::Kill => self.dealer.kill(&mut victim, None),
            Deed::Wound => {
                let damage = victim.body.health - (victim.body.health * WOUNDED).max(0.01);
                self.dealer.wound(&mut victim, damage, None);
            }
            Deed::CutMessages => _ = self.message_queue.cut_off.insert(id),
            Deed::RestoreMessages => _ = self.message_queue.cut_off.remove(&id),
            Deed::Reinforce(_) => {}
            Deed::Command(kind) => officer
                .into_iter()
                .for_each(|mut officer| officer.requested_order = Some((kind, None))),
            _ => unreachable!(),
        }
    }
}

/// The scenario's interventions in this tick, each with its unit.
fn due(rules: &Rules, clock: Clock, everyone: &Query<&Identity>) -> Vec<(UnitId, Deed)> {
    let due = rules.settings.interventions.iter().filter(|it| clock.ticks(it.at) + 1 == clock.now);
    let found = due.filter_map(|due| {
        let unit = everyone.iter().find(|unit| (unit.side, unit.number) == (due.side, due.unit))?;
        Some((unit.id, due.deed))
    });
    found.collect()
}

/// Only a full agent can be driven, played or hurt.
pub fn wake_for_inputs(world: &mut World, everyone: &mut QueryState<&Identity>) {
    let victims = due(world.resource(), *world.resource(), &everyone.query(world));
    let played = world.resource::<Inputs>().0.iter().map(|it| it.unit());
    let ids: Vec<_> = victims.into_iter().map(|(id, _)| id).chain(played).collect();
    wake(world, ids);
}

/// The scenario's come first, so that a saved what-if runs in the order in which it was made.
pub fn intervene(rules: Res<Rules>, inputs: Res<Inputs>, mut interventions: Interventions) {
    let clock = *interventions.clock;
    for (id, deed) in due(&rules, clock, &interventions.everyone) {
        interventions.apply(id, deed);
    }
    for input in &inputs.0 {
        if let Input::Intervene(id, deed) = *input {
            interventions.apply(id, deed);
        }
    }
}
