//! The document: a scenario's text while it is edited, with its one undo history and its file. The
//! drawing and the browser's text panel are two views of it.

mod recovery;
mod saving;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warhive_scenario::{ScenarioError, ScenarioSource};

use warhive_disk as disk;

use crate::edit::EMPTY_FIELD;
use recovery::{RecoveryCopy, UnsavedWork};

/// The oldest steps are forgotten once the history holds this many bytes.
const MOST_REMEMBERED: usize = 64 << 20;

/// All of a draft that a browser's tab keeps through a reload.
#[derive(Serialize, Deserialize)]
pub struct KeptDraft {
    file: PathBuf,
    built_in: Option<PathBuf>,
    template: String,
    work: UnsavedWork,
}

/// A save that the browser has yet to answer for.
struct PendingSave {
    earlier_base: Option<String>,
}

pub struct Draft {
    file: PathBuf,
    /// The name of the one that it is a copy of, until it is saved.
    built_in: Option<PathBuf>,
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
    /// Whether the file has been deleted since it was read.
    is_gone: bool,
    saving: Option<PendingSave>,
    copy: RecoveryCopy,
    /// Something to tell the user, once.
    pub notice: Option<String>,
}

fn read(file: &Path) -> Result<Option<String>, ScenarioError> {
    if matches!(disk::size(file), Ok(None)) {
        return Err(ScenarioError::unreadable(format!("{} is not a plain file", file.display())));
    }
    (!disk::is_missing(file)).then(|| ScenarioSource::new(file).text()).transpose()
}

/// A scenario is found by its ending.
pub fn with_ron_ending(file: &Path) -> PathBuf {
    if file.extension().is_some() { file.into() } else { file.with_extension("ron") }
}

/// `name.ron`, `name-2.ron`, and so on.
fn free_name(stem: &Path, is_wanted: impl Fn(&Path) -> bool) -> PathBuf {
    let name = |number| {
        if number == 1 {
            format!("{}.ron", stem.display())
        } else {
            format!("{}-{number}.ron", stem.display())
        }
    };
    (1..)
        .map(|it| PathBuf::from(name(it)))
        .find(|it| !disk::is_file(it) && is_wanted(it))
        .unwrap_or_default()
}

impl Draft {
    /// A file that is not there begins as an empty field, and a built-in as a copy under a free name.
    pub fn open(source: &ScenarioSource) -> Result<Self, ScenarioError> {
        let built_in = source.built_in_text().map(|_| source.location().to_owned());
        let file =
            built_in.as_deref().map_or(source.location().into(), |it| free_name(it, |_| true));
        let base = read(&file)?;
        let template = match base.clone().map_or_else(|| source.text(), Ok) {
            Ok(text) => text,
            // The error asks whether that one was meant.
            Err(error) if disk::is_file(&file.with_added_extension("ron")) => return Err(error),
            Err(_) => EMPTY_FIELD.into(),
        };
        let work = UnsavedWork::new(base, template.clone(), &[], &[]);
        let mut draft = Self::of(KeptDraft { file, built_in, template, work });
        draft.recover();
        Ok(draft)
    }

    fn of(KeptDraft { file, built_in, template, work }: KeptDraft) -> Self {
        let UnsavedWork { base, text, earlier, undone, .. } = work;
        let (conflict, is_gone, saving, copy, notice) = Default::default();
        Self {
            file,
            built_in,
            settled: text.clone(),
            text,
            undone,
            earlier,
            base,
            template,
            conflict,
            is_gone,
            saving,
            copy,
            notice,
        }
    }

    pub fn kept(&self) -> KeptDraft {
        let Self { file, built_in, template, .. } = self;
        KeptDraft {
            file: file.clone(),
            built_in: built_in.clone(),
            template: template.clone(),
            work: self.work(),
        }
    }

    pub fn resume(kept: KeptDraft) -> Self {
        let copy = RecoveryCopy::find(&kept.file, |it| it.text == kept.work.text);
        let mut draft = Self { copy, ..Self::of(kept) };
        draft.check_for_outside_change();
        draft.write_recovery_copy();
        draft
    }

    /// A file that is not there yet and has no unsaved work, and so opens as an empty field.
    pub fn empty_field(&self) -> ScenarioSource {
        let is_wanted =
            |it: &Path| it != self.file && RecoveryCopy::find(it, |_| true).work().is_none();
        ScenarioSource::new(free_name("battle".as_ref(), is_wanted))
    }

    /// Whether it is the one to edit for a battle.
    pub fn is_of(&self, source: &ScenarioSource) -> bool {
        match source.is_built_in() {
            true => self.base.is_none() && self.built_in.as_deref() == Some(source.location()),
            false => source.location() == self.file,
        }
    }

    fn work(&self) -> UnsavedWork {
        UnsavedWork::new(self.base.clone(), self.text.clone(), &self.earlier, &self.undone)
    }

    fn recover(&mut self) {
        self.notice = RecoveryCopy::unreadable(&self.file).map(|it| {
            format!("{} is damaged or from a newer Warhive, and is left as it is", it.display())
        });
        self.copy = RecoveryCopy::find(&self.file, |_| true);
        let Some(UnsavedWork { base, text, earlier, undone, .. }) = self.copy.work().cloned()
        else {
            return;
        };
        let in_the_file = std::mem::replace(&mut self.text, text.clone());
        (self.base, self.settled, self.earlier, self.undone) = (base, text, earlier, undone);
        if self.has_changes() {
            self.notice = Some("Your unsaved work is back. Undo goes back through it".into());
            if self.earlier.first() != Some(&in_the_file) {
                self.earlier.insert(0, in_the_file);
            }
        }
        self.check_for_outside_change();
    }

    fn write_recovery_copy(&mut self) {
        // What has been undone can still be redone, and so is still work.
        if !self.is_unsaved() && self.undone.is_empty() {
            return self.copy.remove();
        }
        let work = self.work();
        if let Err(why) = self.copy.write(&self.file, work) {
            self.notice = Some(format!("Unsaved work would not survive a crash: {why}"));
        }
    }

    /// For when the user gives up his unsaved work, or has none.
    pub fn remove_recovery_copy(&mut self) {
        self.copy.remove();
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

    fn has_changes(&self) -> bool {
        self.text != *self.base.as_ref().unwrap_or(&self.template)
    }

    pub fn is_unsaved(&self) -> bool {
        self.has_changes()
            || self.is_gone
            || self.saving.is_some()
            || disk::is_stored(&self.file) == Some(false)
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
        self.confirm_save();
        let (None, Ok(held)) = (&self.saving, read(&self.file)) else { return };
        let was_gone = std::mem::replace(&mut self.is_gone, held.is_none() && self.base.is_some());
        if was_gone != self.is_gone || self.copy.is_taken() {
            self.write_recovery_copy();
        }
        self.conflict = held.filter(|it| Some(it) != self.base.as_ref());
        if self.conflict.as_ref().is_some_and(|it| !self.has_changes() || *it == self.text) {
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
}

#[cfg(test)]
mod tests;
