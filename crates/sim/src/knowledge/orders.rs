//! The orders that a unit holds, and those that it has heard and not yet weighed.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{OrderKind, Rank, UnitId};
use warhive_tactics::{BodyCommand, BodyTask, Errand, Mission, TacticalPicture, Tick};

use super::blackboard::Blackboard;
use crate::{
    core::{Body, Clock, Identity, Rules},
    omniscient::messaging::{
        Bulletin, Course, Destination, FormationSlot, GroupNews, IncomingOrder, Order,
    },
};

/// Until the objective is this near, in metres ahead, a charging unit goes straight on.
/// Otherwise a wide line would funnel into one point.
const TURN_IN: f32 = 8.0;

/// Fewer runaways than this do not draw a charge away from the enemy's base.
const WORTH_A_CHASE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct WeighedOrder {
    /// As [`Order::identity`] gives it.
    pub identity: (UnitId, u32),
    pub is_obeyed: bool,
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Orders {
    /// The order that it is carrying out.
    pub held: Option<Order>,
    /// The last standing order that it heard. If refused, it is weighed again at each thought.
    pub standing: Option<Order>,
    pub standing_is_obeyed: bool,
    /// What is on record of that: whether it was obeyed, or so far only refused.
    pub standing_on_record: Option<bool>,
    /// Other orders, not yet weighed.
    pub offered: Vec<IncomingOrder>,
    /// The last of those that it weighed, and whether it obeyed. A repeat is not obeyed twice.
    pub weighed: Option<WeighedOrder>,
    last_received: Option<OrderKind>,
    /// A bit for each signal that it has heard.
    pub signals: u32,
    /// How many orders it has given.
    pub given: u32,
    /// Where the commander last said that the enemy is, and when it heard.
    objective: Option<(Vec2, Tick)>,
    /// A General who stays out of the fight, and where he follows a charge from.
    pub keeps_back: bool,
    pub command_post: Option<Box<Destination>>,
    /// What the commander last said of each group.
    groups: Option<Arc<[GroupNews]>>,
    /// For an officer, his commander's last picture. The bulletin that brought it is hashed.
    #[serde(skip)]
    pub picture: Option<Arc<TacticalPicture>>,
    /// For the officer of a body, its task.
    pub task: Option<Box<HeldTask>>,
    /// For the officer of a wing, an order that he has yet to pass on.
    pub mission: Option<Box<Mission>>,
    pub errand: Option<Box<Errand>>,
    /// Its place in the General's guard.
    pub guard: Option<u8>,
}

#[derive(Clone, Debug, Serialize)]
pub struct HeldTask {
    pub task: BodyTask,
    pub received: Tick,
    /// When he last thought of it, and what he last called to his men and when.
    pub thought: Tick,
    pub called: Option<(BodyCommand, Tick)>,
}

impl Orders {
    pub fn hear_standing(
        &mut self,
        rules: &Rules,
        unit: &Identity,
        bulletin: &Bulletin,
        range: f32,
        blur: Vec2,
    ) {
        self.objective = bulletin.objective.map(|objective| (objective + blur, bulletin.sent));
        if !bulletin.groups.is_empty() {
            self.groups = Some(bulletin.groups.clone());
        }
        if let Some(picture) = bulletin.picture.as_ref().filter(|_| unit.rank != Rank::Private) {
            self.take_picture(picture);
        }
        if self.standing.is_none_or(|known| known.issued != bulletin.order.issued) {
            self.standing = Some(Order { range, ..bulletin.order_for(rules, unit) });
            self.standing_is_obeyed = false;
            // What the side starts with was never sent.
            self.standing_on_record = (bulletin.order.number == 0).then_some(true);
        }
    }

    /// Takes a standing order from a neighbour, and not from a bulletin.
    pub fn hear_again(&mut self, order: Order) {
        (self.standing, self.standing_is_obeyed, self.standing_on_record) =
            (Some(order), false, None);
    }

    fn take_picture(&mut self, picture: &Arc<TacticalPicture>) {
        if self.picture.as_ref().is_none_or(|it| it.dated < picture.dated) {
            self.picture = Some(picture.clone());
        }
    }

    pub fn take_mission(&mut self, mission: Box<Mission>, is_for_a_wing: bool, clock: Clock) {
        self.take_picture(&mission.picture);
        match is_for_a_wing {
            true => self.mission = Some(mission),
            false => mission.tasks.into_iter().for_each(|(_, task)| self.take_task(task, clock)),
        }
    }

    pub fn take_task(&mut self, task: BodyTask, clock: Clock) {
        if self.task.as_ref().is_none_or(|held| held.task.issued < task.issued) {
            let called = self
                .task
                .as_ref()
                .filter(|held| held.task.frontage == task.frontage)
                .and_then(|held| held.called);
            self.task =
                Some(Box::new(HeldTask { task, received: clock.now, thought: clock.now, called }));
        }
    }

    pub fn news_of(&self, group: u8) -> GroupNews {
        self.groups
            .as_ref()
            .and_then(|all| all.get(usize::from(group)).copied())
            .unwrap_or_default()
    }

    /// Those of them that are for a whole body, and not its officer's own business.
    pub fn of_the_body(&self) -> Self {
        Self {
            held: self.held,
            standing: self.standing,
            groups: self.groups.clone(),
            picture: self.picture.clone(),
            offered: Vec::new(),
            keeps_back: false,
            command_post: None,
            task: None,
            mission: None,
            errand: None,
            guard: None,
            ..*self
        }
    }

    /// Whether he has business of his own, beyond the order in hand.
    pub fn has_own_business(&self) -> bool {
        !self.offered.is_empty()
            || self.standing_on_record.is_none()
            || self.keeps_back
            || self.task.is_some()
            || self.mission.is_some()
            || self.errand.is_some()
            || self.guard.is_some()
    }

    pub fn next_number(&mut self) -> u32 {
        self.given += 1;
        self.given
    }

    pub fn offer(&mut self, offer: impl Into<IncomingOrder>) {
        let offer = offer.into();
        let identity = offer.order.identity();
        let is_waiting = self.offered.iter().any(|other| other.order.identity() == identity);
        if self.weighed != Some(WeighedOrder { identity, is_obeyed: true }) && !is_waiting {
            self.last_received = Some(offer.order.kind);
            // There is seldom a second, and a million spare places add up.
            self.offered.reserve_exact(1);
            self.offered.push(offer);
        }
    }

    /// Whether this is the standing order that it knows, or the last other order to reach it.
    pub fn has_received(&self, kind: OrderKind) -> bool {
        self.standing.is_some_and(|order| order.kind == kind) || self.last_received == Some(kind)
    }

    pub fn has_one_to_weigh(&self) -> bool {
        !self.offered.is_empty() || !self.standing_is_obeyed
    }

    /// Drops the order in hand, and goes back to the standing order.
    pub fn resume(&mut self) {
        self.standing_is_obeyed &= self.held.take().is_some_and(|held| held.is_standing);
    }

    pub fn is_called_to_arms(&self) -> bool {
        self.standing.is_some_and(|order| order.kind != OrderKind::Forage)
    }

    pub fn is_foraging(&self) -> bool {
        !self.is_called_to_arms() && self.held.is_none_or(|order| order.kind == OrderKind::Forage)
    }

    /// Whether it has been ordered out of the battle for good.
    pub fn is_withdrawn(&self) -> bool {
        self.held.is_some_and(|order| order.kind == OrderKind::Retreat)
    }

    /// Whether it is under a plan that its scenario or a person gave it.
    pub fn follows_a_script(&self) -> bool {
        self.held.is_some_and(|order| order.kind == OrderKind::Plan && !order.is_call)
    }

    /// Whether it is under any plan, and so no part of the General's line.
    pub fn is_detached(&self) -> bool {
        self.held.is_some_and(|order| order.kind == OrderKind::Plan)
    }

    pub fn destination(&self) -> Option<&Destination> {
        self.command_post.as_deref().or_else(|| self.held.as_ref()?.destination.as_ref())
    }

    pub fn course(&self) -> Option<Course> {
        self.destination().map(Destination::course)
    }

    /// Its place in the line, or its post.
    pub fn slot(&self) -> Option<&FormationSlot> {
        self.destination()?.slot()
    }

    /// Where its commander has lately said that the enemy is.
    pub fn told_of_enemy(&self, rules: &Rules, clock: Clock, unit: &Identity) -> Option<Vec2> {
        let silence = rules.army(unit.side).messages.silence;
        self.objective
            .filter(|(_, sent)| clock.since(*sent) <= silence)
            .map(|(objective, _)| objective)
    }

    /// Where a charging unit should make for.
    pub fn objective(
        &self,
        rules: &Rules,
        clock: Clock,
        unit: &Identity,
        body: &Body,
        blackboard: &Blackboard,
    ) -> Option<Vec2> {
        // Those who stand come before those who run.
        let enemy = blackboard.enemies.iter().min_by_key(|enemy| enemy.fleeing);
        let straight_on = |objective: Vec2| {
            let Some(facing) = self.slot().map(FormationSlot::front) else { return objective };
            let ahead = (objective - body.position).dot(facing);
            let point = body.position + facing * ahead;
            if ahead > TURN_IN && rules.terrain.land.is_clear(body.position, point, 0.0) {
                point
            } else {
                objective
            }
        };
        let base = blackboard.enemy_base.filter(|_| !blackboard.found_base_empty);
        let is_distraction = base.is_some()
            && enemy.is_some_and(|enemy| enemy.fleeing)
            && blackboard.enemies.len() < WORTH_A_CHASE;
        (enemy.map(|enemy| enemy.position).or(blackboard.threat()).filter(|_| !is_distraction))
            .or_else(|| self.told_of_enemy(rules, clock, unit).map(straight_on))
            .or(base)
    }
}
