//! The window as a whole: full screen, saving a picture of it, and resting while nothing moves.

use std::{io, time::Duration};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::{MonitorSelection, WindowMode},
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiInput, egui};

use super::{Playback, Session, camera::Viewport, picture::encode_png};

/// How often a resting window wakes when it awaits something, and when it does not.
const WAKING: (Duration, Duration) = (Duration::from_millis(400), Duration::from_secs(30));

/// What the overlay asks of the window.
#[derive(Resource, Default)]
pub struct Screen {
    /// Full screen, with the panels hidden.
    pub is_presenting: bool,
    pub wants_picture: bool,
    /// Words to show, and for how many more real seconds.
    pub message: Option<(String, f32)>,
    /// Set in each frame by whatever will change without any input.
    pub is_awaiting: bool,
    pub never_rests: bool,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, drop_unchanged_modifiers).add_systems(Last, (present, rest).chain());
}

/// bevy_egui reports the modifier keys in every frame, and egui repaints after any report.
fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(|event| match *event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *held, now) != now,
        _ => true,
    });
}

fn present(
    mut commands: Commands,
    time: Res<Time<Real>>,
    mut screen: ResMut<Screen>,
    mut window: Single<&mut Window>,
) {
    let mode = match screen.is_presenting {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    if window.mode != mode {
        window.mode = mode;
    }
    screen.message.take_if(|(_, seconds)| {
        *seconds -= time.delta_secs();
        *seconds <= 0.0
    });
    if std::mem::take(&mut screen.wants_picture) {
        commands.spawn(Screenshot::primary_window()).observe(
            |capture: On<ScreenshotCaptured>, mut screen: ResMut<Screen>| {
                let saved = encode_png(capture.image.clone())
                    .and_then(|png| save_picture(&png).map_err(|error| error.to_string()));
                screen.message =
                    Some((saved.unwrap_or_else(|error| format!("No picture: {error}")), 4.0));
            },
        );
    }
}

/// Under the first name that is free.
fn save_picture(png: &[u8]) -> io::Result<String> {
    for name in (1..10_000).map(|number| format!("warhive-{number}.png")) {
        match crate::study::files::create(name.as_ref(), png) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            saved => return saved.map(|()| format!("Saved as {name}")),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

fn rest(
    time: Res<Time<Real>>,
    (playback, session, viewport): (Res<Playback>, Res<Session>, Res<Viewport>),
    keys: Res<ButtonInput<KeyCode>>,
    mut screen: ResMut<Screen>,
    mut settings: ResMut<WinitSettings>,
    mut still: Local<(Rect, f32)>,
) {
    let is_playing = !playback.is_paused && session.battle.outcome().is_none();
    let has_moved =
        std::mem::replace(&mut still.0, viewport.view()).min.distance(viewport.view().min)
            * viewport.zoom
            > 0.05;
    let is_busy = is_playing
        || screen.never_rests
        || has_moved
        || playback.is_skipping
        || playback.seeking.is_some()
        || playback.request.is_some();
    still.1 =
        if is_busy || keys.get_pressed().len() > 0 { 0.0 } else { still.1 + time.delta_secs() };
    let is_awaiting = std::mem::take(&mut screen.is_awaiting) || screen.message.is_some();
    let wait = if is_awaiting { WAKING.0 } else { WAKING.1 };
    // Loading, and the last blows of a battle, take a moment to finish.
    let mode =
        if still.1 > 2.0 { UpdateMode::reactive_low_power(wait) } else { UpdateMode::Continuous };
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
}
