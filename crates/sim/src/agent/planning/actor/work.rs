//! The effectors for work: gathering, resting, shooting, scavenging and nursing.

use warhive_scenario::{Condition, Pace};
use warhive_tactics::Tick;

use super::Actor;
use crate::{
    agent::{plan_state::Progress, planning::intent::Intent},
    core::{EventKind, Work},
    knowledge::WITHIN_CALL,
    omniscient::{
        combat::aim_ahead,
        messaging::{Message, SiteNote},
        world::{NURSING_RANGE, Site},
    },
};

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    pub(super) fn collect(&mut self) -> Option<Progress> {
        if self.believes(&Condition::Laden) {
            return Some(Progress::Done);
        }
        let is_near = |note: &SiteNote| note.position.distance(self.body.position) <= Site::RADIUS;
        let note = self.blackboard.working_site().filter(is_near)?;
        self.stand(Some(Work::Collect(note.site)), Some(note.position))
    }

    pub(super) fn recover(&mut self) -> Option<Progress> {
        let kind = self.rules.kind(self.unit);
        let is_fit =
            self.body.health >= 0.99 * kind.health && self.body.stamina >= 0.9 * kind.stamina;
        if is_fit || self.stock? <= 0.0 {
            return Some(Progress::Done);
        }
        self.stand(Some(Work::Recover), self.blackboard.threat())
    }

    pub(super) fn shoot(&mut self, began: Tick) -> Option<Progress> {
        let mark = self.blackboard.missile_target()?;
        let at = aim_ahead(&self.rules.kind(self.unit).missile, self.body.position, &mark);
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
