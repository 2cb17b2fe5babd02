//! The officers between a General who plans and his captains: who commands each body and each wing,
//! and whom each captain reports to.

use std::iter::successors;

use crate::ranks::UnitId;

/// A body or a wing.
#[derive(Clone, Debug)]
pub struct Command {
    pub name: String,
    /// The wing that it is part of.
    pub wing: Option<usize>,
    /// Who has it at the start.
    pub officer: UnitId,
}

/// Each body at its group's place, and then the wings. It is empty under `Paper`.
#[derive(Clone, Debug, Default)]
pub struct ChainOfCommand {
    pub commands: Vec<Command>,
    pub(super) bodies: usize,
}

impl ChainOfCommand {
    pub fn is_wing(&self, command: usize) -> bool {
        command >= self.bodies
    }

    /// The commands directly under a wing, or with none, under the General.
    pub fn under(&self, wing: Option<usize>) -> impl Iterator<Item = usize> + '_ {
        (0..self.commands.len()).filter(move |&it| self.commands[it].wing == wing)
    }

    /// A command, and then each wing above it.
    fn ancestors(&self, command: usize) -> impl Iterator<Item = usize> + '_ {
        successors(Some(command), |&it| self.commands[it].wing)
    }

    pub fn level(&self, command: usize) -> u8 {
        self.ancestors(command).count() as u8
    }

    /// The groups that are part of a command, however far down.
    pub fn groups_in(&self, command: usize) -> impl Iterator<Item = u8> + Clone + '_ {
        let is_in_it = move |&body: &usize| self.ancestors(body).any(|it| it == command);
        (0..self.bodies).filter(is_in_it).map(|it| it as u8)
    }
}
