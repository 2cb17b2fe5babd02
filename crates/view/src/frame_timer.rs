//! `--time-frames`: what it costs to draw a battle.

use std::sync::mpsc::Sender;

use bevy::{prelude::*, window::PresentMode};
use serde::Serialize;

use crate::{
    camera::{Framing, Viewport},
    playback::{Playback, PlaybackRequest},
    screen_requests::Screen,
    session::Session,
};

/// `--time-frames` lets this many frames pass.
const WARM_UP_FRAMES: usize = 30;

/// It then times this many.
const TIMED_FRAMES: usize = 120;

/// What `--time-frames` prints.
#[derive(Serialize)]
pub struct FrameTimes {
    seconds: f64,
    units: usize,
    frames: usize,
    median_ms: f64,
    mean_ms: f64,
}

/// Goes to a moment, times frames of the whole field there, and exits. The battle is paused, so no
/// time is its own; nothing that is drawn is kept between frames on that account.
pub fn time_frames(app: &mut App, seconds: f64, results: Sender<FrameTimes>) {
    let tick = seconds * f64::from(app.world().resource::<Session>().battle.tick_rate());
    app.world_mut().resource_mut::<Playback>().request = Some(PlaybackRequest::Seek(tick as u32));
    app.world_mut().resource_mut::<Screen>().never_rests = true;

    let mut times = Vec::new();
    let time_one = move |time: Res<Time<Real>>,
                         (playback, session): (Res<Playback>, Res<Session>),
                         mut viewport: ResMut<Viewport>,
                         mut window: Single<&mut Window>,
                         mut exit: MessageWriter<AppExit>| {
        viewport.framing = Framing::WholeField;
        if window.present_mode != PresentMode::AutoNoVsync {
            window.present_mode = PresentMode::AutoNoVsync;
        }
        if playback.seeking.is_none() && playback.request.is_none() {
            times.push(1e3 * time.delta_secs_f64());
        }
        if times.len() == WARM_UP_FRAMES + TIMED_FRAMES {
            let timed = &mut times[WARM_UP_FRAMES..];
            timed.sort_by(f64::total_cmp);
            let _ = results.send(FrameTimes {
                seconds: session.battle.seconds(),
                units: session.battle.units().len(),
                frames: TIMED_FRAMES,
                median_ms: timed[TIMED_FRAMES / 2],
                mean_ms: timed.iter().sum::<f64>() / TIMED_FRAMES as f64,
            });
            exit.write(AppExit::Success);
        }
    };
    app.add_systems(Last, time_one);
}
