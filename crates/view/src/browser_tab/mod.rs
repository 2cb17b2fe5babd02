//! What a web page can ask of the window. The page keeps no work of its own: its text panel shows the
//! editor's document, and what it holds through a reload is made and read here.

mod link;
#[cfg(test)]
mod tests;

use bevy::platform::time::Instant;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use warhive_scenario::ScenarioSource;

pub use link::{BattleLink, files_needed};

use crate::{
    branches::{Branch, Branches},
    draft::{Draft, KeptDraft},
    overlay::{Editing, Editor},
    playback::{Playback, PlaybackRequest},
    screen_requests::Screen,
    session::Session,
};

/// The seconds between looks at the document's file.
const FILE_CHECK_INTERVAL: f32 = 0.25;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageRequest {
    Open(BattleLink),
    /// Goes back to the `place` of a state.
    Resume(Box<Place>),
    /// Puts this in place of the document's text.
    Type(String),
    Undo,
    Redo,
    /// Saves the document, and starts its battle again.
    Apply,
    Share,
    Describe,
}

/// Something to tell the page.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Error(String),
    /// The same, of a file whose text is now the document, to be mended.
    Mistake(String),
    Share(Value),
}

/// All that a reload must bring back.
#[derive(Serialize, Deserialize)]
pub struct Place {
    battle: Branch,
    branches: Branches,
    tick: u32,
    is_paused: bool,
    is_a_recording: bool,
    document: Option<KeptDraft>,
    is_editing: bool,
}

/// What is remembered between frames.
#[derive(Default)]
pub struct TabMemory {
    /// The session, and its failure to load another, that the document was last chosen for.
    followed: Option<(u32, Option<ScenarioSource>)>,
    /// How many times the page has typed, so that it can tell when it is looking at an older text.
    typings: u32,
    /// When the file was last looked at.
    looked: Option<Instant>,
}

pub struct BrowserTab<'a> {
    pub session: &'a mut Session,
    pub playback: &'a mut Playback,
    pub editing: &'a mut Editing,
    pub screen: &'a mut Screen,
    pub memory: &'a mut TabMemory,
}

