//! Lets the window rest while nothing moves.

use std::time::Duration;

use bevy::{
    prelude::*,
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiInput, egui};

use crate::{camera::Viewport, playback::Playback, screen_requests::Screen, session::Session};

/// How often a resting window wakes when it awaits something.
const AWAITING_WAKE_INTERVAL: Duration = Duration::from_millis(400);

/// How often it wakes when it does not.
const IDLE_WAKE_INTERVAL: Duration = Duration::from_secs(30);

/// The view in the last frame, and how long the window has had nothing to do.
#[derive(Default)]
pub struct Stillness {
    pub view: Rect,
    pub seconds: f32,
}

/// bevy_egui reports the modifier keys in every frame, and egui repaints after any report.
pub fn drop_unchanged_modifiers(
    mut input: Single<&mut EguiInput>,
    mut held: Local<egui::Modifiers>,
) {
    input.events.retain(|event| match *event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *held, now) != now,
        _ => true,
    });
}

pub fn sleep_when_idle(
    time: Res<Time<Real>>,
    (playback, session, viewport): (Res<Playback>, Res<Session>, Res<Viewport>),
    keys: Res<ButtonInput<KeyCode>>,
    mut screen: ResMut<Screen>,
    mut settings: ResMut<WinitSettings>,
    mut still: Local<Stillness>,
) {
    let is_playing = !playback.is_paused && session.battle.outcome().is_none();
    let has_moved =
        std::mem::replace(&mut still.view, viewport.view()).min.distance(viewport.view().min)
            * viewport.zoom
            > 0.05;
    let is_busy = is_playing
        || screen.never_rests
        || has_moved
        || playback.is_skipping
        || playback.seeking.is_some()
        || playback.request.is_some();
    still.seconds = if is_busy || keys.get_pressed().len() > 0 {
        0.0
    } else {
        still.seconds + time.delta_secs()
    };
    let is_awaiting = std::mem::take(&mut screen.is_awaiting) || screen.message.is_some();
    let wait = if is_awaiting { AWAITING_WAKE_INTERVAL } else { IDLE_WAKE_INTERVAL };
    // Loading, and the last blows of a battle, take a moment to finish.
    let mode = if still.seconds > 2.0 {
        UpdateMode::reactive_low_power(wait)
    } else {
        UpdateMode::Continuous
    };
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
}
