//! The window in a web page. The page sends requests as JSON, and hears of the battle and of files.

use std::cell::RefCell;

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use serde::Deserialize;
use serde_json::{Value, json};
use warhive_disk::Change;
use warhive_scenario::{Remark, ScenarioSource};
use warhive_sim::Battle;
use warhive_story::RunResult;

use crate::{
    add_view,
    edit::CheckResult,
    engine,
    frame_order::FrameSet,
    graphics::Adapter,
    overlay,
    playback::{Playback, PlaybackRequest},
    screen,
    screen_requests::Screen,
    session::Session,
};

use warhive_disk as disk;

/// Tells the page something: its kind, some text, and a file's bytes.
pub type PageCallback = fn(&str, &str, &[u8]);

/// A battle at a moment, as a link gives it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct BattleLink {
    /// A built-in, or a file.
    name: String,
    /// What to fight in place of the file's text.
    text: Option<String>,
    what_if: Option<String>,
    /// As text, since JavaScript's numbers have too few bits.
    seed: Option<String>,
    tick: u32,
    speed: Option<f32>,
    paused: bool,
    editing: bool,
    greets: bool,
    embedded: bool,
}

enum PageRequest {
    Open(BattleLink),
    Describe,
}

thread_local! {
    static REQUESTS: RefCell<Vec<PageRequest>> = RefCell::default();
    static EVENT_LOOP: RefCell<Option<EventLoopProxy<WinitUserEvent>>> = RefCell::default();
}

impl BattleLink {
    fn read(json: &str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|_| "the link is damaged".into())
    }

    fn source(&self) -> ScenarioSource {
        let source = self.text.as_ref().map_or_else(
            || ScenarioSource::new(&self.name),
            |it| ScenarioSource::from_text(&self.name, it),
        );
        self.what_if.iter().fold(source, |source, it| source.with_what_if(it))
    }

    fn battle(&self) -> Result<(warhive_scenario::Scenario, u64), String> {
        let scenario = self.source().load().map_err(|error| error.to_string())?;
        let seed = self.seed.as_ref().map(|it| it.trim().parse()).transpose();
        let seed =
            seed.map_err(|_| format!("error: a seed is a whole number from 0 to {}", u64::MAX))?;
        Ok((scenario.clone(), seed.unwrap_or(scenario.seed())))
    }

    fn open(
        &self,
        session: &mut Session,
        playback: &mut Playback,
        editing: &mut overlay::Editing,
        screen: &mut Screen,
    ) -> Result<(), String> {
        if self.editing {
            editing.edit(&self.source(), screen);
            return Ok(());
        }
        let (scenario, seed) = self.battle()?;
        *session = session.following(self.source(), &scenario, seed);
        *playback =
            Playback::new(self.speed.unwrap_or(playback.speed).clamp(0.25, 64.0), self.paused);
        playback.request = (self.tick > 0).then_some(PlaybackRequest::Seek(self.tick));
        editing.0.iter_mut().for_each(|it| it.is_open = false);
        Ok(())
    }
}

fn queue(request: PageRequest) {
    REQUESTS.with_borrow_mut(|it| it.push(request));
    EVENT_LOOP.with_borrow(|it| it.iter().for_each(|it| _ = it.send_event(WinitUserEvent::WakeUp)));
}

/// Starts the window in the canvas `#field`. Only `greets` and `embedded` are taken from the link.
pub fn start(link: &str, notify: PageCallback) -> Result<(), String> {
    let BattleLink { greets, embedded, .. } = BattleLink::read(link)?;
    let source = ScenarioSource::built_in(ScenarioSource::DEFAULT);
    let scenario = source.load().map_err(|error| error.to_string())?;
    let window = Window { canvas: Some("#field".into()), fit_canvas_to_parent: true, ..default() };
    let mut app = App::new();
    app.add_plugins(engine().set(WindowPlugin { primary_window: Some(window), ..default() }));
    // A page is not told what draws it, and sprites need no multisampling.
    add_view(
        &mut app,
        Session::new(source, &scenario, scenario.seed()),
        Playback::new(1.0, !greets),
        &Adapter { is_software: true },
    );
    app.world_mut().resource_mut::<Screen>().is_embedded = embedded;
    if greets {
        overlay::greet(&mut app);
    }
    app.add_plugins(screen::plugin)
        .add_systems(Startup, |it: Res<EventLoopProxyWrapper>| EVENT_LOOP.set(Some((**it).clone())))
        .add_systems(
            Update,
            (move |a: ResMut<Session>,
                   b: ResMut<Playback>,
                   c: ResMut<overlay::Editing>,
                   d: ResMut<Screen>| apply_requests(notify, a, b, c, d))
            .before(FrameSet::Step),
        )
        .add_systems(Last, move || hand_over_files(notify))
        .run();
    Ok(())
}

