//! A battle's past: its log, its figures, and enough snapshots to go back to any tick.

use std::path::Path;

use warhive_scenario::{Input, LARGEST_SAVED_BYTES, PlayedBattle, Side, StateChange};
use warhive_sim::{Battle, Event, EventKind, SideStatus, Snapshot};

use crate::{
    log_entry::LogEntry, narrator::Narrator, recording::Recorder, staff_record::StaffRecord,
};

/// The snapshots kept hold about this many bytes at most. Past that, every other one is dropped.
const MOST_BYTES: usize = 256 << 20;

/// Simulated seconds between snapshots, until memory runs short.
const FIRST_INTERVAL: u32 = 4;
const FIRST_INTERVAL_IN_BOUTS: u32 = 60;

/// When the log is this long, its oldest aside goes to make room.
const LONGEST_LOG: usize = 5_000;

/// When there are this many samples, every other one is dropped.
const MOST_SAMPLES: usize = 2_000;

/// Of the asides, these go last.
fn is_part_of_the_story(entry: &LogEntry) -> bool {
    use EventKind::*;
    matches!(
        entry.event.kind,
        Aim { .. }
            | WaggleDance { .. }
            | Alarm
            | CourierSent { .. }
            | CourierArrived { .. }
            | CourierLost { .. }
    )
}

struct Checkpoint {
    tick: u32,
    snapshot: Snapshot,
    narrator: Narrator,
}

/// Steps one battle, and can take it back. Going back and playing on gives the same battle,
/// with everything that was given to [`input`](Self::input).
pub struct History {
    narrator: Narrator,
    /// The first is the opening. All are from before that tick's inputs.
    checkpoints: Vec<Checkpoint>,
    interval: u32,
    most_bytes: usize,
    /// Each with the tick that it was given after.
    inputs: Vec<(u32, Input)>,
    changes: Vec<StateChange>,
    /// How many of the inputs the battle has been given.
    given: usize,
    log: Vec<LogEntry>,
    samples: Vec<(u32, [SideStatus; 2])>,
    sample_interval: u32,
    staff: StaffRecord,
    recorder: Recorder,
    furthest: u32,
    /// How far it went before it was saved or set aside, which may be beyond where it has been fought again to.
    played_to: u32,
    /// The last tick and its state hash, once the battle has ended.
    end: Option<(u32, String)>,
}

impl History {
    /// Starts the history of a battle that has yet to begin. It takes on a saved battle's inputs.
    pub fn new(battle: &Battle) -> Self {
        Self {
            narrator: Narrator::default(),
            checkpoints: vec![Checkpoint {
                tick: battle.tick(),
                snapshot: battle.snapshot(),
                narrator: Narrator::default(),
            }],
            interval: battle.tick_rate()
                * if battle.scenario().settings.has_bouts() {
                    FIRST_INTERVAL_IN_BOUTS
                } else {
                    FIRST_INTERVAL
                },
            most_bytes: MOST_BYTES,
            inputs: battle
                .scenario()
                .saved_on(battle.seed())
                .map_or(Vec::new(), |it| it.inputs.clone()),
            changes: battle
                .scenario()
                .saved_on(battle.seed())
                .map_or(Vec::new(), |it| it.changes.clone()),
            staff: StaffRecord::new(battle),
            recorder: Recorder::new(battle),
            given: 0,
            log: Vec::new(),
            samples: vec![(battle.tick(), Side::BOTH.map(|side| battle.side(side)))],
            sample_interval: battle.tick_rate().div_ceil(2),
            furthest: battle.tick(),
            played_to: battle
                .scenario()
                .saved_on(battle.seed())
                .and_then(|it| it.reached.as_ref())
                .map_or(0, |(tick, _)| *tick),
            end: None,
        }
    }

    /// The latest tick that has been reached, and whether the battle ends there.
    pub fn furthest(&self) -> (u32, bool) {
        (self.furthest, self.end.is_some())
    }

    /// The log, as far as the furthest tick.
    pub fn log(&self) -> &[LogEntry] {
        &self.log
    }

