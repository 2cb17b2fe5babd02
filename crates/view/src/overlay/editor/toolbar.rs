//! The editor's top bar, and the keys that do the same things.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Align, Button, Event, Key, Layout, RichText, Ui};

use super::{
    state::{Dialog, Editor, Wish},
    tools::Tool,
};
use crate::{camera::Framing, overlay::theme};

#[derive(Clone, Copy)]
pub enum Command {
    Fight,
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

pub fn read_keys(context: &egui::Context) -> Option<Command> {
    let is_typing = context.text_edit_focused();
    let command = |event: &Event| {
        let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        Some(match (key, modifiers.command) {
            _ if is_typing => return None,
            (Key::S, true) if modifiers.shift => Command::SaveAs,
            (Key::S, true) => Command::Save,
            (Key::Z, true) if !modifiers.shift => Command::Undo,
            (Key::Z | Key::Y, true) => Command::Redo,
            (Key::C, true) => Command::Copy,
            (Key::V, true) => Command::Paste,
            (Key::B, false) => Command::Fight,
            (Key::Delete | Key::Backspace, false) => Command::Delete,
            (Key::Escape, _) => Command::LetGo,
            (Key::Home, _) => Command::WholeField,
            _ => return None,
        })
    };
    context.input(|input| input.events.iter().find_map(command))
}

pub fn show(ui: &mut Ui, editor: &mut Editor) -> Option<Command> {
    let ([can_undo, can_redo], has_picked) = (editor.draft.steps(), editor.picked.is_some());
    let buttons = [
        (Command::Fight, "▶ Fight", "Fight this battle, saved or not (B). B brings you back", true),
        (Command::Save, "Save", "Ctrl+S", true),
        (Command::SaveAs, "Save as", "Ctrl+Shift+S", true),
        (Command::Undo, "Undo", "Ctrl+Z", can_undo),
        (Command::Redo, "Redo", "Ctrl+Y", can_redo),
        (Command::Copy, "Copy", "Ctrl+C", has_picked),
        (Command::Paste, "Paste", "Ctrl+V pastes at the pointer", editor.clipping.is_some()),
        (Command::Delete, "Delete", "Delete", has_picked),
        (
            Command::WholeField,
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
        self.draft.notice = Some(match &saved {
            Ok(()) => format!("Saved as {}", self.draft.file().display()),
            Err(why) => format!("Not saved: {why}"),
        });
        saved.is_ok()
    }

    pub(super) fn obey(&mut self, command: Command, pointer: Option<Vec2>) -> Option<Wish> {
        match command {
            Command::Fight => match self.draft.source().load() {
                Ok(_) => {
                    // The battle needs the processor more.
                    self.odds.keep_up(None, false);
                    return Some(Wish::Fight(self.draft.source()));
                }
                Err(_) => {
                    self.draft.notice =
                        Some("Mend the mistakes that are listed in red first".into())
                }
            },
            Command::Save => _ = self.save(),
            Command::SaveAs => {
                self.dialog = Some(Dialog::SaveAs(self.draft.file().display().to_string(), None))
            }
            Command::Undo => self.draft.undo(),
            Command::Redo => self.draft.redo(),
            Command::LetGo if self.tools.tool != Tool::Select => self.tools.tool = Tool::Select,
            Command::LetGo => self.picked = None,
            Command::WholeField => self.viewport.framing = Framing::WholeField,
            Command::Copy => {
                self.clipping =
                    self.sketch.as_ref()?.copy(self.picked.as_ref()?).or(self.clipping.take())
            }
            Command::Delete => {
                let sketch = self.sketch.as_mut()?;
                sketch.remove(&self.picked.take()?);
                self.draft.change(sketch.text());
            }
            Command::Paste => {
                let (sketch, at) = (
                    self.sketch.as_mut()?,
                    pointer.unwrap_or(self.viewport.view().center().round()),
                );
                (self.picked, self.tools.tool) =
                    (sketch.paste(self.clipping.as_ref()?, at), Tool::Select);
                self.draft.change(sketch.text());
            }
        }
        None
    }
}
