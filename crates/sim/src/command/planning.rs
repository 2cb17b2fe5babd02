//! The plan in hand of an officer who has bodies to order. His staff put each picture before the
//! General who decides for him, and take down the answer.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Side, is_same_name};
use warhive_tactics::{
    A_MATCH, AnyGeneral, BodyTask, Choice, Decision, Directive, General, KnownBody, Mission, Order,
    Person, Planner, Situation, StaffNotes, TacticalPicture, Task, Tick, Trigger, Weighing,
};

use super::{
    order_delivery::{OrderSender, SentOrders},
    own_groups::{is_ordered_through_staff, may_move_group},
};
use crate::core::{Clock, EventKind, Rules, WeighedOption};

/// One decision, kept whole so that it can be shown.
#[derive(Debug)]
pub struct DecisionRecord {
    pub tick: Tick,
    pub weighing: Weighing,
    pub reason: String,
    pub options: Arc<[WeighedOption]>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Planning {
    /// The wing that is his, unless the whole army is.
    pub wing: Option<usize>,
    pub manoeuvre: Option<usize>,
    /// Whether that is just as it is written, so that a call on the horn can stand for it.
    pub is_as_written: bool,
    /// By group.
    pub tasks: BTreeMap<u8, BodyTask>,
    pub sent: SentOrders,
    /// His last decision, and the one at which he took up the plan in hand. Nothing that he does reads them.
    #[serde(skip)]
    pub latest: Option<Arc<DecisionRecord>>,
    #[serde(skip)]
    pub adopted: Option<Arc<DecisionRecord>>,
    /// The manoeuvre of his superior's last order, and when that came.
    pub told: Option<(Option<usize>, Tick)>,
    /// The date of the last picture that he took in.
    pub pictured: Tick,
    /// Whether what is left of his army is still a match for what he knows of the enemy's.
    pub is_a_match: bool,
    pub is_thinking: bool,
    pub means_to_leave: bool,
    /// Why each of his last orders that could not be given was not.
    pub refusals: Vec<String>,
    /// What goes on in a General's head shows in his orders, which are hashed.
    #[serde(skip)]
    planner: Planner,
    /// The last order for each group, as it was given.
    #[serde(skip)]
    given: BTreeMap<u8, Task>,
}

/// Whether he has an enemy to plan against, and a body to move with an officer to take the order.
pub fn can_plan(rules: &Rules, side: Side, picture: &TacticalPicture) -> bool {
    let mut groups = picture.friends.iter().filter_map(|it| it.group);
    let is_ready = |it: u8| {
        may_move_group(rules, side, Some(it)) && picture.holders[usize::from(it)].is_some()
    };
    !picture.enemies.is_empty() && groups.any(is_ready)
}

/// The best of each name.
fn options(rules: &Rules, weighing: &Weighing) -> Arc<[WeighedOption]> {
    let mut options: Vec<WeighedOption> = Vec::new();
    for candidate in &weighing.candidates {
        let name = match candidate.choice {
            Choice::Manoeuvre(index) => {
                rules.settings.manoeuvres.keys().nth(index).map_or("", String::as_str)
            }
            Choice::HoldGround => "HoldGround",
            Choice::LeaveTheField => "LeaveTheField",
        };
        if options.iter().all(|it| *it.name != *name) {
            options.push(WeighedOption { name: name.into(), score: candidate.score });
        }
    }
    options.into()
}

impl Planning {
    pub fn new(wing: Option<usize>, planner: Planner) -> Self {
        Self { wing, planner, ..default() }
    }

    /// Makes a superior's order the plan in hand, wherever it is newer than his own.
    pub fn adopt(&mut self, mission: Mission, clock: Clock) {
        for (group, task) in mission.tasks {
            if self.tasks.get(&group).is_none_or(|it| it.issued < task.issued) {
                (self.manoeuvre, self.is_as_written) = (mission.manoeuvre, mission.is_as_written);
                self.planner.note_order(clock.since(0));
                self.tasks.insert(group, task);
            }
        }
    }

    fn update_picture(&mut self, picture: &TacticalPicture, clock: Clock) {
        let seconds = clock.since(self.pictured) - clock.since(picture.dated);
        for (&group, task) in &mut self.tasks {
            let held = picture.holders[usize::from(group)].and_then(|it| it.task);
            if let Some((_, step)) = held.filter(|it| it.0 == task.issued) {
                task.elapsed = if step == task.step { task.elapsed + seconds } else { 0.0 };
                task.step = step;
            }
        }
        let worth = |bodies: &[KnownBody]| bodies.iter().map(KnownBody::worth).sum::<f32>();
        self.is_a_match = worth(&picture.friends) > A_MATCH * worth(&picture.enemies);
        self.pictured = picture.dated;
    }

    /// The tasks that one order comes to, and the manoeuvre that they are. It is none if they are in hand.
    fn take_down(
        &mut self,
        situation: &Situation,
        rules: &Rules,
        order: Order,
    ) -> Result<(Vec<(u8, BodyTask)>, Option<usize>), EventKind> {
        let refusal = |order: String, why: &str| EventKind::OrderImpossible {
            why: format!("{order} was not given: {why}").into(),
        };
        match order {
            Order::Body(group, task) => {
                let checked = situation
                    .checked(group, &task)
                    .map_err(|why| refusal(format!("the order for body {group}"), why))?;
                let is_new = self.given.insert(group, task.clone()) != Some(task);
                Ok((Vec::from_iter(is_new.then_some((group, checked))), None))
            }
            Order::Manoeuvre(name) => {
                let index = rules.settings.manoeuvres.keys().position(|it| is_same_name(it, &name));
                let index = index.ok_or_else(|| {
                    refusal(format!("the order `{name}`"), "there is no such manoeuvre")
                })?;
                if self.manoeuvre == Some(index) {
                    return Ok(default());
                }
                let name = rules.settings.manoeuvres.keys().nth(index).map_or("", String::as_str);
                let tasks = situation
                    .tasks_for(index)
                    .ok_or_else(|| EventKind::ManoeuvreDeclined { manoeuvre: name.into() })?;
                self.given.clear();
                let free = situation.friends.iter().zip(tasks).filter(|it| !it.0.is_detached);
                Ok((
                    free.filter_map(|(body, task)| Some((body.group?, task))).collect(),
                    Some(index),
                ))
            }
            Order::Resign(why) => Err(EventKind::Forfeit { why: why.into() }),
            _ => {
                self.means_to_leave = true;
                Ok(default())
            }
        }
    }