impl BrowserTab<'_> {
    fn draft(&mut self) -> Option<&mut Draft> {
        self.editing.0.as_mut().map(|it| &mut it.draft)
    }

    fn open_editor(&self) -> Option<&Editor> {
        self.editing.0.as_ref().filter(|it| it.is_open)
    }

    fn tick(&self) -> u32 {
        match self.playback.request {
            Some(PlaybackRequest::Seek(tick)) => tick,
            _ => self.playback.seeking.unwrap_or(self.session.battle.tick()),
        }
    }

    /// Returns whether the document is another's than it was when this was last called.
    fn follow(&mut self) -> bool {
        let now = Some((
            self.session.number,
            self.session.error.as_ref().map(|(source, _)| source.clone()),
        ));
        let before = std::mem::replace(&mut self.memory.followed, now.clone());
        // Closing the error leaves the file to be mended.
        before.as_ref().map(|it| it.0) != Some(self.session.number)
            || (before != now && self.session.error.is_some())
    }

    /// Makes a source's text the document. Unsaved work in the last one stays in its recovery file.
    fn show_text_of(&mut self, source: &ScenarioSource) {
        if self.draft().is_some_and(|it| it.is_of(source)) {
            return;
        }
        let Ok(mut editor) = Editor::open(source) else { return };
        editor.is_open = false;
        match self.editing.0.replace(editor) {
            Some(last) if last.draft.is_unsaved() => {
                let words = format!(
                    "Your unsaved work in {} is kept under Files",
                    last.draft.file().display()
                );
                self.screen.message = Some((words, 6.0));
            }
            Some(mut last) => last.draft.remove_recovery_copy(),
            None => {}
        }
    }

    /// Call it in each frame. Unless the editor has the window, the document is that of the battle.
    pub fn update(&mut self) {
        if self.open_editor().is_some() {
            self.follow();
            return;
        }
        if self.follow() {
            let failed = self
                .session
                .error
                .as_ref()
                .map(|(source, _)| source)
                .filter(|it| it.text().is_ok());
            self.show_text_of(&failed.unwrap_or(&self.session.source).clone());
        }
        self.memory.looked.take_if(|it| it.elapsed().as_secs_f32() > FILE_CHECK_INTERVAL);
        let is_due = self.memory.looked.is_none();
        self.memory.looked.get_or_insert_with(Instant::now);
        let notice = self.draft().and_then(|draft| {
            if is_due {
                draft.check_for_outside_change();
            }
            draft.notice.take()
        });
        self.screen.message = notice.map(|words| (words, 6.0)).or(self.screen.message.take());
    }

    pub fn carry_out(&mut self, request: PageRequest) -> Option<Reply> {
        self.update();
        match request {
            PageRequest::Open(link) => return self.open(&link).err(),
            PageRequest::Resume(place) => self.resume(*place),
            PageRequest::Type(text) => {
                self.memory.typings += 1;
                let draft = self.draft()?;
                draft.change(&text);
                draft.end_undo_step();
            }
            PageRequest::Undo => self.draft()?.undo(),
            PageRequest::Redo => self.draft()?.redo(),
            PageRequest::Apply => {
                return self.apply().err().map(|why| Reply::Error(format!("Not saved: {why}")));
            }
            PageRequest::Share => {
                return Some(self.share().map_or_else(Reply::Error, Reply::Share));
            }
            PageRequest::Describe => {}
        }
        None
    }

    fn open(&mut self, link: &BattleLink) -> Result<(), Reply> {
        let source = link.source();
        if link.editing {
            self.editing.edit(&source, self.screen);
            return Ok(());
        }
        let battle = link.battle();
        if battle.is_ok() || (source.text().is_ok() && source.load().is_err()) {
            self.editing.0.iter_mut().for_each(|it| it.is_open = false);
            self.show_text_of(&source);
        }
        let is_shown = self.draft().is_some_and(|it| it.is_of(&source));
        let (scenario, seed) =
            battle.map_err(if is_shown { Reply::Mistake } else { Reply::Error })?;
        self.session.begin_loaded(source, &scenario, seed);
        *self.playback = Playback::new(
            link.speed.map(|it| it.clamp(0.25, 256.0)).or(self.playback.chosen_speed()),
            link.paused,
        );
        self.playback.request = (link.tick > 0).then_some(PlaybackRequest::Seek(link.tick));
        Ok(())
    }

    fn apply(&mut self) -> Result<(), String> {
        let (is_editing, source) = (self.open_editor().is_some(), self.session.source.clone());
        let Some(draft) = self.draft() else { return Ok(()) };
        let is_the_battles = draft.is_of(&source);
        draft.save_as_typed()?;
        let saved = ScenarioSource::new(draft.file());
        match () {
            _ if is_editing => {}
            _ if is_the_battles => self.session.restart(saved),
            _ => self.session.open(saved),
        }
        Ok(())
    }

    fn share(&self) -> Result<Value, String> {
        if let Some(editor) = self.open_editor() {
            let source = editor.draft.source();
            let scenario = source.load().map_err(|error| format!("Mend this first.\n\n{error}"))?;
            let inputs = scenario.saved.as_ref().map_or(Vec::new(), |it| it.inputs.clone());
            let played = scenario.as_played(source.location(), scenario.seed(), inputs, 0);
            return Ok(link::to_share(&source, scenario.name(), scenario.seed(), &played, None));
        }
        let Branch { source, title, mut played, .. } = self.session.as_branch();
        played.tick = self.tick();
        Ok(link::to_share(
            &source,
            &title,
            self.session.battle.seed(),
            &played,
            self.session.battle.reached(),
        ))
    }

    pub fn place(&self) -> Place {
        Place {
            battle: self.session.as_branch(),
            branches: self.session.branches.clone(),
            tick: self.tick(),
            is_paused: self.playback.is_paused,
            is_a_recording: self.session.recording.is_some(),
            document: self.editing.0.as_ref().map(|it| it.draft.kept()),
            is_editing: self.open_editor().is_some(),
        }
    }

    fn resume(&mut self, place: Place) {
        self.session.branches = place.branches;
        *self.playback = Playback::new(self.playback.chosen_speed(), place.is_paused);
        if place.is_a_recording {
            self.session.open(place.battle.source);
        } else if self.session.take_up(&place.battle) {
            self.playback.request = (place.tick > 0).then_some(PlaybackRequest::Seek(place.tick));
        } else {
            self.session.branches.keep(place.battle);
        }
        if let Some(Ok(mut editor)) = place.document.map(|it| Editor::of(Draft::resume(it))) {
            editor.is_open = place.is_editing;
            (self.editing.0, self.screen.message) = (Some(editor), None);
            self.follow();
        }
    }

    /// It changes when the user does something that a reload must not lose.
    pub fn revision(&self) -> u64 {
        let (session, editor) = (&self.session, self.editing.0.as_ref());
        let document =
            editor.map(|it| (it.is_open, it.draft.file(), it.draft.is_unsaved(), it.draft.steps()));
        let done = (
            session.number,
            session.history.inputs().len(),
            session.branches.all().len(),
            session.fog().is_some(),
        );
        let text = editor.map_or("", |it| it.draft.text());
        let rest = format!("{document:?}{done:?}{}", self.memory.typings);
        xxhash_rust::xxh3::xxh3_64_with_seed(
            text.as_bytes(),
            xxhash_rust::xxh3::xxh3_64(rest.as_bytes()),
        )
    }

    pub fn state(&self) -> Value {
        let (battle, draft) = (&self.session.battle, self.editing.0.as_ref().map(|it| &it.draft));
        let (source, drawn) = match self.open_editor() {
            Some(editor) => (editor.draft.file(), editor.scenario()),
            None => (self.session.source.location(), None),
        };
        let is_still = (self.playback.is_paused && self.playback.seeking.is_none())
            || battle.outcome().is_some();
        let [can_undo, can_redo] = draft.map_or([false; 2], Draft::steps);
        json!({
            "name": source,
            "title": drawn.unwrap_or(battle.scenario()).name(),
            "file": draft.map(Draft::file),
            "text": draft.map(Draft::text),
            "typings": self.memory.typings,
            "is_unsaved": draft.is_some_and(Draft::is_unsaved),
            "can_undo": can_undo,
            "can_redo": can_redo,
            "has_elevation": battle.scenario().field.elevation.is_some(),
            "seed": battle.seed().to_string(),
            "tick": self.tick(),
            "hash": is_still.then(|| format!("{:016x}", battle.state_hash())),
            "ending": battle.outcome().map(|it| it.ending),
            "paused": self.playback.is_paused,
            "editing": self.open_editor().is_some(),
            "is_under_fog": self.session.fog().is_some(),
            "odds": self.screen.odds,
            // As text, since JavaScript's numbers have too few bits.
            "place": serde_json::to_string(&self.place()).ok(),
        })
    }
}
