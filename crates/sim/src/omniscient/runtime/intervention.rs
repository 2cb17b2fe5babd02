//! Carries out what a scenario, or a person asking "what if", does to a unit from outside.

use bevy::{ecs::system::SystemParam, prelude::*};
use warhive_scenario::{Deed, Input, UnitId};

use super::{input::Inputs, recruitment::Recruitment};
use crate::{
    core::{Clock, EventKind, Roster, Rules},
    knowledge::Officer,
    omniscient::{
        combat::{DamageDealer, Victim},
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
}

impl Interventions<'_, '_> {
    #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
    fn apply(&mut self, id: UnitId, deed: Deed) {
        let Ok((mut victim, officer)) = self.units.get_mut(self.roster.entity(id)) else { return };
        let unit = victim.unit;
        if victim.body.fell.is_some() && !matches!(deed, Deed::Reinforce(_)) {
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
            Deed::Reinforce(count) => self.recruitment.promise(unit, count),
            Deed::Command(kind) => officer
                .into_iter()
                .for_each(|mut officer| officer.requested_order = Some((kind, None))),
            _ => unreachable!(),
        }
    }
}

/// The scenario's come first, so that a saved what-if runs in the order in which it was made.
pub fn intervene(rules: Res<Rules>, inputs: Res<Inputs>, mut interventions: Interventions) {
    let clock = *interventions.clock;
    for due in rules.settings.interventions.iter().filter(|it| clock.ticks(it.at) + 1 == clock.now)
    {
        let mut units = interventions.units.iter().map(|(victim, _)| victim.unit);
        if let Some(id) =
            units.find(|unit| (unit.side, unit.number) == (due.side, due.unit)).map(|unit| unit.id)
        {
            interventions.apply(id, due.deed);
        }
    }
    for input in &inputs.0 {
        if let Input::Intervene(id, deed) = *input {
            interventions.apply(id, deed);
        }
    }
}
