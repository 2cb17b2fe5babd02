//! A formation in the middle of one move.

use super::{
    cohesion::CohesionLoss,
    lifecycle::Formation,
    living_members::{EnemySighting, LivingMembers},
    ranks::Files,
};
use crate::core::HaltCause;

#[derive(Clone, Copy, PartialEq)]
pub enum MoveProgress {
    Underway,
    Done,
    NoWay,
}

/// A formation that is in its ranks, for one move.
pub struct FormationMove<'r, 'a, 'b> {
    pub formation: &'r mut Formation,
    pub living: &'r mut LivingMembers<'a, 'b>,
    pub sighting: EnemySighting,
    pub wear: CohesionLoss,
    /// The whole body has gone one way, at one speed.
    pub is_in_step: bool,
    pub is_wheeling: bool,
    pub is_in_line: bool,
    /// It is waiting for friends, or making way for them.
    pub is_hindered: bool,
    /// Why it has stopped short of its goal, if it has.
    pub halt: Option<HaltCause>,
}

impl FormationMove<'_, '_, '_> {
    pub(super) fn files(&self) -> &Files {
        &self.formation.files
    }
}
