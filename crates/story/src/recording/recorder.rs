//! Gathers a recording as a battle goes on.

use std::time::Duration;

use bevy_math::IVec2;
use warhive_scenario::{Side, State, UnitId};
use warhive_sim::{Battle, Unit};

use super::{Frame, GRAIN, RecordedLine, Recording, Track, UnitCondition};
use crate::{
    log_entry::LogEntry,
    narrator::{clock_time, result_in_words},
    result::{RELEASE, RULES, RunResult},
};

/// In a larger battle, only some units are followed.
const MOST_TRACKS: usize = 2_000;

/// With this many places in all its frames, every other frame is dropped.
const MOST_PLACES: usize = 400_000;

#[derive(Clone, Copy)]
struct UnitPlace {
    at: IVec2,
    condition: UnitCondition,
}

struct KeptFrame {
    tick: u32,
    frame: Frame,
    units: Vec<UnitPlace>,
}

pub struct Recorder {
    frames: Vec<KeptFrame>,
    /// One for each unit that is followed, with no places in it yet.
    tracks: Vec<Track>,
    one_in: usize,
    /// In ticks.
    interval: u32,
    /// Once the battle has ended.
    result: Option<RunResult>,
}

fn place_of(unit: Unit) -> UnitPlace {
    let condition = match unit.state {
        _ if unit.is_awaited => UnitCondition::Gone,
        State::Dead => UnitCondition::Dead,
        State::Fled => UnitCondition::Gone,
        State::Surrendered | State::Captured => UnitCondition::Surrendered,
        State::Routed | State::Retreating | State::Flee => UnitCondition::Running,
        _ => UnitCondition::Standing,
    };
    UnitPlace { at: (unit.position / GRAIN).round().as_ivec2(), condition }
}

impl Recorder {
    pub fn new(battle: &Battle) -> Self {
        let (one_in, interval) =
            (battle.units().len().div_ceil(MOST_TRACKS).max(1), battle.tick_rate());
        let mut recorder =
            Self { frames: Vec::new(), tracks: Vec::new(), one_in, interval, result: None };
        recorder.follow(battle);
        recorder
    }

    /// Call it after each new tick.
    pub fn follow(&mut self, battle: &Battle) {
        if !battle.tick().is_multiple_of(self.interval) && battle.outcome().is_none() {
            return;
        }
        let followed = || {
            (0..battle.units().len() as u32).step_by(self.one_in).map(|it| battle.unit(UnitId(it)))
        };
        let track = |unit: Unit| Track {
            side: unit.side,
            group: unit.group.map(Into::into),
            first: 0,
            east: Vec::new(),
            north: Vec::new(),
            conditions: String::new(),
        };
        self.tracks.extend(followed().skip(self.tracks.len()).map(track));
        let units = followed().map(place_of).collect();
        if self.frames.len() * self.tracks.len() > MOST_PLACES {
            self.interval = self.interval.saturating_mul(2);
            self.frames.retain(|it| it.tick.is_multiple_of(self.interval));
        }
        let standing = Side::BOTH.map(|side| battle.side(side).tally.standing);
        self.frames.push(KeptFrame {
            tick: battle.tick(),
            frame: Frame { seconds: battle.seconds(), standing },
            units,
        });
        self.result = battle.outcome().map(|_| RunResult::of(battle, Duration::ZERO));
    }

    pub fn forget_after(&mut self, tick: u32) {
        self.frames.retain(|it| it.tick <= tick);
        self.tracks.truncate(self.frames.last().map_or(0, |it| it.units.len()));
        self.result = None;
    }

    /// As far as the battle has ever gone, wherever it now stands.
    pub fn recording(&self, battle: &Battle, log: &[LogEntry]) -> Recording {
        let track = |(index, track): (usize, &Track)| {
            let mut track = Track {
                first: self.frames.partition_point(|it| it.units.len() <= index),
                ..track.clone()
            };
            let mut last = IVec2::ZERO;
            for UnitPlace { at, condition } in
                self.frames.iter().filter_map(|it| it.units.get(index).copied())
            {
                track.east.push(at.x - last.x);
                track.north.push(at.y - last.y);
                track.conditions.push(char::from(condition as u8));
                last = at;
            }
            track
        };
        let line = |LogEntry { line, .. }: &LogEntry| RecordedLine {
            seconds: line.seconds,
            side: line.side,
            side_title: line.side_title.clone(),
            text: line.text.clone(),
            is_key: line.is_key,
        };
        let result = self.result.clone().unwrap_or_else(|| RunResult::of(battle, Duration::ZERO));
        let time = clock_time(result.seconds);
        Recording {
            release: RELEASE.into(),
            // So that the window, which lacks what was added, shows the recording.
            rules: format!("{RULES}{}", if battle.has_additions() { "+added" } else { "" }),
            verdict: match self.result {
                Some(_) => format!(
                    "{}, after {time}",
                    result_in_words(battle.scenario(), result.winner, result.ending)
                ),
                None => format!("It was saved at {time}, before it was decided"),
            },
            result: serde_json::to_value(result).expect("it is plain data"),
            frames: self.frames.iter().map(|it| it.frame).collect(),
            one_in: self.one_in as u32,
            tracks: self.tracks.iter().enumerate().map(track).collect(),
            log: log.iter().map(line).collect(),
        }
    }
}
