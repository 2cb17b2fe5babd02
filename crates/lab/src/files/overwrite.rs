//! The one rule for output: a file replaces only an earlier one of its own kind. A file is known by
//! what it holds, so its name does not matter.

use std::{
    io::{self, Read},
    path::Path,
};

use warhive_scenario::looks_like_a_scenario;
use warhive_terrain::holds_elevation;

use super::signature::{self, Picture};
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
    /// The editor's work that is not yet saved.
    Unsaved,
    Events,
    Track,
    /// A report's merged runs.
    Runs,
    Page,
    PlotNumbers,
    Picture(Picture),
}

/// Those of a plot's CSV, after the swept field.
pub const PLOT_COLUMNS: [&str; 6] = ["series", "n", "mean", "low", "high", "unit"];

/// Those of a track.
pub const TRACK_COLUMNS: [&str; 14] = [
    "tick",
    "unit",
    "side",
    "x",
    "y",
    "state",
    "health",
    "group",
    "role",
    "facing",
    "off_place",
    "cohesion",
    "height",
    "men",
];

/// What to do about a file of another kind that is in an output's place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overwrite {
    Refuse,
    /// The user has passed `--force`.
    Force,
}

/// An output, with what the user allows it to replace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    pub kind: FileKind,
    pub overwrite: Overwrite,
}

impl From<FileKind> for Output {
    fn from(kind: FileKind) -> Self {
        Self { kind, overwrite: Overwrite::Refuse }
    }
}

impl Output {
    pub fn may_replace(self, path: &Path) -> Result<(), StudyError> {
        match self.overwrite {
            Overwrite::Refuse => self.kind.may_replace(path),
            Overwrite::Force => Ok(()),
        }
    }
}

/// The start of a file as text, however much of it is not.
pub fn opening_of(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(OPENING).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl FileKind {
    /// `None` for a file that Warhive did not write, and does not read.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        let text = if disk::is_file(path) { opening_of(disk::open(path)?)? } else { String::new() };
        let (header, ends_in) = (text.lines().next().unwrap_or_default(), |ending| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
        });
        Ok(Some(match () {
            _ if holds_answers(&text) => Self::Answers,
            _ if is_part_of_a_batch(path, &text) => Self::PartOfBatch,
            _ if text.is_empty() => return Ok(None),
            _ if ends_in("unsaved") => Self::Unsaved,
            _ if looks_like_a_scenario(&text) => Self::Scenario,
            _ if header.starts_with("{\"tick\":") => Self::Events,
            // A table that has been given another column, or another separator, is now the user's.
            _ if header.starts_with(&TRACK_COLUMNS[..7].join(",")) => Self::Track,
            _ if header.starts_with("release,scenario,") && header.ends_with(",error,command") => {
                Self::Runs
            }
            _ if header.ends_with(&PLOT_COLUMNS.join(",")) => Self::PlotNumbers,
            _ if header.starts_with("<!DOCTYPE html>")
                && ["report", "league"]
                    .iter()
                    .any(|it| header.contains(&format!("<title>Warhive {it}</title>"))) =>
            {
                Self::Page
            }
            _ if let Some(picture) = signature::picture_at(path)? => Self::Picture(picture),
            _ if holds_elevation(path) => Self::Elevation,
            // A scenario may be too broken to open as one.
            _ if ends_in("ron") && !text.contains('\0') => Self::Scenario,
            _ => return Ok(None),
        }))
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Scenario => "a scenario",
            Self::PartOfBatch => "results of a batch",
            Self::Answers => "results of a survey",
            Self::Elevation => "heights of the ground",
            Self::Unsaved => "unsaved work from the editor",
            Self::Events => "a battle's events",
            Self::Track => "a battle's track",
            Self::Runs => "a table of runs",
            Self::Page => "a report's page",
            Self::PlotNumbers => "a plot's numbers",
            Self::Picture(Picture::Shot) => "a picture of a battle",
            Self::Picture(Picture::Recording) => "a recording",
            Self::Picture(Picture::Plate) => "a plate",
            Self::Picture(Picture::TrackMap) => "a map of tracks",
            Self::Picture(Picture::Plot) => "a plot",
            Self::Picture(Picture::Lesson) => "a lesson",
        }
    }

    /// Whether it can be made again, by a command that takes `--force`.
    fn is_an_output(self) -> bool {
        !matches!(
            self,
            Self::Scenario | Self::PartOfBatch | Self::Answers | Self::Elevation | Self::Unsaved
        )
    }

    /// Refuses to let a file of this kind take the place of any other. An empty file holds nothing to lose.
    pub fn may_replace(self, path: &Path) -> Result<(), StudyError> {
        // A link stands for the file that it leads to.
        let target = path.canonicalize().unwrap_or(path.into());
        let held = match Self::of(&target).map_err(StudyError::writing(path))? {
            Some(same) if same == self => return Ok(()),
            Some(other) => format!("{}, and not {}", other.in_words(), self.in_words()),
            None if !matches!(disk::size(&target), Ok(Some(1..))) => return Ok(()),
            None => format!("something other than {} as Warhive wrote it", self.in_words()),
        };
        let or_force = if self.is_an_output() { ", or pass --force to replace it" } else { "" };
        Err(StudyError::Refused(format!(
            "{} holds {held}; name another file{or_force}",
            path.display()
        )))
    }
}
