//! What the overlay asks of the window: full screen, a picture of it, and a passing message.

use std::io;

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::{MonitorSelection, WindowMode},
};

use super::{
    idling::{drop_unchanged_modifiers, rest},
    picture::encode_png,
};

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
