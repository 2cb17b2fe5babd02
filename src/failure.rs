//! Why a command did not finish, which decides its exit status.

use std::{io, path::Path};

use warhive_lab::StudyError;
use warhive_scenario::ScenarioError;

pub enum Failure {
    /// Exit status 2.
    BadInput(String),
    /// Exit status 1.
    Other(String),
    /// Whoever was reading has gone, as `head` does. That is no error.
    ClosedPipe,
}

impl Failure {
    pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Self {
        Self::Other(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<ScenarioError> for Failure {
    fn from(error: ScenarioError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<StudyError> for Failure {
    fn from(error: StudyError) -> Self {
        match error {
            StudyError::Refused(why) => Self::BadInput(format!("error: {why}")),
            StudyError::Scenario(error) => error.into(),
            StudyError::Io(why) => Self::Other(why),
        }
    }
}

/// An error in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Other(format!("cannot write the output: {error}")),
        }
    }
}
