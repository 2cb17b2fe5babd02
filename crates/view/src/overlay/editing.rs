//! Passes the window between the battle and the editor.

use bevy::{prelude::*, window::WindowCloseRequested};
use bevy_egui::egui::Ui;
use warhive_scenario::ScenarioSource;

use super::editor::{Editor, EditorRequest, LeaveReason};
use crate::{
    playback::{Playback, PlaybackRequest},
    screen_requests::Screen,
};

/// The editor is kept while its battle is fought.
#[derive(Resource, Default)]
pub struct Editing(pub Option<Editor>);

impl Editing {
    /// Opens the editor on a battle, or comes back to it.
    pub fn edit(&mut self, source: &ScenarioSource, screen: &mut Screen) {
        if let Some(editor) = &mut self.0 {
            editor.is_open = true;
            if editor.draft.is_of(source) || !editor.may_leave(LeaveReason::ToEdit(source.clone()))
            {
                return;
            }
        }
        self.open(source, screen);
    }

    fn open(&mut self, source: &ScenarioSource, screen: &mut Screen) {
        let editor = Editor::open(source);
        screen.message = editor.as_ref().err().map(|error| (error.to_string(), 8.0));
        self.0 = editor.ok();
    }

    pub fn is_open(&self) -> bool {
        self.0.as_ref().is_some_and(|it| it.is_open)
    }

    /// Returns whether the editor has the window.
    pub fn show(
        &mut self,
        root: &mut Ui,
        playback: &mut Playback,
        screen: &mut Screen,
        exit: &mut MessageWriter<AppExit>,
    ) -> bool {
        let Some(editor) = self.0.as_mut().filter(|it| it.is_open) else { return false };
        (playback.is_paused, playback.is_skipping) = (true, false);
        match editor.show(root, screen) {
            Some(EditorRequest::Fight(source)) => {
                (playback.request, playback.is_paused) =
                    (Some(PlaybackRequest::Open(source)), false);
                (editor.is_open, screen.message) =
                    (false, Some(("B goes back to the editor".into(), 4.0)));
            }
            Some(EditorRequest::Leave(LeaveReason::ToEdit(source))) => self.open(&source, screen),
            Some(EditorRequest::Leave(LeaveReason::ToQuit)) => _ = exit.write(AppExit::Success),
            None => {}
        }
        true
    }
}

pub fn close_if_confirmed(
    mut requests: MessageReader<WindowCloseRequested>,
    mut editing: ResMut<Editing>,
    mut exit: MessageWriter<AppExit>,
) {
    if requests.read().count() > 0
        && editing.0.as_mut().is_none_or(|it| it.may_leave(LeaveReason::ToQuit))
    {
        exit.write(AppExit::Success);
    }
}