    /// Both sides at regular ticks, as far as the furthest.
    pub fn samples(&self) -> &[(u32, [SideStatus; 2])] {
        &self.samples
    }

    pub fn staff(&self) -> &StaffRecord {
        &self.staff
    }

    /// Those that the battle has been given, each with the tick that it was given after.
    pub fn inputs(&self) -> &[(u32, Input)] {
        &self.inputs[..self.given]
    }

    /// Runs one tick, and returns its lines of the log.
    pub fn step(&mut self, battle: &mut Battle) -> Vec<LogEntry> {
        if battle.outcome().is_some() {
            return Vec::new();
        }
        self.given = self.inputs.partition_point(|(after, _)| *after <= battle.tick());
        battle.step();
        let tell = |event: &Event| {
            Some(LogEntry { line: self.narrator.narrate(battle, event)?, event: event.clone() })
        };
        let mut entries: Vec<_> = battle.events().iter().filter_map(tell).collect();
        if battle.tick() > self.furthest {
            entries.splice(..0, self.staff.follow(battle));
            self.record(battle, &entries);
        } else {
            let later = &self.log[self.log.partition_point(|it| it.event.tick < battle.tick())..];
            let now = later.iter().take_while(|it| it.event.tick == battle.tick());
            entries.splice(
                ..0,
                now.filter(|it| matches!(it.event.kind, EventKind::Aim { .. })).cloned(),
            );
        }
        entries
    }

    fn record(&mut self, battle: &Battle, entries: &[LogEntry]) {
        let tick = battle.tick();
        (self.furthest, self.end) = (tick, battle.outcome().and_then(|_| battle.reached()));
        self.recorder.follow(battle);
        for entry in entries {
            if self.log.len() >= LONGEST_LOG {
                let oldest =
                    |is_kept: fn(&LogEntry) -> bool| self.log.iter().position(|it| !is_kept(it));
                let aside = oldest(|it| it.line.is_key || is_part_of_the_story(it))
                    .or_else(|| oldest(|it| it.line.is_key));
                self.log.remove(aside.unwrap_or(0));
            }
            self.log.push(entry.clone());
        }
        if self.samples.len() >= MOST_SAMPLES {
            self.sample_interval *= 2;
            self.samples.retain(|(at, _)| at.is_multiple_of(self.sample_interval));
        }
        if tick.is_multiple_of(self.sample_interval) || self.end.is_some() {
            self.samples.push((tick, Side::BOTH.map(|side| battle.side(side))));
        }
        if tick.is_multiple_of(self.interval) {
            self.checkpoints.push(Checkpoint {
                tick,
                snapshot: battle.snapshot(),
                narrator: self.narrator.clone(),
            });
            while self.checkpoints.len() > 1 && self.bytes() > self.most_bytes {
                self.interval = self.interval.saturating_mul(2);
                let opening = self.checkpoints[0].tick;
                self.checkpoints.retain(|Checkpoint { tick: at, .. }| {
                    *at == opening || at.is_multiple_of(self.interval)
                });
            }
        }
    }

    fn bytes(&self) -> usize {
        self.checkpoints.iter().map(|it| it.snapshot.rough_size()).sum()
    }

    /// Jumps as near to `tick` as it can without passing it. [`step`](Self::step) does the rest.
    pub fn jump_towards(&mut self, battle: &mut Battle, tick: u32) {
        let index = self
            .checkpoints
            .partition_point(|Checkpoint { tick: at, .. }| *at <= tick)
            .saturating_sub(1);
        let Checkpoint { tick: at, snapshot, narrator } = &self.checkpoints[index];
        if !(*at..=tick).contains(&battle.tick()) {
            battle.restore(snapshot);
            battle.replay(self.inputs.clone());
            self.narrator = narrator.clone();
            self.given = self.inputs.partition_point(|(after, _)| after < at);
        }
    }

    /// For a battle that was played this far before.
    pub fn note_played_to(&mut self, tick: u32) {
        self.played_to = tick;
    }

    fn last_tick(&self) -> u32 {
        let last_input = self.inputs.last().map_or(0, |(after, _)| *after);
        if self.end.is_some() {
            self.furthest
        } else {
            self.furthest.max(self.played_to).max(last_input)
        }
    }

