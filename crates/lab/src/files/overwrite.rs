//! The one rule for output: a user's work is never replaced by a file of another kind. A file is
//! known by what it holds, so its name does not matter.

use std::{
    io::{self, Read},
    path::Path,
};

use warhive_scenario::looks_like_a_scenario;
use warhive_terrain::holds_elevation;

use crate::{batch_files::is_part_of_a_batch, error::StudyError, survey_columns::holds_answers};

use warhive_disk as disk;

/// In bytes. A scenario may open with this much comment.
const OPENING: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    /// A battle saved from the window is one too.
    Scenario,
    PartOfBatch,
    Answers,
    Elevation,
    /// What can be made again: events, pictures, pages and tables.
    Output,
}

/// The start of a file as text, however much of it is not.
pub fn opening_of(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(OPENING).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl FileKind {
    fn of(path: &Path) -> io::Result<Self> {
        // A link stands for the file that it leads to.
        let path = &path.canonicalize().unwrap_or(path.into());
        let text = if disk::is_file(path) { opening_of(disk::open(path)?)? } else { String::new() };
        // A scenario may be too broken to open as one. Only an earlier output opens with these.
        let is_named_as_scenario =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"))
                && !text.is_empty()
                && !text.starts_with("{\"tick\"")
                && !text.contains('\0');
        Ok(match () {
            _ if holds_answers(&text) => Self::Answers,
            _ if is_part_of_a_batch(path, &text) => Self::PartOfBatch,
            _ if looks_like_a_scenario(&text) || is_named_as_scenario => Self::Scenario,
            _ if disk::is_file(path) && holds_elevation(path) => Self::Elevation,
            _ => Self::Output,
        })
    }

    /// Refuses to let a file of this kind take the place of a user's work of another.
    pub fn may_replace(self, path: &Path) -> Result<(), StudyError> {
        let held = match Self::of(path).map_err(StudyError::writing(path))? {
            Self::Output => return Ok(()),
            same if same == self => return Ok(()),
            Self::Scenario => "a scenario",
            Self::PartOfBatch => "results of a batch",
            Self::Answers => "results of a survey",
            Self::Elevation => "heights of the ground",
        };
        Err(StudyError::Refused(format!(
            "{} holds {held}, which no other kind of file may replace; name another file",
            path.display()
        )))
    }
}
