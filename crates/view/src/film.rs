//! `warhive record`: the field with its camera and captions, frame by frame.

use std::time::Duration;

use warhive_scenario::{Scenario, ScenarioSource};
use warhive_story::Pace;

use crate::{offscreen::OffscreenApp, screen::pixels, screen_requests::Screen, session::Session};

pub const VIDEO_SIZE: [u32; 2] = [1280, 720];
pub const VIDEO_RATE: u16 = 20;

/// The seconds for which a film rests on the result, and the most that it may last.
const REST: u16 = 5;
const LONGEST: u16 = 240;

struct Film {
    size: [u32; 2],
    /// Frames a second.
    rate: u16,
    /// With no speed given: that of men who fight blow by blow, and how many times the window's pace a
    /// battle of bouts has.
    speed: f32,
    hurry: f32,
}

/// A GIF takes a megabyte or two for each second.
const GIF: Film = Film { size: [800, 450], rate: 10, speed: 8.0, hurry: 4.0 };
const VIDEO: Film = Film { size: VIDEO_SIZE, rate: VIDEO_RATE, speed: 2.0, hurry: 1.0 };

impl Film {
    /// `add` is given each picture, and the frames that it lasts. Returns whether it reached the battle's end.
    fn shoot(
        &self,
        session: Session,
        speed: Option<f32>,
        mut progress: impl FnMut(f64),
        mut add: impl FnMut(&[u8], u16) -> Result<(), String>,
    ) -> Result<bool, String> {
        let speed =
            speed.or((!session.battle.scenario().settings.has_bouts()).then_some(self.speed));
        let mut offscreen = OffscreenApp::new(session, self.size.into(), |world| {
            world.resource_mut::<Screen>().is_presenting = true
        })?;
        let (mut pace, mut seconds, frame) = (Pace::default(), 0.0, f32::from(self.rate).recip());
        for _ in 0..LONGEST * self.rate {
            let mut session = offscreen.app.world_mut().resource_mut::<Session>();
            let paced = || self.hurry * pace.speed(&session.battle, self.hurry * frame);
            let speed = speed.unwrap_or_else(paced);
            session.age(self.hurry.sqrt() * frame);
            while session.battle.outcome().is_none() && session.battle.seconds() < seconds {
                session.step();
                pace.follow(&session.battle);
            }
            seconds += f64::from(speed) / f64::from(self.rate);
            let is_over = session.battle.outcome().is_some();
            progress(session.battle.seconds());
            let picture = pixels(offscreen.capture(Duration::from_secs_f32(frame))?)?;
            add(&picture, if is_over { REST * self.rate } else { 1 })?;
            if is_over {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A GIF, and whether that reaches the battle's end. `progress` is given its clock.
pub fn record_gif(
    source: ScenarioSource,
    scenario: &Scenario,
    seed: u64,
    speed: Option<f32>,
    progress: impl FnMut(f64),
) -> Result<(Vec<u8>, bool), String> {
    let (failure, [width, height]) =
        (|error: gif::EncodingError| error.to_string(), GIF.size.map(|it| it as u16));
    let mut film = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(failure)?;
    film.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
    let is_whole =
        GIF.shoot(Session::new(source, scenario, seed), speed, progress, |picture, frames| {
            let mut frame = gif::Frame::from_rgb_speed(width, height, picture, 20);
            frame.delay = frames * 100 / GIF.rate;
            film.write_frame(&frame).map_err(failure)
        })?;
    Ok((film.into_inner().map_err(failure)?, is_whole))
}

/// The same for a video. `add` is given each frame's red, green and blue.
pub fn record_video(
    source: ScenarioSource,
    scenario: &Scenario,
    seed: u64,
    speed: Option<f32>,
    progress: impl FnMut(f64),
    mut add: impl FnMut(&[u8]) -> Result<(), String>,
) -> Result<bool, String> {
    let session = Session::new(source, scenario, seed);
    VIDEO.shoot(session, speed, progress, |picture, frames| {
        (0..frames).try_for_each(|_| add(picture))
    })
}
