//! Fits the window to its monitor, takes it to full screen, and saves pictures of it.

use std::io;

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::{Monitor, MonitorSelection, PrimaryMonitor, WindowMode},
};

use crate::{
    camera::SIZE,
    idle_sleep::{drop_unchanged_modifiers, sleep_when_idle},
    screen_requests::Screen,
    session::Session,
};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (drop_unchanged_modifiers, fit_the_monitor.run_if(|| cfg!(not(target_family = "wasm")))),
    )
    .add_systems(Last, (present, sleep_when_idle).chain());
}

/// The scale of a new window on a monitor, and its size in logical pixels.
fn fitted(pixels: Vec2, scale: f32) -> (f32, Vec2) {
    // X11 often gives a 4K monitor no scale of its own.
    let scale = if scale == 1.0 { (pixels.y / 1_000.0).floor().max(1.0) } else { scale };
    (scale, SIZE.as_vec2().min(pixels / scale))
}

fn fit_the_monitor(
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window>,
    mut is_done: Local<bool>,
) {
    let Some((monitor, _)) =
        monitors.iter().max_by_key(|&(_, is_primary)| is_primary).filter(|_| !*is_done)
    else {
        return;
    };
    let (scale, size) = fitted(monitor.physical_size().as_vec2(), monitor.scale_factor as f32);
    if scale != monitor.scale_factor as f32 {
        window.resolution.set_scale_factor_override(Some(scale));
    }
    if scale != monitor.scale_factor as f32 || size != SIZE.as_vec2() {
        window.resolution.set(size.x, size.y);
    }
    *is_done = true;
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
            |capture: On<ScreenshotCaptured>, mut screen: ResMut<Screen>, session: Res<Session>| {
                let name = session.battle.scenario().name();
                let saved = encode_png(capture.image.clone()).and_then(|png| {
                    save_as_new(name, "png", &png).map_err(|error| error.to_string())
                });
                screen.message =
                    Some((saved.unwrap_or_else(|error| format!("No picture: {error}")), 4.0));
            },
        );
    }
}

pub fn pixels(picture: Image) -> Result<image::RgbImage, String> {
    Ok(picture.try_into_dynamic().map_err(|error| error.to_string())?.into_rgb8())
}

pub fn encode_png(picture: Image) -> Result<Vec<u8>, String> {
    let mut png = io::Cursor::new(Vec::new());
    pixels(picture)?
        .write_to(&mut png, image::ImageFormat::Png)
        .map_err(|error| error.to_string())?;
    Ok(png.into_inner())
}

/// A download is named for its battle.
#[cfg(target_family = "wasm")]
pub fn save_as_new(battle: &str, extension: &str, bytes: &[u8]) -> io::Result<String> {
    let words = battle.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let stem: String = Vec::from_iter(words).join("-").to_lowercase().chars().take(60).collect();
    let stem = if stem.is_empty() { "warhive" } else { &stem };
    warhive_disk::download(&format!("{stem}.{extension}"), bytes);
    Ok("It is in your downloads".into())
}

/// Under the first name that is free.
#[cfg(not(target_family = "wasm"))]
pub fn save_as_new(_battle: &str, extension: &str, bytes: &[u8]) -> io::Result<String> {
    for name in (1..10_000).map(|number| format!("warhive-{number}.{extension}")) {
        match warhive_lab::files::create(name.as_ref(), bytes) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            saved => return saved.map(|()| format!("Saved as {name}")),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_window_fits_a_small_monitor_and_is_scaled_up_on_a_large_one() {
        assert_eq!(fitted(vec2(1024.0, 600.0), 1.0), (1.0, vec2(1024.0, 600.0)));
        assert_eq!(fitted(vec2(1920.0, 1080.0), 2.0), (2.0, vec2(960.0, 540.0)));
        assert_eq!(fitted(vec2(3840.0, 2160.0), 1.0), (2.0, vec2(1280.0, 720.0)));
    }
}
