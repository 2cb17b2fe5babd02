//! The editor's questions: which version to keep, where to save, and whether to leave unsaved work.

use bevy_egui::egui::{Context, Key, Modal, TextEdit, Ui};

use super::state::{Dialog, Editor, EditorRequest, LeaveReason};
use crate::overlay::theme;

/// Returns the number of the answer that was given.
fn question(
    context: &Context,
    words: &str,
    answers: &[&str],
    more: impl FnOnce(&mut Ui),
) -> Option<usize> {
    let modal = Modal::new("question".into()).frame(theme::card(theme::ACCENT).inner_margin(18));
    let shown = modal.show(context, |ui| {
        ui.set_width(420.0);
        ui.label(words);
        more(ui);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            answers.iter().enumerate().fold(None, |given, (index, &it)| {
                ui.button(it).clicked().then_some(index).or(given)
            })
        })
        .inner
    });
    shown.inner
}

impl Editor {
    /// Returns whether it may be left at once. Otherwise it asks.
    pub fn may_leave(&mut self, leaving: LeaveReason) -> bool {
        match self.draft.is_unsaved() {
            true => (self.dialog, self.is_open) = (Some(Dialog::Unsaved(leaving)), true),
            false => self.draft.remove_recovery_copy(),
        }
        !self.draft.is_unsaved()
    }

    pub(super) fn ask(&mut self, context: &Context) -> Option<EditorRequest> {
        let name = self.draft.file().display().to_string();
        if self.draft.has_conflict() {
            let words = format!(
                "{name} has been changed elsewhere, and you have unsaved changes here. Undo brings back the version that you do not choose."
            );
            let answer = question(context, &words, &["Keep mine", "Take the file's"], |_| {})?;
            self.draft.resolve(answer == 1);
            return None;
        }
        let mut dialog =
            self.dialog.take().filter(|_| !context.input(|it| it.key_pressed(Key::Escape)))?;
        let answer = match &mut dialog {
            Dialog::SaveAs(file, refusal) => {
                let answer = question(context, "Save as a new file:", &["Save", "Cancel"], |ui| {
                    ui.add(TextEdit::singleline(file).desired_width(f32::INFINITY)).request_focus();
                    refusal.iter().for_each(|why| _ = ui.colored_label(theme::ALERT, why));
                });
                match answer.or(context.input(|it| it.key_pressed(Key::Enter)).then_some(0)) {
                    Some(0) => {
                        *refusal = self
                            .draft
                            .save_as(file.trim().as_ref())
                            .err()
                            .map(|why| format!("Not saved: {why}"));
                        refusal.is_none().then_some(0)
                    }
                    other => other,
                }
            }
            Dialog::Unsaved(leaving) => {
                let words = format!("Save your changes to {name}?");
                let answer = question(context, &words, &["Save", "Discard them", "Cancel"], |_| {});
                if answer == Some(1) {
                    self.draft.remove_recovery_copy();
                }
                if answer == Some(1) || (answer == Some(0) && self.save()) {
                    return Some(EditorRequest::Leave(leaving.clone()));
                }
                answer
            }
        };
        self.dialog = answer.is_none().then_some(dialog);
        None
    }
}
