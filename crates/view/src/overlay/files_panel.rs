//! Saving the battle as it now stands, and opening one by its path.

use std::{io, path::Path};

use bevy_egui::egui::{RichText, TextEdit, Ui};
use warhive_lab::files::{self, FileKind};
use warhive_scenario::ScenarioSource;

use super::theme::{self, note};
use crate::{
    draft::with_ron_ending,
    playback::{Playback, PlaybackRequest},
    session::Session,
};

#[derive(Default)]
pub struct FilesPanel {
    path: String,
    /// What is waiting for leave to replace the file, and whether to open it afterwards.
    unconfirmed: Option<(String, bool)>,
    outcome: Option<Result<String, String>>,
}

fn save(path: &Path, text: &str, may_replace: bool) -> io::Result<()> {
    // Nobody is asked for leave that would then be refused.
    FileKind::Scenario.may_replace(path).map_err(io::Error::other)?;
    match may_replace {
        true => files::replace(path, FileKind::Scenario, |file| file.write_all(text.as_bytes()))
            .map_err(io::Error::other),
        false => files::create(path, text.as_bytes()),
    }
}

impl FilesPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, playback: &mut Playback) {
        if ui
            .add(
                TextEdit::singleline(&mut self.path)
                    .hint_text("battle.ron")
                    .desired_width(f32::INFINITY),
            )
            .changed()
        {
            (self.unconfirmed, self.outcome) = (None, None);
        }
        let path = Some(self.path.trim())
            .filter(|path| !path.is_empty())
            .unwrap_or("battle.ron")
            .to_owned();
        let (file, mut to_save) = (with_ron_ending(path.as_ref()), None);
        ui.horizontal(|ui| {
            if let Some(waiting) = self.unconfirmed.clone() {
                ui.label(RichText::new("It exists.").color(theme::ALERT));
                to_save = ui.button("Replace it").clicked().then_some((Ok(waiting), true));
                self.unconfirmed.take_if(|_| ui.button("Keep it").clicked());
                return;
            }
            if ui
                .button("Save")
                .on_hover_text("The scenario, the seed, and all that you have done in the battle")
                .clicked()
            {
                to_save = Some((session.as_saved_battle(&file).map(|text| (text, false)), false));
            }
            if ui.button("Open").clicked() {
                let name = if warhive_disk::is_file(&file) { &file } else { Path::new(&path) };
                playback.request = Some(PlaybackRequest::Open(ScenarioSource::new(name)));
            }
            if let Some(text) = session.source.built_in_text()
                && ui
                    .button("Copy to edit")
                    .on_hover_text("The built-in, with its comments")
                    .clicked()
            {
                to_save = Some((Ok((text.to_owned(), true)), false));
            }
        });
        match to_save {
            Some((Ok((text, opens)), may_replace)) => {
                self.unconfirmed = None;
                self.outcome = match save(&file, &text, may_replace) {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists && !may_replace => {
                        self.unconfirmed = Some((text, opens));
                        None
                    }
                    Err(error) => Some(Err(format!("Not saved: {error}."))),
                    Ok(()) => {
                        playback.request =
                            opens.then(|| PlaybackRequest::Open(ScenarioSource::new(&file)));
                        Some(Ok(format!("Saved as {}.", file.display())))
                    }
                };
            }
            Some((Err(why), _)) => self.outcome = Some(Err(format!("Not saved: {why}."))),
            None => {}
        }
        match &self.outcome {
            Some(Ok(words)) => match warhive_disk::is_stored(&file) {
                Some(true) => note(ui, words),
                Some(false) => {
                    note(ui, "Not saved: the browser's storage is full, or closed to this page.")
                }
                None => note(ui, "Saving…"),
            },
            Some(Err(words)) => drop(ui.label(RichText::new(words).color(theme::ALERT))),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_replaced_only_with_leave() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.ron");
        save(&path, "first", false).unwrap();
        assert_eq!(save(&path, "second", false).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
        save(&path, "third", true).unwrap();
        assert_eq!(
            (fs::read_to_string(&path).unwrap(), folder.path().read_dir().unwrap().count()),
            ("third".into(), 1)
        );

        let answers = include_str!("../../../../tests/fixtures/v1/answers.csv");
        fs::write(&path, answers).unwrap();
        assert!(save(&path, "()", true).unwrap_err().to_string().contains("a survey"));
        assert_eq!(fs::read_to_string(&path).unwrap(), answers);
    }
}