    /// With all its inputs, even those after the tick that it has been taken back to, for a file at `path`.
    pub fn as_played(&self, battle: &Battle, path: &Path) -> PlayedBattle {
        let played =
            battle.scenario().as_played(path, battle.seed(), self.inputs.clone(), self.last_tick());
        PlayedBattle { changes: self.changes.clone(), ..played }
    }

    /// The text of a file at `path` that holds this battle, its recording, and other ways that it was played.
    pub fn as_saved_battle(
        &self,
        battle: &Battle,
        path: &Path,
        branches: Vec<PlayedBattle>,
    ) -> Result<String, String> {
        let (reached, recording) = match &self.end {
            Some(end) => (Some(end.clone()), self.recorder.recording(battle, &self.log)),
            None if battle.tick() == self.last_tick() => {
                (battle.reached(), self.recorder.recording(battle, &self.log))
            }
            // The recording and the hash must be of all of it, wherever it has been taken back to.
            None => {
                let mut again = Battle::new(battle.scenario(), battle.seed());
                let mut whole = Self::new(&again);
                again.replay(self.inputs.clone());
                while again.tick() < self.last_tick() && again.outcome().is_none() {
                    whole.step(&mut again);
                }
                (again.reached(), whole.recorder.recording(&again, &whole.log))
            }
        };
        let text = self.as_played(battle, path).to_file(reached, branches, Some(recording.pack()));
        match text.len() <= LARGEST_SAVED_BYTES {
            true => Ok(text),
            false => {
                Err("so many inputs would not fit in the 16 MiB that a saved battle may have"
                    .into())
            }
        }
    }

    /// Whether an input now would take the place of something that comes later.
    pub fn has_a_future(&self, battle: &Battle) -> bool {
        self.last_tick() > battle.tick()
    }

    /// Gives the battle an input. Whatever had happened after this tick is forgotten, so a caller
    /// who would keep it takes [`as_played`](Self::as_played) first.
    pub fn input(&mut self, battle: &mut Battle, input: Input) -> Result<(), &'static str> {
        if battle.outcome().is_some() {
            return Err("the battle is over");
        }
        battle.may_input(input)?;
        if !self.has_a_future(battle) {
            // A battle that was saved as it stood paused has these still to give.
            self.inputs[self.given..].iter().for_each(|&(_, it)| _ = battle.input(it));
            self.given = self.inputs.len();
        }
        battle.input(input)?;
        battle.replay(Vec::new());
        let now = battle.tick();
        self.inputs.truncate(self.given);
        self.inputs.push((now, input));
        self.given += 1;
        self.checkpoints.retain(|Checkpoint { tick: at, .. }| *at <= now);
        self.log.retain(|entry| entry.event.tick <= now);
        self.samples.retain(|(at, _)| *at <= now);
        self.staff.forget_after(now);
        self.recorder.forget_after(now);
        (self.furthest, self.played_to, self.end) = (now, now, None);
        Ok(())
    }
}

