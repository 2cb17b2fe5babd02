//! A battle as a few chapters of plain sentences. Each sentence keeps the events that it rests on.

mod episodes;
mod incidents;
mod officers;
mod teller;
mod troops;

use warhive_scenario::Side;
use warhive_sim::{Battle, Event};

use crate::{
    armies::{Armies, BodyId},
    log_entry::LogEntry,
    narrator::{capitalised, result_in_words},
    wording::{men, span},
};
use episodes::{Episode, episodes};
use incidents::{Act, Incident, incidents};
use teller::Teller;

/// An episode of less than this weight gets no chapter, and no caption in the window.
const WORTH_TELLING: f32 = 0.5;
/// A chapter has at most so many episodes, each of at least this share of the weight of its chief one.
const MOST_EPISODES: usize = 3;
const BESIDE_THE_CHIEF: f32 = 0.5;
/// Each chapter about an act makes the next one about it worth this much less.
const REPETITION: f32 = 0.6;
/// Chapters are apart by at least this share of an even division of the battle, or if too few are, the second.
const APART: [f32; 2] = [0.45, 0.12];
/// An episode that has no body in common with the chief one, and is long before it, counts for this much.
const ASIDE: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct Sentence {
    /// Whose doing it was.
    pub side: Option<Side>,
    pub text: String,
    /// Those that it names, with its subject first.
    pub bodies: Vec<BodyId>,
    /// What it tells of, and then what it gives as the cause or the result.
    pub events: Vec<Event>,
}

#[derive(Clone, Debug)]
pub struct Chapter {
    /// The tick that pictures it.
    pub tick: u32,
    pub title: String,
    pub sentences: Vec<Sentence>,
}

impl Chapter {
    pub fn names(&self, body: BodyId) -> bool {
        self.sentences.iter().any(|it| it.bodies.contains(&body))
    }

    /// The first so many that each sentence names. The deployment has none.
    pub fn chief_bodies(&self, each: usize) -> Vec<BodyId> {
        let sentences = self.sentences.iter().filter(|_| self.tick > 0);
        sentences.flat_map(|it| it.bodies.iter().take(each).copied()).collect()
    }

    pub fn text(&self) -> String {
        Vec::from_iter(self.sentences.iter().map(|it| it.text.as_str())).join(" ")
    }
}

/// A battle as far as it has gone.
pub struct Story<'a> {
    battle: &'a Battle,
    armies: &'a Armies<'a>,
    log: &'a [LogEntry],
    incidents: Vec<Incident<'a>>,
    episodes: Vec<Episode<'a>>,
}

impl<'a> Story<'a> {
    pub fn of(battle: &'a Battle, armies: &'a Armies<'a>, log: &'a [LogEntry]) -> Self {
        let log = &log[..log.partition_point(|it| it.event.tick <= battle.tick())];
        let incidents = incidents(armies, log);
        let episodes = episodes(&incidents, battle.scenario().settings.has_bouts());
        Self { battle, armies, log, incidents, episodes }
    }

    /// With its title.
    fn tell(&self, episode: &Episode<'a>) -> (String, Sentence) {
        let mut teller = Teller {
            battle: self.battle,
            armies: self.armies,
            log: self.log,
            incidents: &self.incidents,
            now: *episode.first(),
            events: episode.incidents.iter().map(|it| it.entry.event.clone()).collect(),
            bodies: Vec::new(),
        };
        let (title, text) =
            teller.of_officers(episode).unwrap_or_else(|| teller.of_troops(episode));
        let Teller { bodies, events, .. } = teller;
        let text = capitalised(text) + ".";
        (capitalised(title), Sentence { side: Some(episode.side()), text, bodies, events })
    }

