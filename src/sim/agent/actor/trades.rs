//! The effectors of those with a trade: shooting, scavenging and nursing.

use super::Actor;
use crate::{
    scenario::{Condition, Pace},
    sim::{
        EventKind, Site,
        agent::{controller::Work, intent::Intent, plan::Progress, prospects::WITHIN_CALL},
        clock::Tick,
        combat::missiles::lead,
        command::post::Message,
        world::economy::NURSING_RANGE,
    },
};

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    pub(super) fn shoot(&mut self, began: Tick) -> Option<Progress> {
        let mark = self.blackboard.mark()?;
        let at = lead(&self.rules.kind(self.unit).missile, self.body.position, &mark);
        self.intend(Intent::Shoot { at });
        let has_shot = self.body.last_strike.is_some_and(|shot| shot >= began);
        Some(if has_shot { Progress::Done } else { Progress::Running })
    }

    pub(super) fn salvage(&mut self, is_new: bool) -> Option<Progress> {
        let position = self.body.position;
        let heap =
            self.blackboard.remains().filter(|it| it.position.distance(position) <= Site::RADIUS);
        if let Some(heap) = heap.filter(|_| !self.believes(&Condition::Laden)) {
            return self.stand(Some(Work::Salvage(heap.site)), Some(heap.position));
        }
        (!is_new).then(|| {
            self.outputs.record(self.unit, EventKind::Salvage { amount: self.body.load });
            Progress::Done
        })
    }

    pub(super) fn tend(&mut self, is_new: bool) -> Option<Progress> {
        let Some(patient) = self.blackboard.patient() else {
            return (!is_new).then_some(Progress::Done);
        };
        let distance = patient.position.distance(self.body.position);
        if distance <= WITHIN_CALL {
            self.outputs.send(self.unit, patient.id, Message::Care);
        }
        if distance <= 0.8 * NURSING_RANGE {
            return self.stand(Some(Work::Tend(patient.id)), Some(patient.position));
        }
        let to = self.next_point(patient.position, false)?;
        self.walk(to, Pace::Run, false)
    }
}
