//! When the General who plans thinks again, and for how long.

use bevy_math::prelude::*;
use warhive_scenario::{Doctrine, Post, is_same_name};

use super::{
    outlook::{News, Outlook},
    study::Study,
};
use crate::{
    general::{Choice, Decision, General, Order, Situation, StaffNotes, Trigger, Weighing},
    manoeuvres::{BattleGeometry, KeyTerrain, Passages, Scheme, in_reserve},
    tactical_picture::{KnownBody, TacticalPicture},
};

/// The fewest seconds between two decisions.
const BETWEEN_DECISIONS: f32 = 2.0;
/// The shares of his budget that he spends on news, and on a review or on a wing's affairs.
const ON_NEWS: f32 = 0.3;
const ON_A_REVIEW: f32 = 0.15;
/// The steps that he takes at one look.
const TURN: u32 = 25_000;
/// Each change of plan adds the margin again, and a superior's plan has this many times as much.
const DEFERENCE: f32 = 3.0;
const MOST_SECOND_THOUGHTS: u8 = 4;
/// A fight brings its own news, so he waits this many times as long for a review.
const IN_A_FIGHT: f32 = 3.0;
/// He looks for passages again once the enemy's bearing has swung beyond this cosine.
const SWUNG: f32 = 0.7;

/// The General of every doctrine but `Paper`.
#[derive(Clone, Default)]
pub struct Planner {
    outlook: Outlook,
    news: News,
    /// When he last decided, how many decisions he has begun, and how many changed his plan.
    decided: Option<f32>,
    decisions: u32,
    changes: u32,
    /// How often he has given new orders since he last had news. Each time doubles the wait for his next
    /// review, so that some plan is given the time to work.
    second_thoughts: u8,
    /// With the way that he was looking when he found them.
    passages: Option<(Passages, Vec2)>,
    /// What he deployed for.
    prepared: Option<Scheme>,
    study: Option<Box<Study>>,
    is_advising: bool,
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.outlook.fmt(out)
    }
}

fn doctrine<'a>(situation: &Situation<'a>) -> Option<&'a Doctrine> {
    situation.notes.settings.doctrine(situation.side)
}

impl Planner {
    /// A superior's order counts as a decision of his own.
    pub fn note_order(&mut self, seconds: f32) {
        (self.decided, self.study) = (Some(seconds), None);
    }

    fn trigger(&self, situation: &Situation, news: News, doctrine: &Doctrine) -> Option<Trigger> {
        match self.decided.map(|then| situation.seconds - then) {
            None => Some(Trigger::Opening),
            Some(..BETWEEN_DECISIONS) => None,
            // A wing keeps to its orders until it is in a fight.
            _ if situation.notes.is_subordinate => {
                news.since(self.news).filter(|_| news.is_engaged)
            }
            Some(elapsed) => {
                let wait = doctrine.rethink
                    * (1 << self.second_thoughts) as f32
                    * if news.is_engaged { IN_A_FIGHT } else { 1.0 };
                news.since(self.news).or((elapsed >= wait).then_some(Trigger::Review))
            }
        }
    }

