//! The window: a scene that draws the battle, and an egui overlay that drives it.
//!
//! Both only read the `Battle` that the [`Session`] holds, so nothing that is
//! drawn can disturb the result.

#![cfg(feature = "window")]

mod branches;
#[cfg(target_family = "wasm")]
pub mod browser;
pub mod browser_tab;
mod camera;
mod caption;
mod draft;
mod edit;
mod effects;
#[cfg(not(target_family = "wasm"))]
mod file_watcher;
#[cfg(not(target_family = "wasm"))]
mod film;
mod fog;
mod frame_order;
mod frame_timer;
mod graphics;
mod idle_sleep;
#[cfg(not(target_family = "wasm"))]
mod offscreen;
mod order_log;
mod overlay;
mod palette;
mod playback;
mod scene;
mod screen;
mod screen_requests;
mod session;
mod speed_meter;

use std::sync::mpsc;

use bevy::{log::LogPlugin, prelude::*, window::WindowResizeConstraints};
use warhive_lab::survey::SurveySession;
use warhive_scenario::{Scenario, ScenarioSource, UnitId};

use camera::SIZE;
use frame_order::FrameSet;
use graphics::Adapter;
pub use overlay::Editor;
pub use playback::Playback;
use session::Session;

#[cfg(not(target_family = "wasm"))]
pub use {
    film::{VIDEO_RATE, VIDEO_SIZE, record_gif, record_video},
    offscreen::{ShotOptions, take_picture},
};

/// The paper showed its recordings at this speed.
const SURVEY_SPEED: f32 = 6.0;

pub struct WindowOptions {
    /// The one to command under fog.
    pub officer: Option<UnitId>,
    /// Whether it opens with a hint and the gallery, for someone who has asked for nothing.
    pub greets: bool,
    pub exits_at_end: bool,
    /// Whether a battle that was saved under other rules is fought, and not shown from its recording.
    pub fights_anew: bool,
}

/// Runs the window until it is closed. With `exits_at_end` it closes itself when the battle is
/// over, and returns the result. An error says why no window could open, and what to install.
#[cfg(not(target_family = "wasm"))]
pub fn open_window(
    source: ScenarioSource,
    scenario: &Scenario,
    seed: u64,
    playback: Playback,
    WindowOptions { officer, greets, exits_at_end, fights_anew }: WindowOptions,
) -> Result<Option<warhive_story::RunResult>, String> {
    let (sender, results) = mpsc::channel();
    let mut session = Session::new(source, scenario, seed);
    session.warnings = session.source.warnings();
    if !fights_anew {
        session.watch_recording();
    }
    officer.map_or(Ok(()), |officer| session.take_command(officer))?;
    run_window(session, playback, |app| {
        app.add_plugins(file_watcher::plugin);
        if greets {
            overlay::greet(app);
        }
        if exits_at_end {
            app.add_systems(
                Last,
                move |session: Res<Session>, mut exit: MessageWriter<AppExit>| {
                    if session.battle.outcome().is_some() && sender.send(session.result()).is_ok() {
                        exit.write(AppExit::Success);
                    }
                },
            );
        }
    })?;
    Ok(results.try_recv().ok())
}

/// Runs the window, which opens with the editor.
#[cfg(not(target_family = "wasm"))]
pub fn open_editor(editor: Editor) -> Result<(), String> {
    // It is never seen: the editor's own battle takes its place.
    let source = ScenarioSource::built_in("last-stand");
    let scenario = source.load().map_err(|error| error.to_string())?;
    run_window(Session::new(source, &scenario, 1), Playback::new(None, true), |app| {
        app.add_plugins(file_watcher::plugin).insert_resource(overlay::Editing(Some(editor)));
    })
}

/// Times the window's frames at one moment of a battle. With no result, it was closed too soon.
pub fn time_frames(
    source: ScenarioSource,
    scenario: &Scenario,
    seed: u64,
    seconds: f64,
) -> Result<Option<frame_timer::FrameTimes>, String> {
    let (sender, results) = mpsc::channel();
    run_window(Session::new(source, scenario, seed), Playback::new(None, true), |app| {
        frame_timer::time_frames(app, seconds, sender);
    })?;
    Ok(results.try_recv().ok())
}

/// Runs a window that shows a sitting's battles and questions, and nothing else.
pub fn hold_survey(
    source: ScenarioSource,
    scenario: &Scenario,
    sitting: SurveySession,
) -> Result<(), String> {
    let session = Session::new(source, scenario, sitting.seed().unwrap_or_default());
    run_window(session, Playback::new(Some(SURVEY_SPEED), true), |app| {
        app.insert_resource(overlay::Questionnaire::new(sitting));
    })
}

fn run_window(
    session: Session,
    playback: Playback,
    extend: impl FnOnce(&mut App),
) -> Result<(), String> {
    graphics::check_display()?;
    let adapter = Adapter::find()?;
    graphics::guard_start_up(|has_opened| {
        let window = Window {
            title: "Warhive".into(),
            resolution: SIZE.into(),
            resize_constraints: WindowResizeConstraints {
                min_width: 900.0,
                min_height: 480.0,
                ..default()
            },
            ..default()
        };
        let mut app = App::new();
        app.add_plugins(engine().set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        }));
        add_view(&mut app, session, playback, &adapter);
        app.add_plugins(screen::plugin);
        app.add_systems(Last, move |frames: Res<bevy::diagnostic::FrameCount>| {
            has_opened(frames.0)
        });
        extend(&mut app);
        app.run()
    })
    .map(drop)
}

fn engine() -> bevy::app::PluginGroupBuilder {
    DefaultPlugins.set(LogPlugin {
        level: bevy::log::Level::ERROR,
        filter: String::new(),
        ..default()
    })
}

/// Adds all that the window and a picture have in common, and returns the camera.
fn add_view(app: &mut App, session: Session, playback: Playback, adapter: &Adapter) -> Entity {
    app.insert_resource(session)
        .insert_resource(playback)
        .init_resource::<screen_requests::Screen>()
        .configure_sets(Update, (FrameSet::Step, FrameSet::Aim, FrameSet::Draw).chain())
        .add_plugins((playback::plugin, camera::plugin, scene::plugin, overlay::plugin));
    // Multisampling halves the frame rate of a software renderer.
    let msaa = if adapter.is_software { Msaa::Off } else { Msaa::Sample4 };
    let tonemapping = bevy::core_pipeline::tonemapping::Tonemapping::None;
    app.world_mut().spawn((Camera2d, msaa, tonemapping, bevy_egui::PrimaryEguiContext)).id()
}
