//! The battle on show, with what the view remembers of it: its log, calls and effects.

mod switching;

use std::{collections::VecDeque, time::Duration};

use bevy::{platform::time::Instant, prelude::*};
use warhive_scenario::{
    Exchange, Input, Scenario, ScenarioError, ScenarioSource, ScenarioWarning, UnitId,
};
use warhive_sim::{Battle, EventKind, Response};
use warhive_story::{
    History, LARGE_BATTLE, LogEntry, RecordedFrame, Recording, RunResult, capitalised,
    fought_anew_warning, replay_mismatch_warning,
};

use crate::{
    branches::Branches, caption::Caption, effects::Effects, fog::Fog, order_log::OrderLog,
};

/// Real seconds for which each stays up.
const BUBBLE_SECONDS: f32 = 2.5;
const BRIEFING_SECONDS: f32 = 25.0;

const MOST_BUBBLES: usize = 8;
const MOST_PAIRS: usize = 1_200;

/// The bodies of troops are summed up afresh at most at this many units a tick.
const UNITS_A_TICK: usize = 2_000;

/// A word or two, shown over the unit that says it.
pub struct SpeechBubble {
    pub unit: UnitId,
    pub words: &'static str,
    pub seconds_left: f32,
}

#[derive(Resource)]
pub struct Session {
    pub battle: Battle,
    pub source: ScenarioSource,
    /// Counts the battles started, so that the scene and the camera can tell a new one.
    pub number: u32,
    /// Whether this battle is the last one's file, saved again, so that the camera stays.
    pub is_reload: bool,
    pub history: History,
    pub branches: Branches,
    /// That of a saved battle from other rules, while it is watched in place of `battle`.
    pub recording: Option<Recording>,
    /// The seed that `source` had when it was last read.
    seed_in_file: u64,
    picked: Option<UnitId>,
    /// The picked unit's latest sync requests, and their tick.
    pub requests: Option<(u32, Vec<(Exchange, UnitId, f32, bool)>)>,
    /// The latest blows: the tick, the striker and the target.
    pub pairs: VecDeque<(u32, UnitId, UnitId)>,
    /// The retreat that the user last asked about.
    pub explained: Option<LogEntry>,
    /// The bodies of troops, as they stand now or did a moment ago.
    pub bodies: RecordedFrame,
    pub caption: Caption,
    fog: Option<Fog>,
    /// Something to tell the user, once.
    pub notice: Option<String>,
    pub calls: Vec<SpeechBubble>,
    pub effects: Effects,
    pub order_log: OrderLog,
    pub briefing_seconds_left: f32,
    /// The last scenario that was asked for, and why it did not load.
    pub error: Option<(ScenarioSource, ScenarioError)>,
    /// What its file says that has no effect, until the user closes the notice.
    pub warnings: Vec<ScenarioWarning>,
    stepping: Duration,
}

impl Session {
    pub fn new(source: ScenarioSource, scenario: &Scenario, seed: u64) -> Self {
        let mut battle = Battle::new(scenario, seed);
        battle.time_stages();
        battle.use_threads(std::thread::available_parallelism().map_or(1, usize::from));
        let (history, mut branches) = (History::new(&battle), Branches::default());
        branches.add_saved(&source, scenario);
        Self {
            bodies: history.staff().up_to(0)[0].clone(),
            history,
            branches,
            recording: None,
            seed_in_file: scenario.seed(),
            notice: fought_anew_warning(scenario).map(capitalised),
            battle,
            source,
            number: 0,
            is_reload: false,
            picked: None,
            requests: None,
            pairs: VecDeque::new(),
            explained: None,
            caption: Caption::default(),
            fog: None,
            calls: Vec::new(),
            effects: Effects::default(),
            order_log: OrderLog::default(),
            briefing_seconds_left: BRIEFING_SECONDS,
            error: None,
            warnings: Vec::new(),
            stepping: Duration::ZERO,
        }
    }

    /// The unit that the user has picked, if it has yet been recruited.
    pub fn picked(&self) -> Option<UnitId> {
        self.picked.filter(|id| id.index() < self.battle.units().len())
    }

    pub fn pick(&mut self, unit: Option<UnitId>) {
        (self.picked, self.requests) = (unit, None);
    }

