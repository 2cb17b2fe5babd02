//! One battle, played a step at a time.

use std::{path::Path, time::Duration};

use bevy_platform::time::Instant;
use warhive_lab::{
    StudyError,
    files::{FileKind, replace},
};
use warhive_scenario::{Pad, Scenario, Side, UnitId};
use warhive_sim::{Battle, Ending, Event, EventKind, SenseReader};
use warhive_story::{RunResult, saved_battle};

use crate::{
    agents::{Control, PlayedUnit, agents},
    bodies::{self, Memory},
    features::{Features, SideFrame},
    game::Game,
    state, units,
};

/// An episode of officers opens after this many seconds, when the first reports are in.
const BRIEFED: u32 = 3;
const BRIEFED_IN_BOUTS: u32 = 16;

/// A battle, and what its agents made of the last step.
pub struct Episode {
    /// The battle as it stands.
    pub battle: Battle,
    /// Agent by agent.
    pub observations: Vec<f32>,
    /// Agent by agent: a 1 for each action that is open to it.
    pub masks: Vec<i8>,
    /// What each has earned since it last acted.
    pub rewards: Vec<f32>,
    /// Whether each is out of the episode: a unit that has fallen, or anyone once the battle is decided.
    pub terminations: Vec<bool>,
    /// Whether each is out only because the battle has run out of time.
    pub truncations: Vec<bool>,
    /// What happened in the last step.
    pub events: Vec<Event>,
    senses: SenseReader,
    /// What each unit's hands were last told.
    pads: Vec<Option<Pad>>,
    /// The share that the aggressors had lost, less the defenders', at the last reward.
    lead: f32,
    memories: [Memory; 2],
    /// Where bodies are played, the side that first turned to leave, and when. As in a league, that ends it.
    beaten: Option<(Side, f64)>,
    /// The tick at which the step in hand ends, if one is in hand.
    until: Option<u32>,
}

impl Clone for Episode {
    fn clone(&self) -> Self {
        let mut battle = Battle::from(&self.battle.snapshot());
        battle.replay(Vec::new());
        Self {
            senses: SenseReader::new(&battle),
            battle,
            observations: self.observations.clone(),
            masks: self.masks.clone(),
            rewards: self.rewards.clone(),
            terminations: self.terminations.clone(),
            truncations: self.truncations.clone(),
            events: self.events.clone(),
            pads: self.pads.clone(),

            ..*self
        }
    }
}

impl Episode {
    pub(super) fn new(game: &Game, scenario: &Scenario, seed: u64) -> Self {
        let mut battle = Battle::new(scenario, seed);
        battle.replay(Vec::new());
        let count = game.agents.len();
        let opening = match game.setup.control {
            Control::Officers { .. } | Control::Bodies if scenario.settings.has_bouts() => {
                BRIEFED_IN_BOUTS * battle.tick_rate()
            }
            Control::Officers { .. } | Control::Bodies => BRIEFED * battle.tick_rate(),
            // Everyone has then had a turn to look.
            Control::Units { .. } => {
                (battle.tick_rate() as f32 / battle.scenario().settings.senses.think_rate) as u32
            }
        };
        let mut episode = Self {
            senses: SenseReader::new(&battle),
            battle,
            observations: Vec::new(),
            masks: Vec::new(),
            rewards: vec![0.0; count],
            terminations: vec![false; count],
            truncations: vec![false; count],
            events: Vec::new(),
            pads: vec![None; count],
            lead: 0.0,
            memories: Default::default(),
            beaten: None,
            until: None,
        };
        episode.choose(game, &vec![0; count * game.choices.len()]);
        // It is not left ended before anyone has acted.
        let last = (episode.battle.scenario().settings.time_limit
            * episode.battle.tick_rate() as f32) as u32;
        episode.until = Some(opening.max(1).min(last.saturating_sub(1)));
        episode
    }

    /// Its agents as they are in this battle. In a task their units differ from one to the next.
    pub fn agents(&self, game: &Game) -> Vec<PlayedUnit> {
        game.sides()
            .iter()
            .flat_map(|&side| agents(&self.battle, side, game.setup.control))
            .collect()
    }

    fn drive(&mut self, game: &Game, pad_of: impl Fn(SideFrame, usize) -> Pad) {
        let bearings = Side::BOTH.map(|side| SideFrame::of(&self.battle, side));
        let changed = game.agents.iter().enumerate().filter_map(|(index, agent)| {
            let pad = pad_of(bearings[agent.side as usize], index);
            (!self.terminations[index] && self.pads[index].replace(pad) != Some(pad))
                .then_some((agent.id, pad))
        });
        self.battle.drive(changed);
    }

    fn begin_step(&mut self, game: &Game) {
        // A step that was interrupted keeps what it had earned.
        let ticks = (game.seconds * self.battle.tick_rate() as f32).round() as u32;
        if self.until.replace(self.battle.tick() + ticks).is_none() {
            self.clear_step();
        }
    }

    pub(super) fn clear_step(&mut self) {
        self.rewards.fill(0.0);
        self.events.clear();
    }

