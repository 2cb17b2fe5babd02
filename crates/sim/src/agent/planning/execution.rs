//! Runs each unit's plans: the task that an order gave it, and whatever its director has started.
//!
//! A task runs on through a fight, so that it can still give an order or break off. But while the
//! MDP has the unit reacting, it is the reaction that moves the body.

use bevy::{ecs::system::SystemParam, prelude::*};
use warhive_scenario::{OrderKind, State};

use super::{
    actor::{Actor, AddedBehaviour},
    intent::Intent,
    queries::{AddedComponents, Planner, PlannerRow, WithAddedComponents},
};
use crate::{
    agent::plan_state::{Plan, Progress, Task},
    core::{Clock, Columns, EventKind, Rules, Units},
    formation::{FormationRequest, Formations},
    knowledge::SharedBlackboards,
    omniscient::{
        messaging::{Outbox, Outputs},
        world::BaseStocks,
    },
};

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
        (self.is_on_task, *self.intent) = (true, Intent::Idle);
        self.copy_formation();
        let progress = self.advance(&mut task.plan);
        self.note_straying();
        self.is_on_task = false;
        std::mem::swap(self.registers, &mut task.registers);
        if self.mind.plan.is_some() || matches!(self.intent, Intent::Idle) {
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
        (self.member.request, self.member.step) = (FormationRequest::Halt, None);
        self.mind.heading = None;
        let has_ended = self.run_plans();
        self.report_to_formation();
        has_ended
    }

    fn run_plans(&mut self) -> bool {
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
            if self.mind.cause.is_none() {
                self.note_straying();
            }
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

#[derive(SystemParam)]
pub struct CommonKnowledge<'w> {
    rules: Res<'w, Rules>,
    clock: Res<'w, Clock>,
    boards: Res<'w, SharedBlackboards>,
    formations: Res<'w, Formations>,
    stocks: BaseStocks<'w>,
}

impl CommonKnowledge<'_> {
    #[inline]
    pub fn actor<'a>(
        &'a self,
        it: &'a mut PlannerRow,
        added: Option<(&'a AddedBehaviour, AddedComponents<'a, 'a>)>,
        outputs: &'a mut Outputs,
    ) -> Actor<'a> {
        let (
            _,
            unit,
            body,
            superiors,
            blackboard,
            orders,
            mind,
            member,
            registers,
            intent,
            _,
            controller,
            officer,
        ) = it;
        // The dances and the stock can be read only by someone who is there.
        let stock = self.stocks.stock_seen_by(unit, body);
        Actor {
            rules: &self.rules,
            clock: *self.clock,
            unit,
            body,
            superiors,
            dances: stock.map(|_| self.boards[unit.side].sites()),
            stock,
            blackboard,
            orders,
            officer: officer.as_deref_mut(),
            mind,
            formations: &self.formations,
            member,
            registers,
            intent,
            effort: &mut controller.effort,
            outputs,
            added,
            is_on_task: false,
            keeps_ranks: false,
            strays: false,
            hindrance: None,
        }
    }

    #[inline]
    fn run(
        &self,
        mut it: PlannerRow,
        added: Option<(&AddedBehaviour, AddedComponents)>,
        outputs: &mut Outputs,
    ) {
        it.0.thinks_next_tick = self.actor(&mut it, added, outputs).think();
        let (.., orders, mind, _, _, _, posture, _, _) = it;
        *posture = mind.posture(orders);
    }
}

pub fn run_plans(shared: CommonKnowledge, mut outbox: Outbox, mut units: Units<Planner>) {
    outbox.each_unit(&mut units, |it| it.0.thinks, |it, outputs| shared.run(it, None, outputs));
}

/// The same with added words. Fetching their state takes time, which other battles are spared.
pub fn run_plans_with_added_words(
    shared: CommonKnowledge,
    behaviour: Res<AddedBehaviour>,
    mut outbox: Outbox,
    mut units: WithAddedComponents,
) {
    let due = units.iter_mut().filter(|it| it.0.0.thinks).map(|it| (it.0.1.side, it));
    outbox.each_of(due, |(it, state), outputs| {
        shared.run(Planner::plain(it), Some((&behaviour, state)), outputs)
    });
}
