//! The file of answers. It may have been through a spreadsheet, and several people may be adding to
//! it at once.
//!
//! Locks are mandatory on Windows, so the file is read and written only through the handle that
//! holds the lock.

use std::{
    fs::File,
    io::{Read, Seek, Write},
    path::Path,
};

use warhive_scenario::Side;

use crate::{
    error::StudyError,
    files::{FileKind, opening_of, unlocked},
    spreadsheet::{RequiredColumns, SpreadsheetRow, csv_line, csv_line_with},
    survey_columns::{COLUMNS, QUESTIONS, holds_answers},
};

/// The version of the file's columns.
const FORMAT: u64 = 1;

/// One row of the file. Sorting brings each survey together, and each person within it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Answer {
    pub release: String,
    pub scenario_hash: String,
    pub participant: String,
    pub scenario: String,
    /// The battle's place in the sitting, and its seed.
    pub(super) showing: [String; 2],
    pub side: Side,
    pub ratings: [u8; QUESTIONS.len()],
}

impl Answer {
    pub fn is_of_same_showing(&self, other: &Self) -> bool {
        Self { ratings: other.ratings, ..self.clone() } == *other
    }

    fn read(row: &SpreadsheetRow) -> Result<Self, StudyError> {
        let wrong = |column: &str, wanted: &str| {
            row.refusal(&format!("{column}: expected {wanted}, found `{}`", row.text(column)))
        };
        if row.whole_number("format") != Some(FORMAT) {
            let format = row.text("format");
            return Err(
                row.refusal(&format!("the format is `{format}`, and this Warhive reads {FORMAT}"))
            );
        }
        let side =
            Side::BOTH.into_iter().find(|it| it.key().eq_ignore_ascii_case(row.text("side")));
        let mut ratings = [0; QUESTIONS.len()];
        for (rating, (key, _)) in ratings.iter_mut().zip(QUESTIONS) {
            let value = row.whole_number(key).filter(|value| (1..=5).contains(value));
            *rating = value.ok_or_else(|| wrong(key, "1 to 5"))? as u8;
        }
        let number = |key| row.whole_number(key).map_or(row.text(key).into(), |it| it.to_string());
        Ok(Self {
            release: row.text("release").into(),
            scenario_hash: row.text("scenario_hash").to_lowercase(),
            scenario: row.name("scenario"),
            participant: row.name("participant"),
            showing: ["position", "seed"].map(number),
            side: side.ok_or_else(|| wrong("side", "`defenders` or `aggressors`"))?,
            ratings,
        })
    }

    /// What goes in a column. One that someone has added is left empty.
    fn cell(&self, column: &str, winner: Side) -> String {
        let rating = QUESTIONS.iter().position(|(key, _)| *key == column);
        match column {
            "format" => FORMAT.to_string(),
            "release" => self.release.clone(),
            "participant" => self.participant.clone(),
            "position" => self.showing[0].clone(),
            "scenario" => self.scenario.clone(),
            "scenario_hash" => self.scenario_hash.clone(),
            "seed" => self.showing[1].clone(),
            "winner" => winner.key().into(),
            "side" => self.side.key().into(),
            _ => rating.map_or(String::new(), |index| self.ratings[index].to_string()),
        }
    }
}

pub fn not_answers(path: &Path) -> StudyError {
    StudyError::Refused(format!(
        "{}:1: these are not a survey's columns, which are: {}",
        path.display(),
        COLUMNS.join(",")
    ))
}

/// `None` if the file is something else.
pub fn read_answers(path: &Path) -> Result<Option<Vec<Answer>>, StudyError> {
    let (mut file, mut bytes) = (File::open(path).map_err(StudyError::reading(path))?, Vec::new());
    // Where there are no locks, the worst is to find a row half written, and to say so.
    let _ = file.lock_shared();
    if !holds_answers(&opening_of(&file).map_err(StudyError::reading(path))?) {
        return Ok(None);
    }
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(StudyError::reading(path))?;
    let sheet = RequiredColumns(&COLUMNS).read(path, &bytes)?;
    sheet.map(|sheet| sheet.rows.iter().map(Answer::read).collect()).transpose()
}

/// Adds all of the answers, each with its battle's winner, or none. Returns a warning if the file
/// could not be locked.
pub fn append(path: &Path, answers: &[(Answer, Side)]) -> Result<Option<String>, StudyError> {
    // Once there is something in it, its own header says whether it is ours.
    if path.metadata().map_or(true, |it| it.len() == 0) {
        FileKind::Answers.may_replace(path)?;
    }
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let (mut file, mut held) = (opened.map_err(StudyError::writing(path))?, Vec::new());
    let warning = file.lock().err().map(|error| unlocked(path, &error));
    file.read_to_end(&mut held).map_err(StudyError::reading(path))?;

    let (mut lines, separator, header) = match RequiredColumns(&COLUMNS).read(path, &held)? {
        None if held.trim_ascii().is_empty() => {
            (csv_line(COLUMNS), b',', COLUMNS.map(String::from).into())
        }
        None => return Err(not_answers(path)),
        Some(_) if str::from_utf8(&held).is_err() => {
            let name = path.display();
            let why =
                format!("answers cannot be added to {name} as it is; save it as \"CSV UTF-8\"");
            return Err(StudyError::Refused(why));
        }
        Some(sheet) => {
            // A bad row is reported before a sitting, and does not cost one under way its answers.
            if answers.is_empty() {
                sheet.rows.iter().try_for_each(|row| Answer::read(row).map(drop))?;
            }
            let is_mid_line = !answers.is_empty() && !held.ends_with(b"\n");
            (if is_mid_line { b"\n".into() } else { Vec::new() }, sheet.separator, sheet.header)
        }
    };
    for (answer, winner) in answers {
        lines.extend(csv_line_with(separator, header.iter().map(|it| answer.cell(it, *winner))));
    }
    let written = file.write_all(&lines).inspect_err(|_| drop(file.set_len(held.len() as u64)));
    written.map_err(StudyError::writing(path)).map(|()| warning)
}
