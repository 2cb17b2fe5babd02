//! Stands in for `warhive_view` in a build with no window. Whatever needs graphics fails, and says why.

#![expect(dead_code, reason = "the options are made as for a window, and never read")]

use warhive_lab::survey::SurveySession;
use warhive_scenario::{Scenario, ScenarioError, ScenarioSource, UnitId};

pub struct Playback;

impl Playback {
    pub fn new(_speed: Option<f32>, _is_paused: bool) -> Self {
        Self
    }
}

pub struct Editor;

impl Editor {
    pub fn open(_: &ScenarioSource) -> Result<Self, ScenarioError> {
        Ok(Self)
    }
}

pub struct WindowOptions {
    pub officer: Option<UnitId>,
    pub greets: bool,
    pub exits_at_end: bool,
    pub fights_anew: bool,
}

pub struct ShotOptions {
    pub shows_grid: bool,
    pub shows_map: bool,
    pub fog: Option<UnitId>,
    pub pick: Option<UnitId>,
}

fn refuse<T>() -> Result<T, String> {
    Err("this build has no window; build it again with the default features".into())
}

pub fn open_window(
    _: ScenarioSource,
    _: &Scenario,
    _seed: u64,
    _: Playback,
    _: WindowOptions,
) -> Result<Option<()>, String> {
    refuse()
}

pub fn time_frames(
    _: ScenarioSource,
    _: &Scenario,
    _seed: u64,
    _seconds: f64,
) -> Result<Option<()>, String> {
    refuse()
}

pub fn open_editor(_: Editor) -> Result<(), String> {
    refuse()
}

pub fn take_picture(
    _: ScenarioSource,
    _: &Scenario,
    _seed: u64,
    _seconds: f64,
    _: ShotOptions,
) -> Result<Vec<u8>, String> {
    refuse()
}

pub const VIDEO_SIZE: [u32; 2] = [2, 2];
pub const VIDEO_RATE: u16 = 1;

pub fn record_video(
    _: ScenarioSource,
    _: &Scenario,
    _seed: u64,
    _speed: Option<f32>,
    _progress: impl FnMut(f64),
    _add: impl FnMut(&[u8]) -> Result<(), String>,
) -> Result<bool, String> {
    refuse()
}

pub fn record_gif(
    _: ScenarioSource,
    _: &Scenario,
    _seed: u64,
    _speed: Option<f32>,
    _progress: impl FnMut(f64),
) -> Result<(Vec<u8>, bool), String> {
    refuse()
}

pub fn hold_survey(_: ScenarioSource, _: &Scenario, _: SurveySession) -> Result<(), String> {
    refuse()
}