    /// Keeps a decision for showing, and returns the event that tells of it.
    fn record(
        &mut self,
        sender: OrderSender,
        weighing: Weighing,
        reason: String,
        is_new: bool,
    ) -> Option<EventKind> {
        let (options, chosen) = (options(sender.rules, &weighing), weighing.candidates.first()?);
        if is_new {
            (self.manoeuvre, self.is_as_written) =
                (chosen.choice.manoeuvre(), chosen.is_as_written);
        }
        let seen = weighing.picture.enemies.iter().filter(|it| !it.is_guess);
        let event = (!weighing.is_advice).then(|| EventKind::Decision {
            level: self.wing.map_or(0, |it| sender.chain().level(it)),
            chosen: options[0].name.clone(),
            options: options.clone(),
            trigger: weighing.trigger,
            chance: chosen.chance,
            is_new,
            reason: reason.as_str().into(),
            enemies: seen.map(|it| it.count).sum::<f32>().round() as u32,
        });
        // A person's choice is weighed alone, and he still needs the advice on the rest.
        let is_alone = weighing.trigger == Trigger::Person && self.latest.is_some();
        let record = Arc::new(DecisionRecord { tick: sender.clock.now, weighing, reason, options });
        if is_new || (self.adopted.is_none() && event.is_some()) {
            self.adopted = Some(record.clone());
        }
        if !is_alone {
            self.latest = Some(record);
        }
        event
    }

    /// Puts a picture before whoever decides: a person, another program's General, or the planner.
    pub fn think(
        &mut self,
        sender: OrderSender,
        picture: &TacticalPicture,
        own: Option<&mut AnyGeneral>,
    ) -> Vec<EventKind> {
        let OrderSender { rules, clock, unit, officer, .. } = sender;
        self.update_picture(picture, clock);
        let (tasks, refusals) = (self.tasks.clone(), std::mem::take(&mut self.refusals));
        let notes = StaffNotes {
            manoeuvre: self.manoeuvre,
            is_subordinate: self.wing.is_some(),
            seconds_to_tell: &|body, manoeuvre| sender.seconds_to_deliver(picture, body, manoeuvre),
            ..rules.staff_notes(unit.side, picture, &tasks)
        };
        let situation = Situation::new(unit.side, clock.since(0), &refusals, notes);
        let Decision { orders, reason, weighing, is_thinking, .. } = match own {
            _ if officer.is_played => {
                let is_for_staff = |it: &Directive| match *it {
                    Directive::Place(group, _) => {
                        group.is_some_and(|it| is_ordered_through_staff(rules, unit, officer, it))
                    }
                    Directive::Task(..) | Directive::Manoeuvre(_) => true,
                };
                let directives: Vec<_> =
                    officer.directives.iter().copied().filter(is_for_staff).collect();
                Person { staff: &mut self.planner, directives: &directives }.command(&situation)
            }
            Some(general) => general
                .ask(|it| it.command(&situation))
                .unwrap_or_else(|why| Decision::new([Order::Resign(why)], "")),
            None => self.planner.command(&situation),
        };
        self.is_thinking = is_thinking;
        let (mut events, is_new, mut has_changed) = (Vec::new(), !orders.is_empty(), false);
        // Only a General who weighs nothing gives the same order twice without meaning it.
        if (weighing.is_some() || officer.is_played) && is_new {
            self.given.clear();
        }
        for order in orders {
            match self.take_down(&situation, rules, order) {
                Ok((tasks, _)) if tasks.is_empty() => {}
                Ok((tasks, manoeuvre)) => {
                    (self.manoeuvre, self.is_as_written, self.adopted, has_changed) =
                        (manoeuvre, true, None, true);
                    for (group, task) in tasks {
                        if self
                            .tasks
                            .get(&group)
                            .is_none_or(|it| weighing.is_none() || !it.comes_to_the_same(&task))
                        {
                            self.tasks.insert(group, BodyTask { issued: clock.now, ..task });
                        }
                    }
                }
                Err(event) => events.push(event),
            }
        }
        for event in &events {
            match event {
                EventKind::OrderImpossible { why } => self.refusals.push(why.to_string()),
                EventKind::ManoeuvreDeclined { manoeuvre } => self.refusals.push(format!(
                    "the order `{manoeuvre}` was not given: his troops and the ground do not now allow it"
                )),
                _ => self.means_to_leave = true,
            }
        }
        // What is refused again at every turn is on record once.
        if self.refusals == refusals && !officer.is_played {
            events.retain(|it| matches!(it, EventKind::Forfeit { .. }));
        }
        events.extend(match weighing {
            Some(weighing) => {
                let is_new = is_new && !weighing.is_advice;
                self.record(sender, weighing, reason, is_new)
            }
            None => (has_changed && !officer.is_played)
                .then(|| EventKind::NewOrders { reason: reason.into() }),
        });
        events
    }
}