    fn chapter(&self, tick: u32, title: &str, episodes: &[&Episode<'a>]) -> Chapter {
        let sentences = episodes.iter().map(|it| self.tell(it).1).collect();
        Chapter { tick, title: title.into(), sentences }
    }

    /// The last turning point, as one who does not know what is to come would tell it. The retreat of a whole
    /// side is not pushed aside by lesser news.
    pub fn latest(&self) -> Option<Chapter> {
        let is_beaten = |side| self.battle.side(side).retreating || self.loser() == Some(side);
        let last = |act| self.episodes.iter().rfind(|it| it.act() == act && is_beaten(it.side()));
        let retreat = self
            .episodes
            .get(self.decisive())
            .filter(|it| it.act() == Act::GivesUp)
            .or(last(Act::GivesUp));
        let mut told: Vec<_> = retreat.into_iter().chain(last(Act::Ends)).collect();
        if told.is_empty() {
            let news = self.episodes.iter().filter(|it| it.weight(self.armies) >= WORTH_TELLING);
            told.extend(news.max_by_key(|it| it.last().tick()));
        }
        let chief = told.last()?;
        Some(self.chapter(chief.last().tick(), &self.tell(chief).0, &told))
    }

    fn loser(&self) -> Option<Side> {
        Some(self.battle.outcome()?.winner?.enemy())
    }

    fn weight(&self, episode: &Episode) -> f32 {
        episode.weight(self.armies) * episode.hindsight(&self.incidents, self.loser())
    }

    /// The place of the episode in which the loser gave way, or the number of them all.
    fn decisive(&self) -> usize {
        let Some(outcome) = self.battle.outcome() else { return self.episodes.len() };
        // An army may retreat and rally before that, and be told to retreat again after it.
        let from = self.battle.decided_seconds().unwrap_or(self.battle.seconds()) - 1.0;
        let is_it = |it: &Episode| {
            matches!(it.act(), Act::GivesUp | Act::Ends)
                && outcome.winner != Some(it.side())
                && it.first().seconds() >= from
        };
        self.episodes.iter().position(is_it).unwrap_or(self.episodes.len())
    }

    /// The armies, and the plan that each had when anything else began to happen.
    fn deployment(&self, plans: &[Episode<'a>]) -> Chapter {
        let last = Side::BOTH.map(|side| plans.iter().rposition(|it| it.side() == side));
        let plans = plans.iter().zip(0..).filter(|it| last.contains(&Some(it.1)));
        let mut chapter = self.chapter(0, "The deployment", &Vec::from_iter(plans.map(|it| it.0)));
        let [first, second] = Side::BOTH.map(|side| {
            let (scenario, army) = (self.armies.scenario, self.armies.side(side));
            let general = self.battle.unit(scenario.orders_of_battle[side].id(0)).given_name;
            let under = general.map_or(String::new(), |it| format!(" under {it}"));
            format!("{army} had {}{under}", men(self.armies.in_men(scenario.army_size(side))))
        });
        let text = capitalised(format!("{first}, and {second}."));
        chapter
            .sentences
            .insert(0, Sentence { side: None, text, bodies: Vec::new(), events: Vec::new() });
        chapter
    }

    /// The episodes that get a chapter each, in order.
    fn turning_points<'e>(
        &self,
        among: &'e [Episode<'a>],
        count: usize,
        end: u32,
        apart: f32,
    ) -> Vec<&'e Episode<'a>> {
        let begins = among.first().map_or(0, |it| it.first().tick());
        let apart = apart * end.saturating_sub(begins) as f32 / (count + 1) as f32;
        let apart = (apart as u32).max(3 * self.battle.tick_rate());
        let mut left: Vec<_> = among.iter().map(|it| (self.weight(it), it)).collect();
        left.retain(|(weight, it)| *weight >= WORTH_TELLING && it.last().tick() + apart <= end);
        let mut chosen: Vec<&Episode> = Vec::new();
        while chosen.len() < count
            && let Some(&(_, best)) = left.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))
        {
            // Two that overlap in time could not be told one after the other.
            left.retain(|(_, it)| {
                it.last().tick() + apart <= best.first().tick()
                    || it.first().tick() >= best.last().tick() + apart
            });
            left.iter_mut().filter(|it| it.1.is_like(best)).for_each(|it| it.0 *= REPETITION);
            chosen.push(best);
        }
        chosen.sort_by_key(|it| it.first().tick());
        chosen
    }

    /// The weightiest of some episodes that are over by a tick, in order, with `chief` whatever it weighs.
    fn beside<'e>(
        &self,
        among: &'e [Episode<'a>],
        ticks: (u32, u32),
        chief: Option<&'e Episode<'a>>,
    ) -> Vec<&'e Episode<'a>> {
        let least =
            chief.map_or(0.0, |it| BESIDE_THE_CHIEF * self.weight(it)).clamp(WORTH_TELLING, 1.0);
        let is_chief = |it: &Episode| chief.is_some_and(|chief| std::ptr::eq(chief, it));
        let within =
            among.iter().filter(|it| it.first().tick() >= ticks.0 && it.last().tick() <= ticks.1);
        let weight = |it: &Episode| {
            let is_lately = 4 * (ticks.1 - it.last().tick()) <= ticks.1 - ticks.0;
            let is_aside = !is_lately && !chief.is_some_and(|chief| chief.touches(it));
            if is_chief(it) {
                f32::MAX
            } else {
                self.weight(it) * if is_aside { ASIDE } else { 1.0 }
            }
        };
        let mut all: Vec<_> =
            within.enumerate().map(|(place, it)| (weight(it), place, it)).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut weighed: Vec<(f32, usize, &Episode)> = Vec::new();
        for next in all.into_iter().filter(|it| it.0 >= least) {
            let repeats = weighed.iter().any(|it| it.2.is_like(next.2) && it.2.touches(next.2));
            // The last chapter needs room for how it ended.
            if !repeats && weighed.len() < MOST_EPISODES - usize::from(chief.is_none()) {
                weighed.push(next);
            }
        }
        weighed.sort_by_key(|it| it.1);
        weighed.into_iter().map(|it| it.2).collect()
    }

    /// How it stands, in one sentence.
    fn verdict(&self) -> Sentence {
        let (battle, time) = (self.battle, span(self.battle.seconds()));
        let has_fought = Side::BOTH.iter().any(|&it| battle.side(it).tally.fallen() > 0)
            || battle.contact_seconds().is_some();
        let quiet = if has_fought { "" } else { "The armies never came to blows. " };
        let text = match battle.outcome() {
            None => format!("After {time}, the battle is not yet decided."),
            Some(outcome) => match outcome.winner {
                Some(winner) => {
                    let history = battle
                        .scenario()
                        .settings
                        .history
                        .as_ref()
                        .filter(|it| it.winner != winner);
                    let unlike = history.map_or(String::new(), |it| {
                        format!(", though in history {} won", self.armies.side(it.winner))
                    });
                    format!("{quiet}The day went to {}{unlike}.", self.armies.side(winner))
                }
                None => {
                    format!("{quiet}{}.", result_in_words(battle.scenario(), None, outcome.ending))
                }
            },
        };
        let events =
            self.log.last().filter(|_| battle.outcome().is_some()).map(|it| it.event.clone());
        Sentence {
            side: self.loser().map(Side::enemy),
            text,
            bodies: Vec::new(),
            events: events.into_iter().collect(),
        }
    }

    /// The deployment, the turning points, and the moment that a side gives way. A short battle has fewer than `most`.
    pub fn chapters(&self, most: usize) -> Vec<Chapter> {
        let (before, after) = self.episodes.split_at(self.decisive());
        let (plans, middle) =
            before.split_at(before.iter().take_while(|it| it.act() == Act::Plans).count());
        let end = after.first().map_or(self.battle.tick(), |it| it.first().tick());
        let (mut chapters, mut from) = (vec![self.deployment(plans)], 0);
        let [spaced, close] =
            APART.map(|it| self.turning_points(middle, most.saturating_sub(2), end, it));
        for chief in if close.len() > spaced.len() { close } else { spaced } {
            let tick = chief.last().tick();
            chapters.push(self.chapter(
                tick,
                &self.tell(chief).0,
                &self.beside(middle, (from, tick), Some(chief)),
            ));
            from = (tick + 1).min(end);
        }
        let mut last = self.beside(middle, (from, end), None);
        last.extend(after.first());
        let is_the_end = |it: &&Episode| {
            it.act() == Act::Ends && self.loser().is_none_or(|loser| loser == it.side())
        };
        last.extend(after.iter().skip(1).find(is_the_end));
        let undecided =
            if self.battle.outcome().is_some() { "The end" } else { "The battle so far" };
        let mut last =
            self.chapter(end, &after.first().map_or(undecided.into(), |it| self.tell(it).0), &last);
        last.sentences.push(self.verdict());
        chapters.push(last);
        chapters
    }
}
