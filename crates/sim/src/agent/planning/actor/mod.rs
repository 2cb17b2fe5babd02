//! A unit carrying out a plan. `axioms` says what each axiom does, and `conditions` what each asks.

mod added_words;
mod axioms;
mod conditions;
mod evading;
mod fleeing;
mod foraging;
mod formation_keeping;
mod melee;
mod travel;
mod waggle_dance;
mod work;

use std::sync::Arc;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use rand::Rng;
use warhive_scenario::{AddedWordCall, Axiom, Condition, MOST_ARGUMENTS, State};
use warhive_tactics::{RngPurpose, Tick};

pub use melee::LUNGE;

use super::{intent::Intent, queries::AddedComponents};
use crate::{
    agent::{
        mind::Mind,
        plan_state::{PlanExecutor, Progress, Registers},
    },
    core::{Body, Clock, Identity, Rules, Work},
    formation::{Formations, Member},
    knowledge::{Blackboard, Officer, Orders, Superiors},
    omniscient::messaging::{Outputs, SiteNote},
};

/// A unit, with all that its plan may read or change.
pub struct Actor<'a> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub body: &'a Body,
    pub superiors: &'a Superiors,
    /// The sites on the shared blackboard, if it is at the base.
    pub dances: Option<&'a [SiteNote]>,
    /// The base's stock, if it is at the base.
    pub stock: Option<f32>,
    pub blackboard: &'a mut Blackboard,
    pub orders: &'a mut Orders,
    pub officer: Option<&'a mut Officer>,
    pub mind: &'a mut Mind,
    /// It reads only its own.
    pub formations: &'a Formations,
    pub member: &'a mut Member,
    pub registers: &'a mut Registers,
    pub intent: &'a mut Intent,
    /// Stamina to spend on its next movement.
    pub effort: &'a mut f32,
    pub outputs: &'a mut Outputs,
    /// What other programs have added, if they have added any words.
    pub added: Option<(&'a AddedBehaviour, AddedComponents<'a, 'a>)>,
    /// Whether the plan is an order's, and not a state's or the MDP's.
    pub is_on_task: bool,
    /// Whether its last axiom was one for a whole body, and whether it has walked off by another.
    pub keeps_ranks: bool,
    pub strays: bool,
    /// What stopped its last axiom, if that is known.
    pub hindrance: Option<&'static str>,
}

impl PlanExecutor for Actor<'_> {
    fn holds(&mut self, condition: &Condition) -> bool {
        self.believes(condition)
    }

    fn perform(&mut self, axiom: Axiom, began: Tick) -> Progress {
        (self.hindrance, self.keeps_ranks) = (None, false);
        let route = &mut self.registers.route;
        // Only someone who is trying to get somewhere can be stalled.
        match began < self.clock.now && matches!(axiom, Axiom::GoTo(..) | Axiom::MoveTo(..)) {
            true => route.note_progress(self.body.position, self.clock),
            false => route.restart(self.body.position, self.clock),
        }
        let progress = self.execute(axiom, began).unwrap_or(Progress::Failed);
        if self.is_on_task && matches!(axiom, Axiom::GoTo(..) | Axiom::MoveTo(..)) {
            self.mind.has_arrived = progress == Progress::Done;
        }
        if self.is_on_task && progress == Progress::Running {
            self.mind.heading = self.heading_of(axiom);
        }
        progress
    }

    fn perform_added(&mut self, call: &AddedWordCall, began: Tick) -> Progress {
        (self.hindrance, self.keeps_ranks) = (None, false);
        self.execute_added(call, began).unwrap_or(Progress::Failed)
    }
}

impl Actor<'_> {
    pub fn resume(&mut self) {
        self.orders.resume();
        self.mind.set_duty(State::Search);
    }

    fn intend(&mut self, intent: Intent) -> Option<Progress> {
        *self.intent = intent;
        Some(Progress::Running)
    }

    fn stand(&mut self, work: Option<Work>, towards: Option<Vec2>) -> Option<Progress> {
        self.intend(Intent::Stand { work, towards })
    }

    fn rng(&self) -> impl Rng + use<> {
        self.rules.rng.stream(RngPurpose::Plan, self.unit.id, self.clock.now)
    }
}

/// How an added axiom stands after one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxiomResult {
    /// It is to be called again at the unit's next thought.
    Running,
    /// The plan goes on to its next step.
    Done,
    /// The plan fails, unless this step is within a `Try`.
    Failed,
}

/// How one expert would have a unit move.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Proposal {
    /// In metres a second.
    pub velocity: Vec2,
    /// Its weight in the blend. That of the built-in expert who has the lead is 1.
    pub confidence: f32,
}

/// What each added word does, in the order of the scenario's `AddedWords`, and the added experts.
#[derive(Resource, Clone, Default)]
pub struct AddedBehaviour {
    pub axioms: Vec<Arc<dyn Fn(&mut Agent) -> AxiomResult + Send + Sync>>,
    pub conditions: Vec<Arc<dyn Fn(&Agent) -> bool + Send + Sync>>,
    pub experts: Vec<Arc<dyn Fn(&Agent) -> Option<Proposal> + Send + Sync>>,
}

#[derive(Clone, Copy)]
pub enum ArgumentValue {
    Number(f32),
    Place(Vec2),
}

/// The unit that is running an added axiom, testing an added condition or consulting an added expert. It
/// offers only what that unit knows.
pub struct Agent<'a, 'unit> {
    actor: &'a mut Actor<'unit>,
    arguments: ArrayVec<ArgumentValue, MOST_ARGUMENTS>,
    began: Tick,
}
