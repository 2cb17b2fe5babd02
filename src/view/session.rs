//! The battle on show, with what the view remembers of it: its log, banners and effects.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{order_book::OrderBook, scene::Effects};
use crate::{
    scenario::{Scenario, ScenarioError, ScenarioSource},
    sim::{Battle, Event, EventKind, Response, RetreatScope, UnitId},
    study::{Line, Narrator, RunResult},
};

/// When the log is this long, its oldest aside goes to make room.
const LONGEST_LOG: usize = 400;

/// Real seconds for which each stays up.
const BANNER_SECONDS: f32 = 6.0;
const CALL_SECONDS: f32 = 2.5;
const BRIEFING_SECONDS: f32 = 14.0;

const MOST_BANNERS: usize = 3;
const MOST_CALLS: usize = 8;

/// News of a retreat.
pub struct Banner {
    pub line: Line,
    pub is_whole_side: bool,
    pub seconds_left: f32,
}

/// A word or two, shown over the unit that says it.
pub struct Call {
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
    pub log: Vec<Line>,
    pub banners: Vec<Banner>,
    pub calls: Vec<Call>,
    pub effects: Effects,
    pub order_book: OrderBook,
    pub briefing_seconds_left: f32,
    /// The last scenario that was asked for, and why it did not load.
    pub error: Option<(ScenarioSource, ScenarioError)>,
    narrator: Narrator,
    stepping: Duration,
}

impl Session {
    pub fn new(source: ScenarioSource, scenario: &Scenario, seed: u64) -> Self {
        Self {
            battle: Battle::new(scenario, seed),
            source,
            number: 0,
            log: Vec::new(),
            banners: Vec::new(),
            calls: Vec::new(),
            effects: Effects::default(),
            order_book: OrderBook::default(),
            briefing_seconds_left: BRIEFING_SECONDS,
            error: None,
            narrator: Narrator::default(),
            stepping: Duration::ZERO,
        }
    }

    /// Reads `source` afresh and starts it. If it does not load, the present battle goes on.
    fn start(&mut self, source: ScenarioSource, seed: impl FnOnce(&Scenario) -> u64) {
        match source.load() {
            Ok(scenario) => {
                *self = Self {
                    number: self.number + 1,
                    ..Self::new(source, &scenario, seed(&scenario))
                }
            }
            Err(error) => self.error = Some((source, error)),
        }
    }

    pub fn open(&mut self, source: ScenarioSource) {
        self.start(source, Scenario::seed);
    }

    /// Keeps the seed, unless the file's own has been edited.
    pub fn rerun(&mut self) {
        let (seed, seed_in_file) = (self.battle.seed(), self.battle.scenario().seed());
        self.start(
            self.source.clone(),
            |new| if new.seed() == seed_in_file { seed } else { new.seed() },
        );
    }

    pub fn next_seed(&mut self) {
        let seed = self.battle.seed().wrapping_add(1);
        self.start(self.source.clone(), |_| seed);
    }

    /// Runs one tick, and returns whether it held a key event.
    pub fn step(&mut self) -> bool {
        if self.battle.outcome().is_some() {
            return true;
        }
        let started = Instant::now();
        self.battle.use_threads(true);
        self.battle.step();
        self.stepping += started.elapsed();

        self.effects.note(&self.battle);
        self.order_book.note(&self.battle);
        let mut held_key_event = false;
        for event in self.battle.events() {
            if let Some(line) = self.narrator.narrate(&self.battle, event) {
                held_key_event |= line.is_key;
                raise_banner(&mut self.banners, event, &line);
                if let (Some(unit), Some(words)) = (event.unit, words_for(&event.kind)) {
                    self.calls.retain(|call| call.unit != unit);
                    let call = Call { unit, words, seconds_left: CALL_SECONDS };
                    push_bounded(&mut self.calls, call, MOST_CALLS, |_| true);
                }
                push_bounded(&mut self.log, line, LONGEST_LOG, |line| !line.is_key);
            }
        }
        held_key_event
    }

    /// Lets real time pass for the banners, the calls and the briefing.
    pub fn age(&mut self, seconds: f32) {
        let stays = |seconds_left: &mut f32| {
            *seconds_left -= seconds;
            *seconds_left > 0.0
        };
        self.banners.retain_mut(|banner| stays(&mut banner.seconds_left));
        self.calls.retain_mut(|call| stays(&mut call.seconds_left));
        self.briefing_seconds_left -= seconds;
    }

    pub fn result(&self) -> RunResult {
        RunResult::of(&self.battle, self.stepping)
    }
}

/// When the list is full, the oldest item that `can_go` makes room, or else the oldest of all.
fn push_bounded<T>(items: &mut Vec<T>, item: T, most: usize, can_go: impl Fn(&T) -> bool) {
    if items.len() >= most {
        items.remove(items.iter().position(can_go).unwrap_or(0));
    }
    items.push(item);
}

fn raise_banner(banners: &mut Vec<Banner>, event: &Event, line: &Line) {
    let is_whole_side = match event.kind {
        EventKind::Retreat { scope, .. } | EventKind::Recall { scope } => {
            scope == RetreatScope::Side
        }
        EventKind::Withdrawal => true,
        _ => return,
    };
    let banner = Banner { line: line.clone(), is_whole_side, seconds_left: BANNER_SECONDS };
    push_bounded(banners, banner, MOST_BANNERS, |banner| !banner.is_whole_side);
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
        EventKind::Retreat { scope: RetreatScope::Side, .. } | EventKind::Withdrawal => "Retreat!",
        EventKind::Retreat { .. } | EventKind::Recall { .. } => "Fall back!",
        EventKind::Rally => "Rally!",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rerun_rereads_the_file_and_a_broken_file_leaves_the_battle_running() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let save = |text| std::fs::write(file.path(), text).unwrap();
        save("(name: \"First\")");
        let source = ScenarioSource::new(file.path());
        let mut session = Session::new(source.clone(), &source.load().unwrap(), 7);
        session.step();

        save("(name: \"Second\", tick_rat: 20)");
        session.rerun();
        assert!(session.error.as_ref().unwrap().1.to_string().contains("tick_rate"));
        assert_eq!((session.battle.scenario().name(), session.battle.tick()), ("First", 1));

        save("(name: \"Second\")");
        session.rerun();
        assert!(session.error.is_none());
        let battle = &session.battle;
        assert_eq!((battle.scenario().name(), battle.tick(), battle.seed()), ("Second", 0, 7));

        save("(seed: 30)");
        session.rerun();
        assert_eq!(session.battle.seed(), 30);
        session.next_seed();
        assert_eq!(session.battle.seed(), 31);
    }
}
