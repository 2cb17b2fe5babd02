//! Lets the window rest while nothing moves.

use std::time::Duration;

use bevy::{
    prelude::*,
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiInput, egui};

use crate::{camera::Viewport, playback::Playback, screen_requests::Screen, session::Session};

/// How often a resting window wakes when it awaits something, and when it does not.
const WAKING: (Duration, Duration) = (Duration::from_millis(400), Duration::from_secs(30));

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

pub fn rest(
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
