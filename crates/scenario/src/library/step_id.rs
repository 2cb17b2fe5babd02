//! The number of a step in the action library.

use serde::Serialize;

/// An index into the library's steps. An action is its first step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct StepId(pub(super) u32);

impl StepId {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
