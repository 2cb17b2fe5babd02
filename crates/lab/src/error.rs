//! Why a batch, a report or a survey cannot go on.

use std::{fmt, io, path::Path};

use warhive_scenario::ScenarioError;

/// Why a study cannot go on.
#[derive(Debug)]
pub enum StudyError {
    /// Something is wrong with what was asked for. Nothing has been changed.
    Refused(String),
    /// Its scenario does not load.
    Scenario(ScenarioError),
    /// The system failed us.
    Io(String),
}

impl StudyError {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Refused(format!("cannot read {}: {error}", path.display()))
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<ScenarioError> for StudyError {
    fn from(error: ScenarioError) -> Self {
        Self::Scenario(error)
    }
}

impl fmt::Display for StudyError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(why) | Self::Io(why) => out.write_str(why),
            Self::Scenario(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for StudyError {}
