//! A commander who plans: he keeps his picture, thinks again on news, and sees that the officer of
//! each body has its task.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::Serialize;

use super::{
    choice::{Candidate, Circumstances, is_under_attack},
    picture,
};
use crate::{
    scenario::{Doctrine, OrderKind, Rank, Side, UnitId},
    sim::{
        agent::Mind,
        core::{
            Body, Clock, EventKind, Identity, Rules, Sides, ThinkSchedule, Tick, Trigger,
            WeighedOption,
        },
        knowledge::{Blackboard, Officer, Orders, SituationMap},
        messaging::{BodyTask, KnownBody, Message, Outbox, Outputs, Picture, Status},
    },
};

/// The seconds between one picture and the next, and at least between two decisions.
const REDRAWN: f32 = 1.0;
const BETWEEN_DECISIONS: f32 = 2.0;

/// A task that no report has acknowledged within this many intervals is sent again.
const UNACKNOWLEDGED: f32 = 2.5;

/// He gives up only a battle that has cost him this share of his men, and that has seemed lost at
/// this many decisions running.
const GIVES_UP: (f32, u8) = (0.3, 3);

/// What he tells when no manoeuvre applies.
const NO_MANOEUVRE: &str = "HoldGround";

#[derive(Clone, Debug, Serialize)]
struct Charge {
    task: BodyTask,
    /// To whom he last sent it, and when.
    sent: Option<(UnitId, Tick)>,
}

/// What makes him think again when it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
struct News {
    has_seen_the_enemy: bool,
    is_engaged: bool,
    bodies: usize,
    /// Those that C1 or C2 would take out of the fight.
    in_trouble: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Planning {
    manoeuvre: Option<usize>,
    /// By group.
    charges: BTreeMap<u8, Charge>,
    decided: Option<Tick>,
    news: News,
    mustered: [f32; 2],
    last_fight: Tick,
    last_attacked: Tick,
    times_hopeless: u8,
}

/// Only the commander's is ever filled.
#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Staff(Option<Box<Planning>>);

impl Staff {
    pub fn believes_it_lost(&self) -> bool {
        self.0.as_ref().is_some_and(|it| it.times_hopeless >= GIVES_UP.1)
    }
}

impl News {
    fn of(picture: &Picture, rules: &Rules, side: Side) -> Self {
        let retreat = &rules.army(side).retreat;
        let is_in_trouble = |body: &&KnownBody| {
            let foes = picture
                .enemies
                .iter()
                .filter(|it| body.gap(it) <= retreat.conflict_range)
                .map(|it| it.count);
            body.is_engaged
                && (body.count < retreat.outnumbered_share * foes.sum::<f32>()
                    || body.injured > retreat.injured_share)
        };
        Self {
            has_seen_the_enemy: picture.enemies.iter().any(|it| !it.is_guess),
            is_engaged: picture.friends.iter().any(|it| it.is_engaged),
            bodies: picture.friends.len(),
            in_trouble: picture.friends.iter().filter(is_in_trouble).count(),
        }
    }