/// Opens a battle at a moment. If it does not load, the page is told of an `error`.
pub fn open(link: &str) -> Result<(), String> {
    BattleLink::read(link).map(|it| queue(PageRequest::Open(it)))
}

/// Asks to be told the `state`.
pub fn describe() {
    queue(PageRequest::Describe);
}

/// Gives the window a file that the page keeps. With no bytes, it takes one away.
pub fn provide(name: &str, bytes: Option<Vec<u8>>) {
    disk::provide(name, bytes);
}

/// What `check` says of a text, as JSON.
pub fn check(name: &str, text: &str) -> String {
    let CheckResult { mistakes, warnings, .. } = CheckResult::of(name.as_ref(), text, None);
    let remark = |it: &Remark, is_mistake| json!({ "line": it.line, "path": it.path, "message": it.message, "is_mistake": is_mistake });
    Value::from_iter(
        mistakes
            .iter()
            .map(|it| remark(it, true))
            .chain(warnings.iter().map(|it| remark(it, false))),
    )
    .to_string()
}

/// Fights a battle unseen, for at most `tick` ticks unless that is 0, and gives what `run --json` does.
pub fn run(link: &str) -> Result<String, String> {
    let link = BattleLink::read(link)?;
    let (scenario, seed) = link.battle()?;
    let (mut battle, started) =
        (Battle::new(&scenario, seed), bevy::platform::time::Instant::now());
    while battle.outcome().is_none() && (link.tick == 0 || battle.tick() < link.tick) {
        battle.step();
    }
    serde_json::to_string(&RunResult::of(&battle, started.elapsed()))
        .map_err(|error| error.to_string())
}

fn state(session: &Session, playback: &Playback, editing: &overlay::Editing) -> Value {
    let (battle, draft) =
        (&session.battle, editing.0.as_ref().filter(|it| it.is_open).map(overlay::Editor::source));
    let source = draft.as_ref().unwrap_or(&session.source);
    let is_changed = source.has_overrides() || !session.history.inputs().is_empty();
    let saved = (draft.is_none() && is_changed)
        .then(|| session.history.as_saved_battle(battle, source.location()).ok());
    json!({
        "name": source.location(),
        "title": battle.scenario().name(),
        "text": source.text().ok(),
        "saved": saved.flatten(),
        "is_built_in": source.is_built_in(),
        "has_elevation": battle.scenario().field.elevation.is_some(),
        "seed": battle.seed().to_string(),
        "tick": playback.seeking.unwrap_or(battle.tick()),
        "hash": (playback.is_paused && playback.seeking.is_none() || battle.outcome().is_some()).then(|| format!("{:016x}", battle.state_hash())),
        "ending": battle.outcome().map(|it| it.ending),
        "paused": playback.is_paused,
        "editing": draft.is_some(),
    })
}

fn apply_requests(
    notify: PageCallback,
    mut session: ResMut<Session>,
    mut playback: ResMut<Playback>,
    mut editing: ResMut<overlay::Editing>,
    mut screen: ResMut<Screen>,
) {
    for request in REQUESTS.take() {
        match request {
            PageRequest::Open(link) => {
                let opened = link.open(&mut session, &mut playback, &mut editing, &mut screen);
                opened.unwrap_or_else(|why| notify("error", &why, &[]));
            }
            // A seek that has been asked for has yet to begin.
            PageRequest::Describe if playback.request.is_some() => describe(),
            PageRequest::Describe => {
                notify("state", &state(&session, &playback, &editing).to_string(), &[])
            }
        }
    }
}

fn hand_over_files(notify: PageCallback) {
    for change in disk::take_changes() {
        match change {
            Change::Keep(name, bytes) => notify("keep", &name, &bytes),
            Change::Forget(name) => notify("forget", &name, &[]),
            Change::Download(name, bytes) => notify("download", &name, &bytes),
        }
    }
}
