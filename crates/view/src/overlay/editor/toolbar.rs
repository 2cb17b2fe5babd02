//! The editor's top bar, and the keys that do the same things.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Align, Button, Event, Key, Layout, RichText, Ui};

use super::{
    state::{Dialog, Editor, EditorRequest, LeaveReason},
    tools::Tool,
};
use crate::{camera::Framing, overlay::theme};

#[derive(Clone, Copy)]
pub enum ToolbarCommand {
    Fight,
    New,
    Save,
    SaveAs,
    Undo,
    Redo,
    Copy,
    Paste,
    Delete,
    LetGo,
    WholeField,
}

pub fn read_keys(context: &egui::Context) -> Option<ToolbarCommand> {
    let is_typing = context.text_edit_focused();
    let command = |event: &Event| {
        // A browser keeps the clipboard's keys to itself.
        match event {
            _ if is_typing => return None,
            Event::Copy => return Some(ToolbarCommand::Copy),
            Event::Paste(_) => return Some(ToolbarCommand::Paste),
            _ => {}
        }
        let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        Some(match (key, modifiers.command) {
            (Key::S, true) if modifiers.shift => ToolbarCommand::SaveAs,
            (Key::S, true) => ToolbarCommand::Save,
            (Key::Z, true) if !modifiers.shift => ToolbarCommand::Undo,
            (Key::Z | Key::Y, true) => ToolbarCommand::Redo,
            (Key::C, true) => ToolbarCommand::Copy,
            (Key::V, true) => ToolbarCommand::Paste,
            (Key::B, false) => ToolbarCommand::Fight,
            (Key::Delete | Key::Backspace, false) => ToolbarCommand::Delete,
            (Key::Escape, _) => ToolbarCommand::LetGo,
            (Key::Home, _) => ToolbarCommand::WholeField,
            _ => return None,
        })
    };
    context.input(|input| input.events.iter().find_map(command))
}

pub fn show(ui: &mut Ui, editor: &mut Editor) -> Option<ToolbarCommand> {
    let ([can_undo, can_redo], has_picked) = (editor.draft.steps(), editor.picked.is_some());
    let buttons = [
        (
            ToolbarCommand::Fight,
            "▶ Fight",
            "Fight this battle, saved or not (B). B brings you back",
            true,
        ),
        (ToolbarCommand::Save, "Save", "Ctrl+S", true),
        (ToolbarCommand::SaveAs, "Save as", "Ctrl+Shift+S", true),
        (ToolbarCommand::Undo, "Undo", "Ctrl+Z", can_undo),
        (ToolbarCommand::Redo, "Redo", "Ctrl+Y", can_redo),
        (ToolbarCommand::Copy, "Copy", "Ctrl+C", has_picked),
        (ToolbarCommand::Paste, "Paste", "Ctrl+V pastes at the pointer", editor.clipping.is_some()),
        (ToolbarCommand::Delete, "Delete", "Delete", has_picked),
        (
            ToolbarCommand::WholeField,
            "Whole map",
            "Home. Drag with the right button to pan, and scroll to zoom",
            true,
        ),
    ];
    let mut chosen = None;
    ui.horizontal(|ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (7.0, 4.0);
        for (command, title, help, is_possible) in buttons {
            if ui.add_enabled(is_possible, Button::new(title)).on_hover_text(help).clicked() {
                chosen = Some(command);
            }
        }
        ui.checkbox(&mut editor.tools.snaps, "Snap")
            .on_hover_text("To every fifth metre, and to named places");
        if ui.button("New battle").on_hover_text("Begin on an empty field").clicked() {
            chosen = Some(ToolbarCommand::New);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if editor.draft.is_unsaved() {
                ui.colored_label(theme::ACCENT, "not saved");
            }
            let name = editor.draft.file().display().to_string();
            ui.add(egui::Label::new(RichText::new(name).color(theme::QUIET)).truncate());
        });
    });
    chosen
}

impl Editor {
    /// Returns whether it was saved.
    pub(super) fn save(&mut self) -> bool {
        let saved = self.draft.save();
        if let Err(why) = &saved {
            self.draft.notice = Some(format!("Not saved: {why}"));
        }
        saved.is_ok()
    }

    pub(super) fn run_command(
        &mut self,
        command: ToolbarCommand,
        pointer: Option<Vec2>,
    ) -> Option<EditorRequest> {
        match command {
            ToolbarCommand::Fight => match self.draft.source().load() {
                Ok(_) => {
                    // The battle needs the processor more.
                    self.odds.refresh(None, false);
                    return Some(EditorRequest::Fight(self.draft.source()));
                }
                Err(_) => {
                    self.draft.notice =
                        Some("Mend the mistakes that are listed in red first".into())
                }
            },
            ToolbarCommand::New => {
                let leaving = LeaveReason::ToEdit(self.draft.empty_field());
                return self.may_leave(leaving.clone()).then_some(EditorRequest::Leave(leaving));
            }
            ToolbarCommand::Save => _ = self.save(),
            ToolbarCommand::SaveAs => {
                self.dialog = Some(Dialog::SaveAs(self.draft.file().display().to_string(), None))
            }
            ToolbarCommand::Undo => self.draft.undo(),
            ToolbarCommand::Redo => self.draft.redo(),
            ToolbarCommand::LetGo if self.tools.tool != Tool::Select => {
                self.tools.tool = Tool::Select
            }
            ToolbarCommand::LetGo => self.picked = None,
            ToolbarCommand::WholeField => self.viewport.framing = Framing::WholeField,
            ToolbarCommand::Copy => {
                self.clipping =
                    self.document.as_ref()?.copy(self.picked.as_ref()?).or(self.clipping.take())
            }
            ToolbarCommand::Delete => {
                let document = self.document.as_mut()?;
                document.remove(&self.picked.take()?);
                self.draft.change(document.text());
            }
            ToolbarCommand::Paste => {
                let (document, at) = (
                    self.document.as_mut()?,
                    pointer.unwrap_or(self.viewport.view().center().round()),
                );
                (self.picked, self.tools.tool) =
                    (document.paste(self.clipping.as_ref()?, at), Tool::Select);
                self.draft.change(document.text());
            }
        }
        None
    }
}
