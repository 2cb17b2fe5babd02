//! Runs each unit's plans: the task that an order gave it, and whatever its director has started.
//!
//! A task runs on through a fight, so that it can still give an order or break off. But while the
//! MDP has the unit reacting, it is the reaction that moves the body.

use bevy::prelude::*;
use serde::Serialize;

use super::{
    actor::Actor,
    intent::Intent,
    plan::{Plan, Progress},
    registers::Registers,
};
use crate::{
    scenario::{OrderKind, State, StepId},
    sim::{
        agent::mind::Mind,
        core::{Body, Clock, EventKind, Identity, Posture, Rules, Sides, ThinkSchedule},
        knowledge::{Blackboard, Officer, Orders, SharedBlackboards, Superiors},
        messaging::{OrderDetails, Outbox},
        world::Yards,
    },
};

/// The action of the order in hand, under way.
#[derive(Clone, Debug, Serialize)]
pub struct Task {
    pub plan: Plan,
    /// Its own, so that a reaction does not overwrite them.
    pub registers: Registers,
    /// Whether this is what follows a plan that has run out.
    is_sequel: bool,
}

impl Task {
    pub fn new(action: StepId, clock: Clock, details: Option<Box<OrderDetails>>) -> Box<Self> {
        let registers = Registers { details, ..default() };
        Box::new(Self { plan: Plan::new(action, clock), registers, is_sequel: false })
    }
}

impl Actor<'_> {
    fn advance(&mut self, plan: &mut Plan) -> Progress {
        let library = &self.rules.scenario.library;
        let progress = plan.advance(library, self.clock, self);
        // A behaviour starts afresh at every thought, and once is enough to say so.
        if progress == Progress::CutOff && !std::mem::replace(&mut self.mind.was_cut_off, true) {
            self.outputs.record(
                self.unit,
                EventKind::PlanCutOff { action: library.label(plan.root).clone() },
            );
        }
        progress
    }

    /// Returns whether the task goes on.
    fn run_task(&mut self, task: &mut Task) -> bool {
        let reacting = *self.intent;
        std::mem::swap(self.registers, &mut task.registers);
        self.is_on_task = true;
        let progress = self.advance(&mut task.plan);
        self.is_on_task = false;
        std::mem::swap(self.registers, &mut task.registers);
        if self.mind.plan.is_some() {
            *self.intent = reacting;
        }
        if progress == Progress::Running {
            return true;
        }
        if progress == Progress::Failed && self.orders.is_detached() {
            let library = &self.rules.scenario.library;
            let (action, step) =
                (library.label(task.plan.root).clone(), library.label(task.plan.failed_at).clone());
            let why = self.hindrance.unwrap_or("it is not possible now");
            self.outputs.record(self.unit, EventKind::PlanFailed { action, step, why });
        }
        // A plan that left the unit in a state with a behaviour of its own needs no sequel.
        if !matches!(self.mind.duty, State::Manoeuvre | State::Withdraw) {
            return false;
        }
        if std::mem::replace(&mut task.is_sequel, true) {
            self.resume();
            return false;
        }
        task.plan = Plan::new(self.rules.order(self.unit.side, OrderKind::Plan).0, self.clock);
        self.run_task(task)
    }

    /// Returns whether the director should take over on the next tick, so that there is no pause
    /// between plans. After one that ended as soon as it began it waits, lest it spin.
    fn think(&mut self) -> bool {
        let state_before = self.mind.state;
        let mut has_ended = false;
        // A routed unit takes its task up again if it rallies.
        if let Some(mut task) = self.mind.task.take_if(|_| state_before != State::Routed) {
            has_ended = !self.run_task(&mut task);
            self.mind.task = (!has_ended).then_some(task);
        }
        if let Some(mut plan) = self.mind.plan {
            if let Some(details) =
                self.registers.details.as_mut().filter(|_| plan.began == self.clock.now)
            {
                details.slot = None;
            }
            let is_running = self.advance(&mut plan) == Progress::Running;
            self.mind.plan = is_running.then_some(plan);
            if is_running {
                return false;
            }
            has_ended = plan.began < self.clock.now || self.mind.state != state_before;
        }
        if !has_ended && self.mind.task.is_none() {
            *self.intent = Intent::Idle;
        }
        has_ended
    }
}

pub fn run_plans(
    rules: Res<Rules>,
    clock: Res<Clock>,
    boards: Res<SharedBlackboards>,
    yards: Yards,
    mut outbox: Outbox,
    mut units: Sides<(
        &mut ThinkSchedule,
        &Identity,
        &Body,
        &Superiors,
        &mut Blackboard,
        &mut Orders,
        &mut Mind,
        &mut Registers,
        &mut Intent,
        &mut Posture,
        Option<&mut Officer>,
    )>,
) {
    outbox.each_unit(
        &mut units,
        |it| it.0.thinks,
        |(
            mut schedule,
            unit,
            body,
            superiors,
            blackboard,
            orders,
            mind,
            registers,
            intent,
            mut posture,
            officer,
        ),
         outputs| {
            // The dances and the stock can be read only by someone who is there.
            let stock = yards.stock_seen_by(unit, body);
            let mut actor = Actor {
                rules: &rules,
                clock: *clock,
                unit,
                body,
                superiors,
                dances: stock.map(|_| boards[unit.side].sites()),
                stock,
                blackboard: blackboard.into_inner(),
                orders: orders.into_inner(),
                officer: officer.map(Mut::into_inner),
                mind: mind.into_inner(),
                registers: registers.into_inner(),
                intent: intent.into_inner(),
                outputs,
                is_on_task: false,
                hindrance: None,
            };
            schedule.thinks_next_tick = actor.think();
            *posture = actor.mind.posture(actor.orders);
        },
    );
}