    fn since(self, last: Self) -> Option<Trigger> {
        let triggers = [
            (self.bodies < last.bodies, Trigger::BodyLost),
            (self.in_trouble > last.in_trouble, Trigger::BodyInTrouble),
            (self.is_engaged && !last.is_engaged, Trigger::Contact),
            (self.has_seen_the_enemy && !last.has_seen_the_enemy, Trigger::Sighting),
        ];
        triggers.into_iter().find_map(|(holds, trigger)| holds.then_some(trigger))
    }
}

/// Whether a group is the General's to move: one with a plan of its own is not.
fn is_his(rules: &Rules, side: Side, group: Option<u8>) -> bool {
    group.is_some_and(|it| {
        rules.army(side).groups.get(usize::from(it)).is_none_or(|it| it.plan.is_none())
    })
}

fn decision(rules: &Rules, candidates: &[Candidate], trigger: Trigger, is_new: bool) -> EventKind {
    let entry =
        |it: &Candidate| it.manoeuvre.and_then(|index| rules.settings.manoeuvres.iter().nth(index));
    let name = |it: &Candidate| entry(it).map_or(NO_MANOEUVRE, |it| it.0.as_str());
    let mut options: Vec<WeighedOption> = Vec::new();
    for candidate in candidates {
        if options.iter().all(|it| *it.name != *name(candidate)) {
            options.push(WeighedOption { name: name(candidate).into(), score: candidate.score });
        }
    }
    let chosen = &candidates[0];
    EventKind::Decision {
        level: 0,
        chosen: name(chosen).into(),
        options: options.into(),
        trigger,
        chance: chosen.chance,
        is_new,
    }
}

impl Planning {
    fn take_in(&mut self, picture: &Picture, clock: Clock) {
        let seen = picture.enemies.iter().filter(|it| !it.is_guess).map(|it| it.count).sum();
        let counts = [picture.friends.iter().map(|it| it.count).sum(), seen];
        self.mustered = [0, 1].map(|it| self.mustered[it].max(counts[it]));
        if picture.friends.iter().any(|it| it.is_engaged) {
            (self.last_fight, self.last_attacked) = (clock.now, clock.now);
        } else if is_under_attack(picture) {
            self.last_attacked = clock.now;
        }
    }

    fn trigger(&self, news: News, doctrine: &Doctrine, clock: Clock) -> Option<Trigger> {
        match self.decided.map(|then| clock.since(then)) {
            None => Some(Trigger::Opening),
            Some(..BETWEEN_DECISIONS) => None,
            Some(elapsed) => {
                news.since(self.news).or((elapsed >= doctrine.rethink).then_some(Trigger::Review))
            }
        }
    }

    fn decide(
        &mut self,
        rules: &Rules,
        clock: Clock,
        unit: &Identity,
        doctrine: &Doctrine,
        picture: &Picture,
        trigger: Trigger,
    ) -> Option<EventKind> {
        let side = unit.side;
        let enemies = picture.enemies.iter().map(|it| it.count).sum::<f32>();
        let circumstances = Circumstances {
            rules,
            side,
            doctrine,
            mustered: [self.mustered[0], self.mustered[1].max(enemies)],
            lull: clock.since(self.last_fight),
            enemy_still: clock.since(self.last_attacked),
            may_begin_afresh: trigger == Trigger::Sighting,
        };
        let task = |body: &KnownBody| Some(self.charges.get(&body.group?)?.task.clone());
        let in_hand = picture
            .friends
            .iter()
            .map(task)
            .collect::<Option<_>>()
            .map(|tasks| (self.manoeuvre, tasks));
        let candidates = circumstances.weigh(picture, &|it| is_his(rules, side, it.group), in_hand);
        let chosen = candidates.first()?;
        let is_new = self.decided.is_none() || chosen.manoeuvre != self.manoeuvre;
        if !chosen.is_in_hand {
            let charge = |(body, task): (&KnownBody, &BodyTask)| {
                Some((
                    body.group?,
                    Charge { task: BodyTask { issued: clock.now, ..task.clone() }, sent: None },
                ))
            };
            (self.manoeuvre, self.charges) = (
                chosen.manoeuvre,
                picture.friends.iter().zip(&chosen.tasks).filter_map(charge).collect(),
            );
        }
        let standing = picture.friends.iter().map(|it| it.count).sum::<f32>();
        let is_hopeless = standing < (1.0 - GIVES_UP.0) * self.mustered[0]
            && picture.enemies.iter().all(|it| !it.is_guess)
            && candidates.iter().all(|it| it.chance < doctrine.leaves_below);
        self.times_hopeless = if is_hopeless { self.times_hopeless.saturating_add(1) } else { 0 };
        self.decided = Some(clock.now);
        Some(decision(rules, &candidates, trigger, is_new))
    }

