//! How a saved battle went, in a form that needs none of the rules that it was fought by.

mod recorder;

use std::io::{Read, Write};

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy_math::{IVec2, Vec2};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use warhive_scenario::{Scenario, Side};
use warhive_sim::Battle;

pub use recorder::Recorder;

use crate::result::{RELEASE, RULES};

const VERSION: u32 = 1;

/// Places are kept to this many metres.
const GRAIN: f32 = 0.25;

/// In bytes. No recording unpacks to more.
const MOST_UNPACKED: u64 = 64 << 20;

const LINE_LENGTH: usize = 100;

/// Nothing here may change its meaning, or borrow a type from the simulation: every later release reads it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    pub release: String,
    pub rules: String,
    /// As `run --json` printed it, and in a sentence.
    pub result: serde_json::Value,
    pub verdict: String,
    /// The moments that are kept, in order.
    pub frames: Vec<Frame>,
    /// Of every unit, or in a large battle of one in so many.
    pub one_in: u32,
    pub tracks: Vec<Track>,
    pub log: Vec<RecordedLine>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub seconds: f64,
    /// The defenders and the aggressors who are alive and free.
    pub standing: [u32; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    pub side: Side,
    pub group: Option<String>,
    /// The frame that it joined the battle in.
    first: usize,
    /// How far it had gone since the frame before, which packs well.
    east: Vec<i32>,
    north: Vec<i32>,
    /// A letter for each frame.
    conditions: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedLine {
    pub seconds: f64,
    pub side: Option<Side>,
    pub side_title: String,
    pub text: String,
    pub is_key: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum UnitCondition {
    Standing = b's',
    Running = b'r',
    Surrendered = b'y',
    Dead = b'd',
    Gone = b'g',
}

impl Track {
    /// Where it was, and how it was, part of the way from one frame to the next.
    pub fn at(&self, frame: usize, part: f32) -> Option<(Vec2, UnitCondition)> {
        use UnitCondition::*;
        let index = frame.checked_sub(self.first)?;
        let letter = *self.conditions.as_bytes().get(index)?;
        let condition =
            [Standing, Running, Surrendered, Dead].into_iter().find(|&it| it as u8 == letter)?;
        let mut steps =
            self.east.iter().zip(&self.north).map(|(&x, &y)| IVec2::new(x, y).as_vec2());
        let place: Vec2 = steps.by_ref().take(index + 1).sum();
        Some(((place + part * steps.next().unwrap_or_default()) * GRAIN, condition))
    }
}

impl Recording {
    /// As lines of text.
    pub fn pack(&self) -> String {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        let json = serde_json::to_vec(self).expect("it is plain data");
        let packed = packer
            .write_all(&json)
            .and_then(|()| packer.finish())
            .expect("it is written to memory");
        let lines = packed.chunks(LINE_LENGTH / 4 * 3).map(|it| STANDARD.encode(it) + "\n");
        format!("version {VERSION}\nrules {}\n{}", self.rules, lines.collect::<String>())
    }

    /// That of a saved battle, if this build might not fight it the same way.
    pub fn under_other_rules(scenario: &Scenario, seed: u64) -> Option<Result<Self, String>> {
        let mut words = scenario.saved_on(seed)?.recording.as_deref()?.split_whitespace();
        let damaged = |why: &dyn ToString| {
            format!("the saved battle's recording is damaged ({})", why.to_string())
        };
        match std::array::from_fn(|_| words.next().unwrap_or_default()) {
            [_, _, "rules", RULES] => return None,
            ["version", version, "rules", _] if version.parse() == Ok(VERSION) => {}
            ["version", version, ..] if version.parse().is_ok_and(|it: u32| it > VERSION) => {
                return Some(Err("the saved battle's recording needs a newer Warhive".into()));
            }
            _ => return Some(Err(damaged(&"it has no heading"))),
        }
        let mut unpack = || {
            let packed =
                STANDARD.decode(words.by_ref().collect::<String>()).map_err(|it| damaged(&it))?;
            let mut json = Vec::new();
            GzDecoder::new(&packed[..])
                .take(MOST_UNPACKED)
                .read_to_end(&mut json)
                .map_err(|it| damaged(&it))?;
            serde_json::from_slice(&json).map_err(|it| damaged(&it))
        };
        Some(unpack())
    }

    pub fn seconds(&self) -> f64 {
        self.frames.last().map_or(0.0, |it| it.seconds)
    }

    /// The last frame up to a moment, and how far that moment is towards the next.
    pub fn frame_at(&self, seconds: f64) -> (usize, f32) {
        let frame = self.frames.partition_point(|it| it.seconds <= seconds).saturating_sub(1);
        match self.frames.get(frame..frame + 2) {
            Some([from, to]) => (
                frame,
                ((seconds - from.seconds) / (to.seconds - from.seconds)).clamp(0.0, 1.0) as f32,
            ),
            _ => (frame, 0.0),
        }
    }
}

/// Fights a saved battle as far as it went, to see whether it still goes the same way.
pub fn goes_as_it_was_saved(scenario: &Scenario, seed: u64) -> bool {
    let Some(reached @ (tick, _)) = scenario.saved_on(seed).and_then(|it| it.reached.as_ref())
    else {
        return false;
    };
    let mut battle = Battle::new(scenario, seed);
    while battle.tick() < *tick && battle.outcome().is_none() {
        battle.step();
    }
    battle.reached().as_ref() == Some(reached)
}

/// What to say of a saved battle that has no recording, and may not go as it did.
pub fn fought_anew_warning(scenario: &Scenario) -> Option<String> {
    let saved = scenario.saved.as_deref()?;
    (saved.recording.is_none() && (saved.format == 1 || saved.release != RELEASE)).then(|| {
        format!(
            "release {} saved this battle with no recording. It is being fought anew from its scenario and inputs, and may go differently",
            saved.release.escape_debug()
        )
    })
}

/// The same, where a recording cannot be shown, and so any saved battle is fought.
pub fn recording_ignored_warning(scenario: &Scenario) -> Option<String> {
    let words = "this battle was saved under other rules, and is being fought anew. The window shows it as it was";
    fought_anew_warning(scenario)
        .or_else(|| Recording::under_other_rules(scenario, scenario.seed()).map(|_| words.into()))
}
