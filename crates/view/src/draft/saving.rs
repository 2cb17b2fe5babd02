//! Writes the document to its file, and says that it is saved only once it is.

use std::{io, path::Path};

use warhive_disk as disk;
use warhive_lab::files::{self, FileKind};
use warhive_scenario::{ScenarioSource, elevation_paths};

use super::{Draft, PendingSave, free_name, read, with_ron_ending};

fn first_mistake(file: &Path, text: &str) -> Option<String> {
    let error = ScenarioSource::from_text(&file.to_string_lossy(), text).load().err()?;
    Some(error.remarks().first().map_or(String::new(), |it| it.message.clone()))
}

impl Draft {
    /// Its notice says when it has been saved.
    pub fn save(&mut self) -> Result<(), String> {
        self.check_for_outside_change();
        match read(&self.file).map_err(|error| error.to_string())? {
            _ if self.has_conflict() => Err("the file has been changed elsewhere".into()),
            Some(held) if held == self.text && !self.is_unsaved() => {
                self.note_saved();
                Ok(())
            }
            Some(held) if let Some(mistake) = first_mistake(&self.file, &held) => Err(format!(
                "the file does not load ({mistake}), so it is left as it is. Use Save as"
            )),
            _ => self.replace_the_file(),
        }
    }

    /// For the text view, which shows all of a file and so can mend one. If the file has been changed
    /// elsewhere, both are kept.
    pub fn save_as_typed(&mut self) -> Result<(), String> {
        self.check_for_outside_change();
        match self.has_conflict() {
            true => self.save_as(&free_name(&self.file.with_extension(""), |_| true)),
            false => self.replace_the_file(),
        }
    }

    fn note_saved(&mut self) {
        let earlier_base = self.base.replace(self.text.clone());
        self.saving.get_or_insert(PendingSave { earlier_base });
        self.is_gone = false;
        self.confirm_save();
    }

    /// A disk answers at once. A browser may find its storage full, or that another tab came first.
    pub(super) fn confirm_save(&mut self) {
        let Some(is_stored) = disk::is_stored(&self.file) else { return };
        let Some(PendingSave { earlier_base }) = self.saving.take() else { return };
        let is_ours = read(&self.file).is_ok_and(|it| it == self.base);
        if !is_ours {
            self.base = earlier_base;
        }
        match self.is_unsaved() {
            true => self.write_recovery_copy(),
            false => self.copy.remove(),
        }
        self.notice = Some(match () {
            _ if !is_stored => {
                "Not saved: the browser's storage is full, or closed to this page".into()
            }
            _ if !is_ours => "Not saved: the file has been changed elsewhere".into(),
            _ => format!("Saved as {}", self.file.display()),
        });
    }

    fn replace_the_file(&mut self) -> Result<(), String> {
        self.refuse_mistakes()?;
        let mark = "\u{feff}".as_bytes();
        let has_mark = disk::read(&self.file).is_ok_and(|it| it.starts_with(mark));
        let bytes = [if has_mark { mark } else { &[] }, self.text.as_bytes()].concat();
        files::replace(&self.file, FileKind::Scenario, |it| it.write_all(&bytes))
            .map_err(|error| error.to_string())?;
        self.note_saved();
        Ok(())
    }

    fn refuse_mistakes(&self) -> Result<(), String> {
        first_mistake(&self.file, &self.text)
            .map_or(Ok(()), |it| Err(format!("mend this first: {it}")))
    }

    /// It never replaces a file.
    pub fn save_as(&mut self, file: &Path) -> Result<(), String> {
        self.refuse_mistakes()?;
        let file = &with_ron_ending(file);
        let moved = |text: &String| elevation_paths::moved(text.clone(), &self.file, file);
        let text = moved(&self.text);
        files::create(file, text.as_bytes()).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                format!("{} already exists; name another file", file.display())
            }
            _ => format!("cannot write {}: {error}", file.display()),
        })?;
        (self.earlier, self.undone) =
            (self.earlier.iter().map(moved).collect(), self.undone.iter().map(moved).collect());
        self.copy.remove();
        (self.file, self.base, self.conflict, self.saving) = (file.into(), None, None, None);
        (self.settled, self.text) = (text.clone(), text);
        self.note_saved();
        Ok(())
    }
}