    /// Sends each task to a captain in its body, and again to any that has not acknowledged it.
    fn send_tasks(
        &mut self,
        rules: &Rules,
        clock: Clock,
        unit: &Identity,
        situation: &SituationMap,
        picture: &Picture,
        outputs: &mut Outputs,
    ) {
        let messages = &rules.army(unit.side).messages;
        let living = situation.subordinates.living(clock, messages.silence);
        let captains: Vec<_> =
            living.filter(|it| it.rank == Rank::Captain && !it.withdrawn).collect();
        for body in picture.friends.iter().filter(|it| is_his(rules, unit.side, it.group)) {
            let Some(charge) = body.group.and_then(|group| self.charges.get_mut(&group)) else {
                continue;
            };
            let own = captains.iter().filter(|it| it.group == body.group);
            let is_fresh =
                |it: &Status| clock.since(it.dated) <= 2.0 * UNACKNOWLEDGED * messages.interval;
            let holder = own
                .clone()
                .filter(|it| is_fresh(it))
                .filter_map(|it| Some((it.task?, it)))
                .max_by_key(|it| it.0.0);
            if let Some(((_, step), _)) = holder.filter(|it| it.0.0 == charge.task.issued) {
                charge.task.elapsed =
                    if step == charge.task.step { charge.task.elapsed + REDRAWN } else { 0.0 };
                charge.task.step = step;
                continue;
            }
            if charge
                .sent
                .is_some_and(|(_, then)| clock.since(then) < UNACKNOWLEDGED * messages.interval)
            {
                continue;
            }
            // Its officer is succeeded by the captain who stands nearest to the middle of its rear.
            let post = body.centre - body.facing * body.half.x;
            let claim =
                |it: &Status| it.position.distance(post) + if is_fresh(it) { 0.0 } else { 1e4 };
            let successor = own.min_by(|a, b| claim(a).total_cmp(&claim(b)));
            if let Some(officer) = holder.map(|it| it.1).or(successor) {
                outputs.send(unit, officer.id, Message::Task(Box::new(charge.task.clone())));
                charge.sent = Some((officer.id, clock.now));
            }
        }
    }
}

pub fn plan_the_battle(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut outbox: Outbox,
    mut officers: Sides<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Blackboard,
        &Mind,
        &Officer,
        &mut Orders,
        &mut Staff,
    )>,
) {
    if Side::BOTH.iter().all(|&side| rules.settings.doctrine(side).is_none()) {
        return;
    }
    let clock = *clock;
    outbox.each_unit(
        &mut officers,
        |it| it.0.looks && it.5.situation.is_some(),
        |(_, unit, _, blackboard, mind, officer, mut orders, mut staff), outputs| {
            let (Some(doctrine), Some(situation)) =
                (rules.settings.doctrine(unit.side), &officer.situation)
            else {
                return;
            };
            let is_due = orders.picture.as_ref().is_none_or(|it| clock.since(it.dated) >= REDRAWN);
            // A new commander cannot tell who is left until everyone has had time to report.
            let is_briefed = clock.since(situation.opened)
                >= rules.army(unit.side).messages.interval
                    * if situation.opened == 0 { 1.2 } else { 3.0 };
            let is_retreating = orders.standing.is_some_and(|it| it.kind == OrderKind::Retreat);
            if !is_due || !is_briefed || is_retreating {
                return;
            }
            let picture = Arc::new(picture::draw(
                &rules,
                clock,
                unit.side,
                unit.id,
                situation,
                blackboard.enemy_base,
            ));
            orders.picture = Some(picture.clone());
            let has_own_plan =
                unit.rank == Rank::General && mind.task.is_some() && orders.is_detached();
            if mind.pad.is_some()
                || has_own_plan
                || !picture.friends.iter().any(|it| is_his(&rules, unit.side, it.group))
            {
                return;
            }
            let planning = staff.0.get_or_insert_with(|| {
                Box::new(Planning { last_fight: clock.now, last_attacked: clock.now, ..default() })
            });
            planning.take_in(&picture, clock);
            let news = News::of(&picture, &rules, unit.side);
            if let Some(trigger) = planning.trigger(news, doctrine, clock) {
                planning.news = news;
                let decision = planning.decide(&rules, clock, unit, doctrine, &picture, trigger);
                decision.into_iter().for_each(|event| outputs.record(unit, event));
            }
            planning.send_tasks(&rules, clock, unit, situation, &picture, outputs);
        },
    );
}
