//! Runs the axioms, conditions and experts that other programs add, and gives them their view of a unit.

use bevy::{ecs::component::Mutable, prelude::*};
use warhive_scenario::{AddedWordCall, Argument, Pace};
use warhive_tactics::{RngPurpose, Tick};

use super::{Actor, Agent, ArgumentValue, AxiomResult, Proposal};
use crate::{
    agent::{plan_state::Progress, planning::intent::Intent},
    core::{Body, Identity, Terrain},
};

/// More confidence than this counts for no more.
const SUREST: f32 = 1_000.0;

impl<'unit> Actor<'unit> {
    /// `None` if the unit does not know where one of the call's places is.
    fn as_agent(&mut self, call: &AddedWordCall, began: Tick) -> Option<Agent<'_, 'unit>> {
        let arguments = call.arguments.iter().map(|argument| match *argument {
            Argument::Number(number) => Some(ArgumentValue::Number(number)),
            Argument::Place(place) => self.locate(place).map(ArgumentValue::Place),
        });
        Some(Agent { arguments: arguments.collect::<Option<_>>()?, actor: self, began })
    }

    pub(super) fn believes_added(&mut self, call: &AddedWordCall) -> Option<bool> {
        let holds = &self.added.as_ref()?.0.conditions[call.word];
        Some(holds(&self.as_agent(call, self.clock.now)?))
    }

    /// A proposal that is not finite, or has no confidence, is left out.
    pub fn consult_added_experts(&mut self) -> Option<Proposal> {
        let (experts, began) = (&self.added.as_ref()?.0.experts, self.clock.now);
        let fastest = self.rules.kind(self.unit).run_speed;
        let agent = Agent { arguments: default(), actor: self, began };
        let (mut sum, mut confidence) = (Vec2::ZERO, 0.0);
        for proposal in experts.iter().filter_map(|expert| expert(&agent)) {
            if proposal.velocity.length().is_finite() && proposal.confidence > 0.0 {
                let weight = proposal.confidence.min(SUREST);
                sum += proposal.velocity.clamp_length_max(fastest) * weight;
                confidence += weight;
            }
        }
        (confidence > 0.0).then(|| Proposal { velocity: sum / confidence, confidence })
    }

    pub(super) fn execute_added(&mut self, call: &AddedWordCall, began: Tick) -> Option<Progress> {
        self.hindrance = Some("that axiom was not added to this battle");
        let axiom = &self.added.as_ref()?.0.axioms[call.word];
        self.hindrance = None;
        let standing = Intent::Stand { work: None, towards: None };
        let before = std::mem::replace(self.intent, standing);
        let result = self.as_agent(call, began).map(|mut agent| axiom(&mut agent));
        if began == self.clock.now || !matches!(self.intent, Intent::Walk { .. }) {
            self.registers.route.restart(self.body.position, self.clock);
        }
        if result != Some(AxiomResult::Running) {
            *self.intent = before;
        }
        match result? {
            AxiomResult::Running => Some(Progress::Running),
            AxiomResult::Done => Some(Progress::Done),
            AxiomResult::Failed => None,
        }
    }
}

impl Agent<'_, '_> {
    /// Who it is.
    pub fn identity(&self) -> &Identity {
        self.actor.unit
    }

    /// Its own body.
    pub fn body(&self) -> &Body {
        self.actor.body
    }

    /// The ground, which is common knowledge.
    pub fn terrain(&self) -> &Terrain {
        &self.actor.rules.terrain
    }

    /// Its own part of the state that was registered with
    /// [`unit_state`](crate::BattleBuilder::unit_state). Any other type gives `None`.
    pub fn state<C: Component>(&self) -> Option<&C> {
        self.actor.added.as_ref()?.1.get()
    }

    /// The same, to change.
    pub fn state_mut<C: Component<Mutability = Mutable>>(&mut self) -> Option<&mut C> {
        self.actor.added.as_mut()?.1.get_mut().map(Mut::into_inner)
    }

    /// The argument at this index, counted from 0.
    ///
    /// # Panics
    ///
    /// If the word's usage has no number at that index.
    pub fn number(&self, index: usize) -> f32 {
        match self.arguments.get(index) {
            Some(&ArgumentValue::Number(number)) => number,
            _ => panic!("this word's usage has no number at index {index}"),
        }
    }

    /// Where the unit believes the argument at this index to be. If it has no idea, the axiom
    /// fails, or the condition is false, without being called.
    ///
    /// # Panics
    ///
    /// If the word's usage has no `place` at that index.
    pub fn place(&self, index: usize) -> Vec2 {
        match self.arguments.get(index) {
            Some(&ArgumentValue::Place(place)) => place,
            _ => panic!("this word's usage has no `place` at index {index}"),
        }
    }

    /// Simulated seconds since this axiom began. It is 0 at the first call, and in a condition.
    pub fn elapsed_secs(&self) -> f32 {
        self.actor.clock.since(self.began)
    }

    /// Whether it stands in its own base's yard.
    pub fn is_at_home(&self) -> bool {
        self.actor.stock.is_some()
    }

    /// Where the enemies are that it saw at its last look, nearest first. It keeps six in mind.
    pub fn enemies_in_sight(&self) -> impl Iterator<Item = Vec2> {
        self.actor.blackboard.in_sight().map(|enemy| enemy.position)
    }

    /// Where the friends are that it saw close by at its last look, nearest first. It keeps six in mind.
    pub fn friends_nearby(&self) -> impl Iterator<Item = Vec2> {
        self.actor.blackboard.neighbours.iter().map(|friend| friend.position)
    }

    /// The same numbers as [`BattleInfo::random`](crate::BattleInfo::random), for this unit.
    pub fn random(&self, draw: u32) -> f32 {
        let Actor { rules, unit, clock, .. } = &self.actor;
        rules.rng.share(RngPurpose::Added, [unit.id.0, clock.now, draw])
    }

    /// Walks towards a point, round whatever is in the way. It is `Done` on arrival, and `Failed` if
    /// there is no way there. An axiom that calls neither this nor `run_to` stands still.
    pub fn walk_to(&mut self, point: Vec2) -> AxiomResult {
        self.go_to(point, Pace::Walk)
    }

    /// The same, at a run.
    pub fn run_to(&mut self, point: Vec2) -> AxiomResult {
        self.go_to(point, Pace::Run)
    }

    fn go_to(&mut self, point: Vec2, pace: Pace) -> AxiomResult {
        if !point.is_finite() {
            return AxiomResult::Failed;
        }
        let actor = &mut *self.actor;
        let goal = actor.open_ground(point.clamp(Vec2::ZERO, actor.rules.terrain.size()));
        actor.registers.route.note_progress(actor.body.position, actor.clock);
        if actor.has_reached(goal, 1) {
            return AxiomResult::Done;
        }
        let walking = actor.next_point(goal, false).and_then(|to| actor.walk(to, pace, to == goal));
        walking.map_or(AxiomResult::Failed, |_| AxiomResult::Running)
    }
}