    fn begin(
        &mut self,
        situation: &Situation,
        doctrine: &Doctrine,
        trigger: Trigger,
    ) -> Option<Study> {
        let (notes, layout) =
            (situation.notes, BattleGeometry::of(situation.friends, situation.enemies)?);
        self.passages.take_if(|(known, way)| known.all.is_empty() || way.dot(layout.axis) < SWUNG);
        let find = || (layout.find_passages(notes.land), layout.axis);
        let passages = self.passages.get_or_insert_with(find).0.clone();
        let ground = KeyTerrain::find(
            notes.land,
            &BattleGeometry { passages: &passages.all, ..layout },
            situation.scale(),
        );
        let task = |it: &KnownBody| {
            it.group
                .and_then(|it| notes.tasks.get(&it))
                .cloned()
                .unwrap_or_else(|| in_reserve(it.facing))
        };
        let in_hand = (!notes.tasks.is_empty())
            .then(|| (notes.manoeuvre, situation.friends.iter().map(task).collect()));
        let share = match trigger {
            _ if notes.is_subordinate => ON_A_REVIEW,
            Trigger::Opening | Trigger::Sighting => 1.0,
            Trigger::Review => ON_A_REVIEW,
            _ => ON_NEWS,
        };
        // The file's opening plan is his only one until he has seen the enemy, if it applies.
        let opening = situation.army().command.opens_with.as_ref().filter(|_| {
            !notes.is_subordinate
                && (in_hand.is_none() || situation.enemies.iter().all(|it| it.is_guess))
        });
        let opening = opening.and_then(|name| {
            notes.settings.manoeuvres.keys().position(|it| is_same_name(it, name))
        });
        let opening = opening.filter(|&it| situation.tasks_for(it).is_some());
        self.decisions += 1;
        Some(Study {
            trigger,
            number: self.decisions,
            picture: notes.picture.clone(),
            outlook: self.outlook.clone(),
            manoeuvres: opening.map_or_else(|| notes.settings.repertoire(doctrine), |it| vec![it]),
            prepared: self.prepared.take().filter(|it| {
                it.parts.len() == situation.friends.len()
                    && it.parts.iter().all(|it| it.passage.is_none())
            }),
            passages,
            ground,
            in_hand,
            open: vec![false; situation.friends.len()],
            allowance: (1_000.0 * share) as u32 * doctrine.budget,
            margin: doctrine.margin
                * if notes.is_subordinate {
                    DEFERENCE
                } else {
                    (self.changes as f32).clamp(1.0, DEFERENCE)
                },
            searches: doctrine.searches && opening.is_none(),
            is_for_a_person: false,
            rehearsed: Vec::new(),
        })
    }

    /// Goes on with the decision in hand, for so many steps.
    fn work(&mut self, situation: &Situation, doctrine: &Doctrine, steps: u32) -> Decision {
        let Some(mut study) = self.study.take() else { return Decision::default() };
        let result = study.work(situation, doctrine, steps, |turn| {
            let conclusion = turn.conclude()?;
            Some((turn.reason(&conclusion), conclusion))
        });
        let Some((reason, conclusion)) = result else {
            self.study = Some(study);
            return Decision { is_thinking: true, ..Decision::default() };
        };
        // A passing thought is not enough to give new orders on, while he has the time for more.
        let is_new = !conclusion.chosen.is_in_hand
            && conclusion.candidates[0].choice != Choice::LeaveTheField;
        let (whole, has_time) =
            (1_000 * doctrine.budget, !self.news.is_engaged && !situation.notes.is_subordinate);
        if is_new && has_time && study.allowance < whole && !study.is_for_a_person {
            (study.allowance, study.prepared) = (whole, conclusion.chosen.scheme);
            study.rehearsed.clear();
            self.study = Some(study);
            return Decision { is_thinking: true, ..Decision::default() };
        }
        let Study { trigger, picture, is_for_a_person, .. } = *study;
        let (chosen, is_advice) =
            (&conclusion.candidates[0], is_for_a_person && trigger != Trigger::Person);
        let is_standing = |body: &KnownBody| {
            !body.is_detached && situation.friends.iter().any(|it| it.group == body.group)
        };
        let tasks = picture.friends.iter().zip(&chosen.tasks).filter(|it| is_standing(it.0));
        let orders: Vec<_> = match chosen.choice {
            _ if is_advice || chosen.is_in_hand => Vec::new(),
            Choice::LeaveTheField => vec![Order::Retreat],
            _ => tasks
                .filter_map(|(body, task)| Some(Order::Body(body.group?, task.clone().into())))
                .collect(),
        };
        self.decided = Some(situation.seconds);
        self.changes +=
            u32::from(!orders.is_empty() && picture.enemies.iter().any(|it| !it.is_guess));
        self.second_thoughts = match trigger {
            Trigger::Review => {
                (self.second_thoughts + u8::from(!orders.is_empty())).min(MOST_SECOND_THOUGHTS)
            }
            _ => u8::from(!orders.is_empty()),
        };
        let weighing = Weighing { trigger, picture, candidates: conclusion.candidates, is_advice };
        Decision { orders, reason, weighing: Some(weighing), is_thinking: false }
    }