/// The text of a file at `path` that holds a battle as it stands. [`Battle::resume`] goes on with it, and
/// `warhive FILE` shows it. The battle is fought again to record it, which takes as long as it did at first.
pub fn saved_battle(battle: &Battle, path: impl AsRef<Path>) -> Result<String, String> {
    let (inputs, changes) = battle.given_so_far()?;
    let mut again = battle.restarted();
    let mut history = History {
        inputs: inputs.into(),
        changes: changes.into(),
        played_to: 0,
        ..History::new(&again)
    };
    while again.tick() < battle.tick() && again.outcome().is_none() {
        history.step(&mut again);
    }
    history.as_saved_battle(&again, path.as_ref(), Vec::new())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::narrator::Line;
    use warhive_scenario::{Pad, Scenario, ScenarioSource, UnitId};

    fn start() -> (Battle, History) {
        let battle = Battle::new(&ScenarioSource::built_in("ambush").load().unwrap(), 1);
        let history = History::new(&battle);
        (battle, history)
    }

    fn seek(battle: &mut Battle, history: &mut History, tick: u32) -> u64 {
        history.jump_towards(battle, tick);
        while battle.tick() < tick && battle.outcome().is_none() {
            history.step(battle);
        }
        battle.state_hash()
    }

    fn lines(history: &History) -> Vec<Line> {
        history.log().iter().map(|entry| entry.line.clone()).collect()
    }

    #[test]
    fn going_back_and_forth_gives_the_battle_and_the_log_of_an_unbroken_run() {
        let ticks = [0, 1, 80, 81, 333, 900, u32::MAX];
        let (mut battle, mut unbroken) = start();
        let hashes = ticks.map(|tick| seek(&mut battle, &mut unbroken, tick));
        let (mut battle, mut history) = start();
        for index in [4, 1, 5, 2, 0, 6, 3, 6] {
            assert_eq!(seek(&mut battle, &mut history, ticks[index]), hashes[index]);
        }
        assert_eq!(lines(&history), lines(&unbroken));
    }

    #[test]
    fn an_input_is_played_again_and_one_given_earlier_replaces_it() {
        let (mut battle, mut history) = start();
        let untouched = seek(&mut battle, &mut history, 600);
        let drive = Input::Drive(UnitId(0), Pad::steering(bevy_math::Vec2::Y));
        seek(&mut battle, &mut history, 160);
        history.input(&mut battle, drive).unwrap();
        assert_eq!(history.furthest(), (160, false));
        let driven = seek(&mut battle, &mut history, 600);
        assert_ne!(driven, untouched);
        for tick in [160, 100, 161] {
            seek(&mut battle, &mut history, tick);
            assert_eq!(seek(&mut battle, &mut history, 600), driven);
        }
        seek(&mut battle, &mut history, 50);
        history.input(&mut battle, Input::Release(UnitId(0))).unwrap();
        seek(&mut battle, &mut history, 600);
        assert!(!battle.unit(UnitId(0)).is_driven);
    }

    #[test]
    fn a_what_if_saved_as_a_scenario_is_the_same_battle() {
        use warhive_scenario::{Deed::*, OrderKind};
        let source = ScenarioSource::built_in("raid")
            .with(["aggressors.units.1.count=9", "actions.Gather.steps.0.1=Run"]);
        let mut battle = Battle::new(&source.load().unwrap(), 11);
        let mut history = History::new(&battle);
        let deeds = [
            (0, 4, Wound),
            (307, 9, Kill),
            (307, 41, Reinforce(6)),
            (900, 14, CutMessages),
            (1_333, 0, Command(OrderKind::Muster)),
            (1_500, 14, RestoreMessages),
        ];
        for (tick, unit, deed) in deeds {
            seek(&mut battle, &mut history, tick);
            history.input(&mut battle, Input::Intervene(UnitId(unit), deed)).unwrap();
        }
        seek(&mut battle, &mut history, 1_501);
        assert_eq!(battle.unit(UnitId(9)).fell, Some(308));
        assert_eq!(battle.side(Side::Aggressors).tally.recruited, 6);
        let saved = Scenario::parse(
            "saved",
            &history.as_saved_battle(&battle, "saved".as_ref(), Vec::new()).unwrap(),
            &[],
        )
        .unwrap();
        let mut again = Battle::new(&saved, saved.seed());
        let mut unbroken = History::new(&again);
        assert_eq!(
            seek(&mut again, &mut unbroken, u32::MAX),
            seek(&mut battle, &mut history, u32::MAX)
        );
    }

    #[test]
    fn snapshots_are_thinned_to_stay_under_the_cap() {
        let (mut battle, mut history) = start();
        history.most_bytes = 5 * history.bytes();
        let (middle, end) =
            (seek(&mut battle, &mut history, 700), seek(&mut battle, &mut history, 1_600));
        assert!(
            (2..=5).contains(&history.checkpoints.len()) && history.bytes() <= history.most_bytes
        );
        assert_eq!([700, 1_600].map(|tick| seek(&mut battle, &mut history, tick)), [middle, end]);
    }
}
