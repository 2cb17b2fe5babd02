//! Many episodes of one game, stepped together on threads.

use std::{sync::Arc, time::Duration};

use bevy_platform::time::Instant;
use rayon::prelude::*;
use warhive_sim::LazyPool;

use crate::{episode::Episode, game::Game};

/// What every agent of every episode does, episode by episode.
#[derive(Clone, Copy)]
pub enum Actions<'a> {
    /// For each, the number of one choice for each part of its action.
    Choices(&'a [i64]),
    /// A row of controls for each.
    Controls(&'a [f32]),
}

/// Every episode of an [`Arena`], as it was.
pub struct ArenaSnapshot {
    games: Vec<Arc<Game>>,
    episodes: Vec<Episode>,
}

/// A game, and some battles of it.
pub struct Arena {
    /// The rules of play.
    pub game: Arc<Game>,
    /// Those of each episode, which may differ in their scenario.
    games: Vec<Arc<Game>>,
    /// There are none until the first [`begin`](Self::begin).
    episodes: Vec<Option<Episode>>,
    threads: usize,
    /// With one battle, its own ticks use the threads instead.
    pool: LazyPool,
}

impl Arena {
    /// With room for `count` episodes.
    pub fn new(game: Game, count: usize, threads: usize) -> Self {
        let game = Arc::new(game);
        Self {
            games: vec![game.clone(); count],
            game,
            episodes: (0..count).map(|_| None).collect(),
            threads,
            pool: LazyPool::default(),
        }
    }

    /// An error if they have yet to begin.
    pub fn episodes(&self) -> Result<Vec<&Episode>, &'static str> {
        self.episodes.iter().map(Option::as_ref).collect::<Option<_>>().ok_or("call reset() first")
    }

    /// The rules of each episode.
    pub fn games(&self) -> &[Arc<Game>] {
        &self.games
    }

    /// Begins afresh each episode that has a seed, in a game from [`Game::with_battles`], which later ones there
    /// keep. After an error, nothing has changed.
    pub fn reset(&mut self, starts: &[Option<(Arc<Game>, u64)>]) -> Result<(), String> {
        let before = self.games.clone();
        for (game, start) in self.games.iter_mut().zip(starts) {
            start.iter().for_each(|it| *game = it.0.clone());
        }
        let seeds = Vec::from_iter(starts.iter().map(|it| Some(it.as_ref()?.1)));
        self.begin(&seeds, None).inspect_err(|_| self.games = before)
    }

    /// The true state of each episode in turn.
    pub fn state(&self) -> Result<Vec<f32>, &'static str> {
        let mut values = Vec::new();
        for (episode, game) in self.episodes()?.into_iter().zip(&self.games) {
            episode.state(game, &mut values);
        }
        Ok(values)
    }

    /// Copies every episode.
    pub fn snapshot(&self) -> Result<ArenaSnapshot, &'static str> {
        let episodes = self.episodes()?.into_iter().cloned().collect();
        Ok(ArenaSnapshot { games: self.games.clone(), episodes })
    }

    /// After an error, nothing has changed.
    pub fn restore(&mut self, snapshot: &ArenaSnapshot) -> Result<(), String> {
        let (count, threads) = (snapshot.episodes.len(), self.threads_of_a_battle());
        if count != self.episodes.len() {
            return Err(format!("the snapshot is of {count} battles, not {}", self.episodes.len()));
        }
        snapshot.games.iter().try_for_each(|it| self.game.check_same_shape(it))?;
        self.games.clone_from(&snapshot.games);
        for (place, episode) in self.episodes.iter_mut().zip(&snapshot.episodes) {
            place.insert(episode.clone()).battle.use_threads(threads);
        }
        Ok(())
    }

    fn threads_of_a_battle(&self) -> usize {
        if self.episodes.len() == 1 { self.threads } else { 1 }
    }

    fn check(&self, actions: Actions) -> Result<(), String> {
        let (agents, width) = (&self.game.agents, self.game.action_names.len());
        let (given, each) = match actions {
            Actions::Choices(all) if !self.game.is_continuous() => {
                (all.len(), self.game.choices.len())
            }
            Actions::Controls(all) if self.game.is_continuous() => (all.len(), width),
            _ => return Err("these actions are of the wrong kind".into()),
        };
        if given != self.episodes.len() * agents.len() * each {
            return Err("there must be one action for each agent".into());
        }
        let name = |place: usize| &agents[place / each % agents.len()].name;
        let fault = match actions {
            Actions::Choices(all) => {
                let mut counts = all.iter().zip(self.game.choices.iter().cycle());
                counts.position(|(it, &count)| !(0..count as i64).contains(it)).map(|place| {
                    let part =
                        if each > 1 { format!("part {} of ", place % each) } else { String::new() };
                    let last = self.game.choices[place % each] - 1;
                    format!(
                        "{part}the action of {} is {}, and actions run from 0 to {last}",
                        name(place),
                        all[place]
                    )
                })
            }
            Actions::Controls(all) => all
                .iter()
                .position(|it| !it.is_finite())
                .map(|place| format!("the action of {} holds {}", name(place), all[place])),
        };
        fault.map_or(Ok(()), Err)
    }

    /// The results are in the order of the episodes.
    fn each<T: Send>(
        &mut self,
        work: impl Fn(&Game, usize, &mut Option<Episode>) -> T + Sync,
    ) -> Vec<T> {
        let threads = self.threads.min(self.episodes.len());
        self.pool.resize(if threads > 1 { threads } else { 0 });
        let work = |(place, episode): (usize, _)| work(&self.games[place], place, episode);
        match self.pool.get() {
            Some(pool) => pool.install(|| {
                self.episodes.par_iter_mut().enumerate().with_max_len(1).map(work).collect()
            }),
            None => self.episodes.iter_mut().enumerate().map(work).collect(),
        }
    }

    /// Starts a step. An episode with a seed begins afresh, and the others take their actions.
    /// After an error, nothing has changed.
    pub fn begin(&mut self, seeds: &[Option<u64>], actions: Option<Actions>) -> Result<(), String> {
        if seeds.len() != self.episodes.len() {
            return Err("there must be one seed for each battle".into());
        }
        actions.map_or(Ok(()), |it| self.check(it))?;
        let (threads, agents) = (self.threads_of_a_battle(), self.game.agents.len());
        let load = |game: &Game, place: usize, _: &mut _| {
            seeds[place]
                .map(|seed| game.setup.battles.scenario(seed).map(|it| (it, seed)))
                .transpose()
        };
        let drawn = if seeds.iter().any(Option::is_some) { self.each(load) } else { Vec::new() };
        let drawn =
            drawn.into_iter().collect::<Result<Vec<_>, _>>().map_err(|it| it.to_string())?;
        self.each(|game, place, episode| {
            let (choices, controls) =
                (agents * game.choices.len(), agents * game.action_names.len());
            match (drawn.get(place), episode, actions) {
                (Some(Some((scenario, seed))), episode, _) => {
                    episode.insert(Episode::new(game, scenario, *seed)).battle.use_threads(threads)
                }
                (_, Some(episode), Some(_)) if episode.is_over() => episode.clear_step(),
                (_, Some(episode), Some(Actions::Choices(all))) => {
                    episode.choose(game, &all[place * choices..])
                }
                (_, Some(episode), Some(Actions::Controls(all))) => {
                    episode.steer(game, &all[place * controls..])
                }
                _ => {}
            }
        });
        Ok(())
    }

    /// Fights on for about this long at most. Returns whether every episode has finished its step.
    pub fn advance(&mut self, longest: Duration) -> bool {
        let deadline = Instant::now() + longest;
        !self
            .each(|game, _, episode| episode.as_mut().is_none_or(|it| it.advance(game, deadline)))
            .contains(&false)
    }
}