    fn think(&mut self, situation: &Situation, is_for_a_person: bool) -> Decision {
        let Some(doctrine) = doctrine(situation).filter(|it| it.budget > 0) else {
            return Decision::default();
        };
        self.outlook.update(situation);
        // A person who takes over, or hands back, has the staff begin again.
        if self.study.take_if(|it| it.is_for_a_person != is_for_a_person).is_some()
            || self.is_advising != is_for_a_person
        {
            (self.decided, self.is_advising) = (None, is_for_a_person);
        }
        let news = News::of(situation);
        if let Some(trigger) =
            self.trigger(situation, news, doctrine).filter(|_| self.study.is_none())
        {
            self.news = news;
            self.study = self.begin(situation, doctrine, trigger).map(Box::new);
            if let Some(study) = self.study.as_mut().filter(|_| is_for_a_person) {
                study.manoeuvres = (0..situation.notes.settings.manoeuvres.len()).collect();
                (study.searches, study.is_for_a_person, study.allowance) =
                    (false, true, study.allowance.min(TURN));
            }
        }
        self.work(situation, doctrine, TURN)
    }

    /// Weighs every manoeuvre for a person, as it is written.
    pub(super) fn advise(&mut self, situation: &Situation) -> Decision {
        self.think(situation, true)
    }

    /// Carries out the manoeuvre that a person has asked for, at once.
    pub(super) fn carry_out(
        &mut self,
        situation: &Situation,
        manoeuvre: usize,
    ) -> Option<Decision> {
        let doctrine = doctrine(situation)?;
        situation.tasks_for(manoeuvre)?;
        self.outlook.update(situation);
        let study = self.begin(situation, doctrine, Trigger::Person)?;
        let study = Study {
            manoeuvres: vec![manoeuvre],
            prepared: None,
            margin: f32::MIN,
            searches: false,
            is_for_a_person: true,
            ..study
        };
        (self.study, self.is_advising) = (Some(Box::new(study)), true);
        Some(self.work(situation, doctrine, u32::MAX))
    }
}

impl General for Planner {
    fn command(&mut self, situation: &Situation) -> Decision {
        self.think(situation, false)
    }

    /// He supposes an army like his own, at the usual distance, and draws up for his best plan against it.
    fn deploy(&mut self, situation: &Situation) -> Vec<(u8, Post)> {
        let Some(doctrine) = doctrine(situation).filter(|it| it.searches && it.budget > 0) else {
            return Vec::new();
        };
        let is_open = |body: &KnownBody| body.group.is_some_and(|it| situation.may_deploy(it));
        let Some(facing) = situation.friends.iter().find(|it| is_open(it)).map(|it| it.facing)
        else {
            return Vec::new();
        };
        // Bodies that the file has put far from the line have no say in how it is drawn up.
        let line = situation.friends.iter().filter(|it| is_open(it));
        let width: f32 = line.clone().map(KnownBody::frontage).sum();
        let is_near = |body: &KnownBody| line.clone().any(|it| it.gap(body) <= width);
        let friends: Vec<_> = situation.friends.iter().copied().filter(is_near).collect();
        let front = friends
            .iter()
            .map(|it| it.centre.dot(facing) + it.extent(facing))
            .fold(f32::MIN, f32::max);
        let mirror = front + situation.notes.settings.map.line_gap / 2.0;
        let opposite = |it: &KnownBody| KnownBody {
            group: None,
            is_detached: false,
            is_guess: true,
            centre: situation
                .notes
                .land
                .nearest_open(it.centre + facing * 2.0 * (mirror - it.centre.dot(facing)), 1.0),
            facing: -facing,
            ..*it
        };
        let picture = TacticalPicture {
            enemies: friends.iter().map(opposite).collect(),
            friends,
            ..situation.notes.picture.clone()
        };
        let situation = &Situation::new(
            situation.side,
            0.0,
            &[],
            StaffNotes { picture: &picture, ..situation.notes },
        );
        self.outlook.update(situation);
        let Some(study) = self.begin(situation, doctrine, Trigger::Opening) else {
            return Vec::new();
        };
        let mut study = Study { open: situation.friends.iter().map(is_open).collect(), ..study };
        let Some(chosen) =
            study.work(situation, doctrine, u32::MAX, |turn| turn.conclude()).map(|it| it.chosen)
        else {
            return Vec::new();
        };
        (self.prepared, self.outlook) =
            (chosen.scheme.as_ref().map(Scheme::once_formed), Outlook::default());
        let post = |body: &KnownBody| {
            let mut post = Post::new(body.centre, body.facing);
            post.frontage = Some(body.frontage());
            Some((body.group.filter(|_| is_open(body))?, post))
        };
        chosen.stations.iter().flatten().filter_map(post).collect()
    }
}
