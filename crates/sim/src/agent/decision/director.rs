//! The director picks a unit's state and plan. An order comes first. Otherwise the unit takes the
//! strongest arc of the state network, which is in `assets/states.ron`, and one of those arcs hands
//! the choice to the MDP.

use bevy::prelude::*;
use warhive_scenario::{
    ArcTarget, Mode, Named, OrderKind, ParentState, Phase, State, StepId, Stimulus,
};
use warhive_tactics::{EnemyGuard, MdpState, RngPurpose, phase_odds, pick};

use super::{mdp::Policies, obedience::weigh_orders, stimulus::stimulus};
use crate::{
    agent::{
        plan_state::Plan,
        planning::{Actor, AddedBehaviour, CommonKnowledge, Planner, WithAddedComponents},
    },
    core::{Columns, EventKind, Units},
    omniscient::messaging::{Order, Outbox},
};

impl Actor<'_> {
    fn direct(&mut self, policies: &Policies) {
        let Self { rules, clock, unit, body, .. } = *self;
        self.resume_suspended_plan();
        let held = self.orders.held;
        let offer = weigh_orders(self.orders, rules, clock, unit, self.mind, self.outputs);
        match offer {
            // Its state is left to the random control.
            _ if rules.mode(unit.side) == Mode::Random && self.mind.pad.is_none() => {}
            Some(offer) => {
                self.suspend_plan(held, &offer.order);
                let slot = offer.details.as_ref().and_then(|details| details.slot.as_ref());
                self.member.take_order(rules, unit, &offer.order, slot);
                self.mind.start_order(offer, clock);
            }
            None if self.mind.pad.is_some() => {}
            None => {
                let mind = &self.mind;
                let registers = mind.task.as_ref().map_or(&*self.registers, |task| &task.registers);
                let is_cornered = mind.is_leaving()
                    && mind.state == mind.duty
                    && registers.route.is_stalled(clock);
                let stimulus = stimulus(
                    rules,
                    clock,
                    unit,
                    body,
                    self.blackboard,
                    self.orders,
                    mind.duty,
                    self.member.place.as_ref(),
                    is_cornered,
                );
                let target = self.strongest_arc(stimulus);
                self.take_arc(target, stimulus, policies);
            }
        }
        self.announce_added_state();
    }

    /// A captain's usual orders, and an errand, only interrupt a plan. Any other puts an end to it.
    fn suspend_plan(&mut self, held: Option<Order>, new: &Order) {
        let mind = &mut *self.mind;
        let is_errand = new.is_call && self.orders.errand.is_some();
        if new.is_standing || (new.kind == OrderKind::Plan && !is_errand) {
            mind.shelved = None;
        } else if let Some(held) = held.filter(|held| held.kind == OrderKind::Plan) {
            mind.shelved = mind.task.take().map(|task| Box::new((held, mind.duty, task)));
        }
    }

    fn resume_suspended_plan(&mut self) {
        if let Some(shelved) = self.mind.shelved.take_if(|_| self.orders.held.is_none()) {
            let (order, duty, task) = *shelved;
            self.member.take_order(self.rules, self.unit, &order, task.registers.slot());
            self.mind.set_duty(duty);
            (self.orders.held, self.mind.task) = (Some(order), Some(task));
        }
    }

    fn strongest_arc(&mut self, stimulus: Stimulus) -> ArcTarget {
        let (network, mind) = (&self.rules.scenario.library.network, &self.mind);
        let (mut best, mut target) = (0.0, ArcTarget::Same);
        for arc in
            network.arcs_from(mind.state, mind.added_state, mind.duty, self.absent_senses(stimulus))
        {
            // They are in order of score, so none of the rest can be stronger.
            if arc.score <= best {
                break;
            }
            let strength = arc.score * self.perceives(&arc.when, stimulus);
            if strength > best {
                (best, target) = (strength, arc.to);
            }
        }
        target
    }

    fn take_arc(&mut self, target: ArcTarget, stimulus: Stimulus, policies: &Policies) {
        let (rules, duty) = (self.rules, self.mind.duty);
        match target {
            ArcTarget::Mdp if self.mind.is_busy_despite(stimulus) => {}
            ArcTarget::Mdp if stimulus > Stimulus::Quiet => self.react(stimulus, policies),
            // The plan that its order gave it will move it.
            ArcTarget::Duty | ArcTarget::Mdp if self.mind.task.is_some() => {
                self.mind.reaction = None;
                self.mind.set_duty(duty);
            }
            ArcTarget::Duty | ArcTarget::Mdp => self.enter(duty, None, rules.behaviour(duty)),
            ArcTarget::State(state) => self.enter(state, None, rules.behaviour(state)),
            ArcTarget::Added(index) => {
                let added = &rules.scenario.library.network.states[usize::from(index)];
                self.enter(added.like, Some(index), Some(added.plan));
            }
            ArcTarget::Same if self.mind.plan.is_some() => {}
            ArcTarget::Same => {
                let same = self
                    .mind
                    .added_state
                    .map_or(ArcTarget::State(self.mind.state), ArcTarget::Added);
                self.take_arc(same, stimulus, policies);
            }
        }
    }

    /// A unit that is already running that state's plan goes on with it.
    fn enter(&mut self, state: State, added: Option<u8>, action: Option<StepId>) {
        let mind = &mut *self.mind;
        mind.reaction = None;
        if (mind.state, mind.added_state, mind.cause) != (state, added, None) || mind.plan.is_none()
        {
            (mind.state, mind.added_state, mind.cause) = (state, added, None);
            mind.plan = action.map(|action| Plan::new(action, self.clock));
        }
    }

    /// As it looked at the last look, and as the unit's own last blow found it.
    fn enemy_guard(&self) -> EnemyGuard {
        let Self { rules, clock, unit, body, .. } = *self;
        let Some(enemy) = self.blackboard.nearest_in_sight() else { return EnemyGuard::Up };
        let recovery = clock.ticks(rules.kind(unit).parry_recovery);
        let is_in_time =
            body.last_strike.is_some_and(|then| body.strike_ready.max(clock.now) < then + recovery);
        match body.parried_by {
            _ if enemy.is_turned || enemy.fleeing => EnemyGuard::Away,
            Some(id) if id == enemy.id && is_in_time => EnemyGuard::Recovering,
            _ => EnemyGuard::Up,
        }
    }

    fn react(&mut self, stimulus: Stimulus, policies: &Policies) {
        let Self { rules, clock, unit, body, .. } = *self;
        let rng = &mut rules.rng.stream(RngPurpose::Mdp, unit.id, clock.now);
        let (guard, mind) = (self.enemy_guard(), &mut *self.mind);
        let last = mind.reaction.map(|action| &rules.reactions[usize::from(action)].0);
        let odds = phase_odds(&rules.settings.mdp, last, stimulus);
        let mut phase = pick(rng, Phase::ALL.iter().copied().zip(odds)).unwrap_or(Phase::Alerting);
        if stimulus == Stimulus::Sight && mind.duty.parent() != ParentState::Foraging {
            // An order to fight has already alerted and activated it.
            phase = Phase::Attracting;
        }
        let state = MdpState::of(rules.kind(unit), phase, body.stamina, stimulus, guard);
        (mind.reaction, mind.enemy_guard) =
            (policies.of(unit).sample(rng, state, body.stamina), guard);
        let Some(chosen) = mind.reaction else { return };

        let (action, plan) = &rules.reactions[usize::from(chosen)];
        let is_charging = mind.duty == State::Charge && action.state == State::Hunt;
        (mind.state, mind.added_state) =
            (if is_charging { State::Charge } else { action.state }, None);
        (mind.plan, mind.cause) = (Some(Plan::new(*plan, clock)), Some(stimulus));
        // A strike is paid for when it is swung.
        if action.strike.is_none() {
            *self.effort += action.cost;
        }
        if last.is_none_or(|last| last.phase != phase) {
            self.outputs.record(unit, EventKind::Phase { phase });
        }
        if phase == Phase::Absconding {
            self.outputs.record(unit, EventKind::Abscond);
        }
    }

    fn announce_added_state(&mut self) {
        let now = self.mind.added_state;
        let before = std::mem::replace(&mut self.mind.announced_state, now);
        if before != now {
            let name = |index: u8| {
                self.rules.scenario.library.network.states[usize::from(index)].name.clone()
            };
            let left = before.map(|it| EventKind::StateLeft { state: name(it) });
            let entered = now.map(|it| EventKind::StateEntered { state: name(it) });
            left.into_iter().chain(entered).for_each(|event| self.outputs.record(self.unit, event));
        }
    }
}

pub fn direct(
    shared: CommonKnowledge,
    policies: Res<Policies>,
    mut outbox: Outbox,
    mut units: Units<Planner>,
) {
    outbox.each_unit(
        &mut units,
        |it| it.0.thinks,
        |mut it, outputs| shared.actor(&mut it, None, outputs).direct(&policies),
    );
}

/// The same, where an arc may carry a condition that another program has added.
pub fn direct_with_added_words(
    shared: CommonKnowledge,
    policies: Res<Policies>,
    behaviour: Res<AddedBehaviour>,
    mut outbox: Outbox,
    mut units: WithAddedComponents,
) {
    let due = units.iter_mut().filter(|it| it.0.0.thinks).map(|it| (it.0.1.side, it));
    outbox.each_of(due, |(it, state), outputs| {
        shared.actor(&mut Planner::plain(it), Some((&behaviour, state)), outputs).direct(&policies)
    });
}
