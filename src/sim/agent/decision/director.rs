//! The director picks a unit's state and plan. Orders come first, then an interrupt if it has cause
//! for one, then the MDP if anything disturbs the unit, and otherwise the routine of its duty.

use bevy::prelude::*;

use super::{
    mdp::{Policies, Policy, phase_odds},
    obedience::weigh_orders,
    stimulus::stimulus,
};
use crate::{
    scenario::{Mode, Named, ParentState, Phase, State, Stimulus},
    sim::{
        agent::{
            mind::Mind,
            planning::{Plan, Registers},
        },
        core::{
            Body, Clock, Controller, EventKind, Identity, Purpose, Rules, Sides, ThinkSchedule,
            pick,
        },
        knowledge::{Blackboard, Orders},
        messaging::{Outbox, Outputs},
    },
};

#[derive(Clone, Copy)]
pub(super) struct Director<'a> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub body: &'a Body,
    pub blackboard: &'a Blackboard,
    pub orders: &'a Orders,
}

impl Director<'_> {
    fn react(
        &self,
        policy: &Policy,
        mind: &mut Mind,
        stimulus: Stimulus,
        controller: &mut Controller,
        outputs: &mut Outputs,
    ) {
        let rules = self.rules;
        let rng = &mut rules.rng.stream(Purpose::Mdp, self.unit.id, self.clock.now);
        let last = mind.reaction.map(|action| &rules.reactions[usize::from(action)].0);
        let odds = phase_odds(&rules.settings.mdp, last, stimulus);
        let mut phase = pick(rng, Phase::ALL.iter().copied().zip(odds)).unwrap_or(Phase::Alerting);
        if stimulus == Stimulus::Sight && mind.duty.parent() != ParentState::Foraging {
            // An order to fight has already alerted and activated it.
            phase = Phase::Attracting;
        }
        mind.reaction = policy.sample(rng, phase, self.body.stamina, stimulus);
        let Some(chosen) = mind.reaction else { return };

        let (action, plan) = &rules.reactions[usize::from(chosen)];
        let is_charging = mind.duty == State::Charge && action.state == State::Hunt;
        mind.state = if is_charging { State::Charge } else { action.state };
        mind.plan = Some(Plan::new(*plan, self.clock));
        mind.cause = Some(stimulus);
        // A strike is paid for when it is swung.
        if action.strike.is_none() {
            controller.effort += action.cost;
        }
        if phase == Phase::Absconding {
            outputs.record(self.unit, EventKind::Abscond);
        }
    }

    fn follow_routine(&self, mind: &mut Mind) {
        mind.reaction = None;
        if mind.task.is_some() {
            mind.set_duty(mind.duty);
            return;
        }
        let is_under_way = mind.plan.is_some() && mind.cause.is_none();
        let state = match mind.duty {
            State::Flock | State::Charge | State::Hunt if !self.rules.kind(self.unit).fights => {
                State::Flee
            }
            State::Charge if self.orders.keeps_back => State::Flock,
            State::Charge if self.has_lost_the_enemy() => State::Search,
            State::Search | State::Collect | State::Return | State::Report => {
                self.foraging_state(is_under_way.then_some(mind.state))
            }
            duty => duty,
        };
        if !(is_under_way && state == mind.state) && mind.state.leads_to(state) {
            mind.state = state;
            mind.plan = self.rules.behaviour(state).map(|action| Plan::new(action, self.clock));
            mind.cause = None;
        }
    }

    fn has_lost_the_enemy(&self) -> bool {
        let Self { rules, clock, unit, body, blackboard, orders } = *self;
        blackboard.enemies.is_empty()
            && orders.course().is_none_or(|course| course.has_arrived(clock))
            && orders.told_of_enemy(rules, clock, unit).is_none()
            && orders.objective(rules, clock, unit, body, blackboard).is_none()
    }

    fn foraging_state(&self, under_way: Option<State>) -> State {
        let (rules, body, blackboard) = (self.rules, self.body, self.blackboard);
        let economy = &rules.settings.economy;
        let is_home = rules.terrain.base(self.unit.side).contains(body.position);
        if rules.is_injured(self.unit, body.health) {
            let is_in_danger = !is_home && !blackboard.enemies.is_empty();
            return if is_in_danger { State::Flee } else { State::Rest };
        }
        if let Some(state) = under_way {
            return state;
        }
        if self.orders.keeps_back {
            return State::Rest;
        }
        if !rules.kind(self.unit).gathers {
            return State::Search;
        }
        let wants_news =
            blackboard.read_dances.is_none_or(|read| self.clock.since(read) > economy.patience);
        let has_errand = body.load > 0.0 || blackboard.site.is_some() || wants_news;
        match blackboard.working_site() {
            Some(_) if body.load < economy.load => State::Collect,
            _ if has_errand && is_home => State::Report,
            _ if has_errand => State::Return,
            _ => State::Search,
        }
    }
}

pub fn direct(
    rules: Res<Rules>,
    clock: Res<Clock>,
    policies: Res<Policies>,
    mut outbox: Outbox,
    mut units: Sides<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Blackboard,
        &Registers,
        &mut Orders,
        &mut Mind,
        &mut Controller,
    )>,
) {
    let clock = *clock;
    outbox.each_unit(
        &mut units,
        |it| it.0.thinks,
        |(_, unit, body, blackboard, registers, mut orders, mut mind, mut controller), outputs| {
            let offer = weigh_orders(&mut orders, &rules, clock, unit, &mind, outputs);
            if rules.mode(unit.side) == Mode::Random && mind.pad.is_none() {
                // Its state is left to the random control.
                return;
            }
            if let Some(offer) = offer {
                mind.start_order(offer, clock);
                return;
            }
            if mind.pad.is_some() {
                return;
            }
            let route = mind.task.as_ref().map_or(&registers.route, |task| &task.registers.route);
            let is_cornered = mind.state == mind.duty && route.is_stalled(clock);
            let stimulus =
                stimulus(&rules, clock, unit, body, blackboard, &orders, mind.duty, is_cornered);
            let director =
                Director { rules: &rules, clock, unit, body, blackboard, orders: &orders };
            if let Some(interrupt) = director.interrupt(&mind, stimulus) {
                return director.keep_to(&mut mind, interrupt);
            }
            if mind.state.is_interrupt() {
                (mind.state, mind.plan) = (mind.duty, None);
            }
            match stimulus {
                _ if mind.is_busy_despite(stimulus) => {}
                Stimulus::Quiet => director.follow_routine(&mut mind),
                _ => {
                    director.react(policies.of(unit), &mut mind, stimulus, &mut controller, outputs)
                }
            }
        },
    );
}
