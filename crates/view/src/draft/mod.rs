//! A scenario's text while it is edited: its history, its file, and the copy that outlives a crash.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use warhive_lab::files::{self, FileKind};
use warhive_scenario::{ScenarioError, ScenarioSource, elevation_paths};

use crate::edit::EMPTY_FIELD;

use warhive_disk as disk;

const RECOVERY_VERSION: u32 = 1;

/// The oldest steps are forgotten once the history holds this many bytes.
const MOST_REMEMBERED: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Recovery {
    version: u32,
    /// The file that the work began from, if there was one.
    base: Option<String>,
    text: String,
}

pub struct Draft {
    file: PathBuf,
    /// It runs ahead of `settled` during a drag.
    text: String,
    settled: String,
    undone: Vec<String>,
    earlier: Vec<String>,
    /// The file as it was last read or written.
    base: Option<String>,
    /// What is not worth keeping when there is no file.
    template: String,
    /// The file, if it has changed while there was unsaved work.
    conflict: Option<String>,
    /// False if the recovery file is one that it cannot read.
    keeps_a_copy: bool,
    /// Something to tell the user, once.
    pub notice: Option<String>,
}

fn read(file: &Path) -> Result<Option<String>, ScenarioError> {
    if matches!(disk::size(file), Ok(None)) {
        return Err(ScenarioError::unreadable(format!("{} is not a plain file", file.display())));
    }
    (!disk::is_missing(file)).then(|| ScenarioSource::new(file).text()).transpose()
}

fn first_mistake(file: &Path, text: &str) -> Option<String> {
    let error = ScenarioSource::from_text(&file.to_string_lossy(), text).load().err()?;
    Some(error.remarks().first().map_or(String::new(), |it| it.message.clone()))
}

impl Draft {
    /// A file that is not there begins as an empty field, and a built-in as a copy under a free name.
    pub fn open(source: &ScenarioSource) -> Result<Self, ScenarioError> {
        let (name, built_in) = (source.location().display(), source.built_in_text());
        let copies = (1..)
            .map(|it| if it == 1 { format!("{name}.ron") } else { format!("{name}-{it}.ron") });
        let copy = copies
            .map(PathBuf::from)
            .take_while(|_| built_in.is_some())
            .find(|it| !disk::is_file(it));
        let file = copy.unwrap_or(source.location().into());
        let base = read(&file)?;
        let template = match base.clone().map_or_else(|| source.text(), Ok) {
            Ok(text) => text,
            // The error asks whether that one was meant.
            Err(error) if disk::is_file(&file.with_added_extension("ron")) => return Err(error),
            Err(_) => EMPTY_FIELD.into(),
        };
        let text = template.clone();
        let mut draft = Self {
            file,
            settled: text.clone(),
            text,
            undone: Vec::new(),
            earlier: Vec::new(),
            base,
            template,
            conflict: None,
            keeps_a_copy: true,
            notice: None,
        };
        draft.recover();
        Ok(draft)
    }

    fn recovery_file(&self) -> PathBuf {
        self.file.with_added_extension("unsaved")
    }

    fn recover(&mut self) {
        let Ok(bytes) = disk::read(self.recovery_file()) else { return };
        match serde_json::from_slice(&bytes) {
            Ok(Recovery { version: RECOVERY_VERSION, base, text }) => {
                self.notice = Some("Your unsaved work is back. Undo returns to the file".into());
                (self.text, self.base) = (text, base);
                self.end_undo_step();
                self.check_for_outside_change();
            }
            _ => {
                let name = self.recovery_file();
                self.notice = Some(format!(
                    "{} is damaged or from a newer Warhive. Until it is moved, unsaved work is not kept",
                    name.display()
                ));
                self.keeps_a_copy = false;
            }
        }
    }

    fn write_recovery_copy(&mut self) {
        if !self.is_unsaved() {
            return self.remove_recovery_copy();
        }
        let recovery = Recovery {
            version: RECOVERY_VERSION,
            base: self.base.clone(),
            text: self.text.clone(),
        };
        let write = |file: &mut dyn io::Write| Ok(serde_json::to_writer(file, &recovery)?);
        if self.keeps_a_copy
            && let Err(error) = files::replace(&self.recovery_file(), FileKind::Unsaved, write)
        {
            self.notice = Some(format!("Unsaved work would not survive a crash: {error}"));
        }
    }