    pub fn input(&mut self, input: Input) -> Result<(), &'static str> {
        let last = self.history.has_a_future(&self.battle).then(|| self.as_branch());
        self.history.input(&mut self.battle, input)?;
        if let Some(last) = last {
            self.branches.keep(last);
            self.notice = Some("What came after this moment is kept under Branches".into());
        }
        Ok(())
    }

    /// Plays an officer, and shows only what he knows.
    pub fn take_command(&mut self, officer: UnitId) -> Result<(), &'static str> {
        if self.fog.as_ref().is_some_and(|it| it.officer != officer) {
            self.hand_back();
        }
        self.input(Input::TakeCommand(officer))?;
        self.look_as(officer);
        Ok(())
    }

    pub fn look_as(&mut self, officer: UnitId) {
        (self.fog, self.picked, self.explained) =
            (Some(Fog::of(&self.battle, officer)), None, None);
    }

    pub fn hand_back(&mut self) {
        // It fails only for the dead, or once the battle is over.
        self.fog.take().into_iter().for_each(|fog| _ = self.input(Input::Release(fog.officer)));
    }

    /// That of the officer who is being played, even if the truth is on show.
    pub fn command(&self) -> Option<&Fog> {
        self.fog.as_ref().filter(|_| self.battle.outcome().is_none())
    }

    pub fn fog(&self) -> Option<&Fog> {
        self.command().filter(|it| !it.is_lifted)
    }

    pub fn lift_fog(&mut self, is_lifted: bool) {
        self.fog.iter_mut().for_each(|fog| fog.is_lifted = is_lifted);
        self.picked = None;
    }

    /// The log so far, less what the fog hides.
    pub fn known_log(&self) -> impl DoubleEndedIterator<Item = &LogEntry> {
        let log = self.history.log();
        let past = &log[..log.partition_point(|it| it.event.tick <= self.battle.tick())];
        past.iter().filter(|entry| self.fog().is_none_or(|fog| fog.knows(entry)))
    }

    /// Sums the battle up for a frame.
    pub fn refresh(&mut self) {
        let (battle, every) =
            (&self.battle, self.battle.units().len().div_ceil(UNITS_A_TICK) as u32);
        self.fog.iter_mut().for_each(|fog| fog.refresh(battle));
        if self.fog().is_none() {
            self.caption.refresh(battle, self.history.log());
        }
        if self.bodies.tick / every != battle.tick() / every {
            let last = self.history.staff().up_to(battle.tick()).last();
            let recorded = last.filter(|it| it.tick / every == battle.tick() / every);
            self.bodies = recorded.cloned().unwrap_or_else(|| RecordedFrame::of(battle, last));
        }
    }

    /// Goes as near to a tick as it can at once, and forgets what was only on show.
    pub fn jump_towards(&mut self, tick: u32) {
        let before = self.battle.tick();
        self.history.jump_towards(&mut self.battle, tick);
        if self.battle.tick() != before {
            (self.effects, self.pairs, self.requests, self.order_log) = default();
        }
        self.age(f32::INFINITY);
    }

    /// Runs one tick, and returns whether it held a key event.
    pub fn step(&mut self) -> bool {
        if self.battle.outcome().is_some() {
            return true;
        }
        let started = Instant::now();
        let entries = self.history.step(&mut self.battle);
        self.stepping += started.elapsed();

        self.notice = replay_mismatch_warning(&self.battle).map(capitalised).or(self.notice.take());
        self.effects.note(&self.battle);
        self.order_log.note(&self.battle);
        let tick = self.battle.tick();
        let requests = self.picked().map(|id| self.battle.requests(id)).filter(|it| !it.is_empty());
        self.requests = requests.map(|requests| (tick, requests)).or(self.requests.take());
        self.pairs.extend(self.battle.events().iter().filter_map(|event| match event.kind {
            EventKind::Blow { target, .. } => Some((tick, event.unit?, target)),
            _ => None,
        }));
        self.pairs.drain(..self.pairs.len().saturating_sub(MOST_PAIRS));
        let is_large = self.battle.units().len() > LARGE_BATTLE;
        for entry in entries.iter().filter(|entry| entry.line.is_key || !is_large) {
            if let (Some(unit), Some(words)) = (entry.event.unit, words_for(&entry.event.kind)) {
                self.calls.retain(|call| call.unit != unit);
                let call = SpeechBubble { unit, words, seconds_left: BUBBLE_SECONDS };
                self.calls.push(call);
                self.calls.drain(..self.calls.len().saturating_sub(MOST_BUBBLES));
            }
        }
        let has_word = self.fog.as_mut().is_some_and(|fog| fog.follow(&self.battle));
        match self.fog() {
            Some(fog) => has_word || entries.iter().any(|it| it.line.is_key && fog.knows(it)),
            None => entries.iter().any(|it| it.line.is_key),
        }
    }

    /// Lets real time pass for the calls, the caption and the briefing.
    pub fn age(&mut self, seconds: f32) {
        let stays = |seconds_left: &mut f32| {
            *seconds_left -= seconds;
            *seconds_left > 0.0
        };
        self.calls.retain_mut(|call| stays(&mut call.seconds_left));
        self.briefing_seconds_left -= seconds;
        self.caption.age(seconds);
    }

    pub fn result(&self) -> RunResult {
        RunResult::of(&self.battle, self.stepping)
    }
}

fn words_for(event: &EventKind) -> Option<&'static str> {
    Some(match event {
        EventKind::BaseFound => "There it is!",
        EventKind::Response { response: Response::Engage, .. } => "After them!",
        EventKind::Response { response: Response::Gather, .. } => "Form on me!",
        EventKind::OrderSent { priority: None, .. } => "Now!",
        EventKind::OrderLost { .. } => "No word…",
        EventKind::OrderObeyed { .. } => "Orders!",
        EventKind::OrderRefused { .. } => "Not now!",
        EventKind::CallToArms => "To arms!",
        EventKind::Advance => "Advance!",
        EventKind::Charge => "Charge!",
        EventKind::Succession => "Follow me!",
        EventKind::Rout { .. } => "Run!",
        _ if event.takes_the_side() => "Retreat!",
        EventKind::Retreat { .. } | EventKind::Recall { .. } => "Fall back!",
        EventKind::Rally => "Rally!",
        _ => return None,
    })
}
