//! Carries out what a scenario, or a person asking "what if", does to a unit from outside.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    EventKind, UnitId,
    clock::Clock,
    combat::harm::Victim,
    command::{officer::Officer, post::MessageQueue},
    deploy::Recruitment,
    input::{Input, Inputs},
    outbox::Outbox,
    rules::Rules,
    unit::Roster,
};
use crate::scenario::Deed;

/// The share of its health that a wound leaves a unit.
const WOUNDED: f32 = 1.0 / 3.0;

#[derive(SystemParam)]
pub struct Interventions<'w, 's> {
    clock: Res<'w, Clock>,
    roster: Res<'w, Roster>,
    message_queue: ResMut<'w, MessageQueue>,
    recruitment: ResMut<'w, Recruitment>,
    outbox: ResMut<'w, Outbox>,
    units: Query<'w, 's, (Victim, Option<&'static mut Officer>)>,
}

impl Interventions<'_, '_> {
    fn apply(&mut self, id: UnitId, deed: Deed) {
        let Ok((mut victim, officer)) = self.units.get_mut(self.roster.entity(id)) else { return };
        let unit = victim.unit;
        if victim.body.fell.is_some() && !matches!(deed, Deed::Reinforce(_)) {
            return;
        }
        self.outbox.outputs.record(unit, EventKind::Intervention { deed });
        match deed {
            Deed::Kill => victim.die(*self.clock, None, &mut self.outbox.outputs),
            Deed::Wound => victim
                .wound(*self.clock, victim.body.health - (victim.body.health * WOUNDED).max(0.01)),
            Deed::CutMessages => _ = self.message_queue.cut_off.insert(id),
            Deed::RestoreMessages => _ = self.message_queue.cut_off.remove(&id),
            Deed::Reinforce(count) => self.recruitment.promise(unit, count),
            Deed::Command(kind) => officer
                .into_iter()
                .for_each(|mut officer| officer.requested_order = Some((kind, None))),
        }
    }
}

/// The scenario's come first, so that a saved what-if runs in the order in which it was made.
pub fn intervene(rules: Res<Rules>, inputs: Res<Inputs>, mut hand: Interventions) {
    let clock = *hand.clock;
    for due in rules.settings.interventions.iter().filter(|it| clock.ticks(it.at) + 1 == clock.now)
    {
        let mut units = hand.units.iter().map(|(victim, _)| victim.unit);
        if let Some(id) =
            units.find(|unit| (unit.side, unit.number) == (due.side, due.unit)).map(|unit| unit.id)
        {
            hand.apply(id, due.deed);
        }
    }
    for input in &inputs.0 {
        if let Input::Intervene(id, deed) = *input {
            hand.apply(id, deed);
        }
    }
}