    /// For when the user gives up his unsaved work.
    pub fn remove_recovery_copy(&self) {
        if self.keeps_a_copy {
            // Mostly there is none.
            _ = disk::remove_file(self.recovery_file());
        }
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The battle as it now stands, saved or not.
    pub fn source(&self) -> ScenarioSource {
        ScenarioSource::from_text(&self.file.to_string_lossy(), &self.text)
    }

    pub fn is_unsaved(&self) -> bool {
        self.text != *self.base.as_ref().unwrap_or(&self.template)
    }

    /// Changes until the next [`end_undo_step`](Self::end_undo_step) are one step to undo.
    pub fn change(&mut self, text: &str) {
        text.clone_into(&mut self.text);
    }

    pub fn end_undo_step(&mut self) {
        if self.text != self.settled {
            self.earlier.push(std::mem::replace(&mut self.settled, self.text.clone()));
            self.undone.clear();
            while self.earlier.iter().map(String::len).sum::<usize>() > MOST_REMEMBERED {
                self.earlier.remove(0);
            }
            self.write_recovery_copy();
        }
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn steps(&self) -> [bool; 2] {
        [!self.earlier.is_empty(), !self.undone.is_empty()]
    }

    pub fn undo(&mut self) {
        self.step(true);
    }

    pub fn redo(&mut self) {
        self.step(false);
    }

    fn step(&mut self, is_back: bool) {
        self.end_undo_step();
        let (from, to) = if is_back {
            (&mut self.earlier, &mut self.undone)
        } else {
            (&mut self.undone, &mut self.earlier)
        };
        let Some(text) = from.pop() else { return };
        to.push(std::mem::replace(&mut self.settled, text.clone()));
        self.text = text;
        self.write_recovery_copy();
    }

    /// Takes in a change that was made elsewhere, unless there is unsaved work to choose against.
    pub fn check_for_outside_change(&mut self) {
        let Ok(Some(text)) = read(&self.file) else { return };
        self.conflict = Some(text).filter(|it| Some(it) != self.base.as_ref());
        if self.conflict.as_ref().is_some_and(|it| !self.is_unsaved() || *it == self.text) {
            self.notice = Some(format!(
                "{} was changed elsewhere, and has been read again",
                self.file.display()
            ));
            self.resolve(true);
        }
    }

    pub fn has_conflict(&self) -> bool {
        self.conflict.is_some()
    }

    /// The version that is not chosen is one step back.
    pub fn resolve(&mut self, takes_the_file: bool) {
        let Some(theirs) = self.conflict.take() else { return };
        self.end_undo_step();
        match takes_the_file {
            true => self.change(&theirs),
            false => self.earlier.push(theirs.clone()),
        }
        self.base = Some(theirs);
        self.end_undo_step();
        self.write_recovery_copy();
    }

    pub fn save(&mut self) -> Result<(), String> {
        let held = read(&self.file).map_err(|error| error.to_string())?;
        self.check_for_outside_change();
        match held {
            _ if self.has_conflict() => return Err("the file has been changed elsewhere".into()),
            Some(held) if held == self.text => return Ok(()),
            Some(held) if let Some(mistake) = first_mistake(&self.file, &held) => {
                return Err(format!(
                    "the file does not load ({mistake}), so it is left as it is. Use Save as"
                ));
            }
            _ => {}
        }
        self.refuse_mistakes()?;
        let mark = "\u{feff}".as_bytes();
        let has_mark = disk::read(&self.file).is_ok_and(|it| it.starts_with(mark));
        let bytes = [if has_mark { mark } else { &[] }, self.text.as_bytes()].concat();
        // Through a link, the file behind it is the one to replace.
        let file = self.file.canonicalize().unwrap_or(self.file.clone());
        files::replace(&file, FileKind::Scenario, |it| it.write_all(&bytes))
            .map_err(|error| error.to_string())?;
        self.base = Some(self.text.clone());
        self.remove_recovery_copy();
        Ok(())
    }

    fn refuse_mistakes(&self) -> Result<(), String> {
        first_mistake(&self.file, &self.text)
            .map_or(Ok(()), |it| Err(format!("mend this first: {it}")))
    }

    /// It never replaces a file.
    pub fn save_as(&mut self, file: &Path) -> Result<(), String> {
        self.refuse_mistakes()?;
        let moved = |text: &String| elevation_paths::moved(text.clone(), &self.file, file);
        let text = moved(&self.text);
        files::create(file, text.as_bytes()).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                format!("{} already exists; name another file", file.display())
            }
            _ => format!("cannot write {}: {error}", file.display()),
        })?;
        (self.earlier, self.undone) = (self.earlier.iter().map(moved).collect(), Vec::new());
        self.remove_recovery_copy();
        (self.file, self.base, self.conflict) = (file.into(), Some(text.clone()), None);
        (self.settled, self.text, self.keeps_a_copy) =
            (text.clone(), text, disk::is_missing(&self.recovery_file()));
        Ok(())
    }
}

#[cfg(test)]
mod tests;