    pub(super) fn choose(&mut self, game: &Game, actions: &[i64]) {
        self.begin_step(game);
        match game.setup.control {
            Control::Units { .. } => self
                .drive(game, |bearings, it| units::pad_of_choice(bearings, actions[it] as usize)),
            Control::Officers { .. } => {
                for (agent, &action) in game.agents.iter().zip(actions) {
                    let inputs = game.officers.act(&self.battle, agent, action as usize);
                    // The fallen are refused.
                    inputs.for_each(|it| _ = self.battle.input(it));
                }
            }
            Control::Bodies => {
                for (agent, choices) in game.agents.iter().zip(actions.chunks(game.choices.len())) {
                    let inputs = bodies::act(
                        &self.battle,
                        agent.side,
                        &mut self.memories[agent.side as usize],
                        choices,
                    );
                    inputs.into_iter().for_each(|it| _ = self.battle.input(it));
                }
            }
        }
    }

    pub(super) fn steer(&mut self, game: &Game, controls: &[f32]) {
        self.begin_step(game);
        let width = game.action_names.len();
        self.drive(game, |bearings, it| units::pad_of_controls(bearings, &controls[it * width..]));
    }

    /// Fights on until the step in hand is over, or else the deadline. Returns whether it is over.
    pub(super) fn advance(&mut self, game: &Game, deadline: Instant) -> bool {
        let Some(until) = self.until else { return true };
        while self.battle.tick() < until && !self.has_ended() {
            if Instant::now() > deadline {
                return false;
            }
            self.battle.step();
            self.events.extend_from_slice(self.battle.events());
            match game.setup.control {
                Control::Units { .. } => self.reward_blows(game),
                Control::Bodies => {
                    let leaving = self.battle.events().iter().find(|it| it.kind.takes_the_side());
                    self.beaten = leaving.and_then(|it| Some((it.side?, self.battle.seconds())));
                }
                Control::Officers { .. } => {}
            }
        }
        self.until = None;
        self.conclude(game);
        true
    }

    /// A wound is counted as a share of the full health of whoever takes it.
    fn reward_blows(&mut self, game: &Game) {
        let place = |id: UnitId| game.agents.binary_search_by_key(&id, |it| it.id).ok();
        for event in self.battle.events() {
            let (EventKind::Blow { target, damage, .. }
            | EventKind::MissileHit { target, damage, .. }) = event.kind
            else {
                continue;
            };
            let victim = self.battle.unit(target);
            let harm = game.setup.shaping * damage / self.battle.full_health(target);
            let earned = if Some(victim.side) == event.side { -harm } else { harm };
            event.unit.and_then(place).into_iter().for_each(|it| self.rewards[it] += earned);
            place(target).into_iter().for_each(|it| self.rewards[it] -= harm);
        }
    }

    fn conclude(&mut self, game: &Game) {
        let (battle, is_of_units) =
            (&self.battle, matches!(game.setup.control, Control::Units { .. }));
        let winner = self.winner();
        // A beaten army is wholly lost, or a side that is losing would be paid to quit.
        let [ours, theirs] = Side::BOTH.map(|side| match winner == Some(side.enemy()) {
            true => 1.0,
            false => battle.side(side).tally.loss() as f32,
        });
        let gained = theirs - ours - std::mem::replace(&mut self.lead, theirs - ours);
        let gained = if is_of_units { 0.0 } else { game.setup.shaping * gained };
        let is_late =
            winner.is_none() && battle.outcome().is_some_and(|it| it.ending == Ending::TimeLimit);
        let is_decided = self.has_ended() && !is_late;

        self.observations.clear();
        self.masks.clear();
        game.observe(
            battle,
            &self.senses,
            &game.agents,
            &mut self.memories,
            &mut Features::new(&mut self.observations),
            &mut self.masks,
        );
        let width = game.observation_names.len();
        for (index, agent) in game.agents.iter().enumerate() {
            // An observation begins with whether he lives. A fallen officer stays, since his orders may
            // yet win the battle. To a unit a fall is a defeat, or it would be a way to escape one.
            let has_fallen = is_of_units && self.observations[index * width] == 0.0;
            let verdict = match winner {
                _ if has_fallen => -1.0,
                Some(side) if side == agent.side => 1.0,
                Some(_) => -1.0,
                None => 0.0,
            };
            let earned = verdict + if agent.side == Side::Defenders { gained } else { -gained };
            self.rewards[index] =
                if self.terminations[index] { 0.0 } else { self.rewards[index] + earned };
            self.terminations[index] = is_decided || has_fallen;
            self.truncations[index] = is_late && !self.terminations[index];
        }
    }

    fn has_ended(&self) -> bool {
        self.battle.outcome().is_some() || self.beaten.is_some()
    }

    fn winner(&self) -> Option<Side> {
        self.beaten.map(|(side, _)| side.enemy()).or_else(|| self.battle.outcome()?.winner)
    }

    /// Whether nobody is left to act.
    pub fn is_over(&self) -> bool {
        self.has_ended() || self.terminations.iter().all(|&it| it)
    }

    /// The result so far, with no real time in it.
    pub fn result(&self) -> RunResult {
        let mut result = RunResult::of(&self.battle, Duration::ZERO);
        result.winner = self.winner();
        result.decided_seconds = result.decided_seconds.or(self.beaten.map(|(_, seconds)| seconds));
        result
    }

    /// Adds the true state to `values`.
    pub(super) fn state(&self, game: &Game, values: &mut Vec<f32>) {
        state::write(&self.battle, game.setup.control, &mut Features::new(values));
    }

    /// Writes a saved battle. It is fought again to record it, which spares every other episode that cost.
    pub fn save(&self, path: &Path) -> Result<(), StudyError> {
        let text = saved_battle(&self.battle, path).map_err(StudyError::Refused)?;
        replace(path, FileKind::Scenario, |file| file.write_all(text.as_bytes()))
    }
}
