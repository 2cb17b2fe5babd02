//! The action library: compound actions, expanded at load into one flat list of steps.
//!
//! The steps lie in depth-first, left-to-right order, so a running plan is only an index into
//! the list, and a unit needs no stack.

mod added_words;
mod definition;
mod expand;
mod network;
mod percepts;
mod place;
mod scope;
mod shadowing;
mod step_id;
mod vocabulary;

use std::{collections::BTreeMap, sync::Arc};

pub use added_words::{AddedWordCall, AddedWords, Argument, MOST_ARGUMENTS};
pub use expand::action_words;
pub use network::ArcTarget;
use network::Network;
pub use percepts::{Percept, Sense, SenseSet};
pub use place::{Place, Register};
pub use scope::Scope;
pub use shadowing::ShadowedWords;
pub use step_id::StepId;
pub use vocabulary::{Axiom, Condition, News, Pace, condition_words};

use crate::{
    format::Node,
    settings::{OrderKind, PerSide, Side},
};

/// How deeply `For` and counted `Repeat`s may lie within one another.
pub const COUNTERS: usize = 4;

#[derive(Clone, Debug)]
pub struct Step {
    /// The step that this one is part of. A whole plan has none.
    pub parent: Option<StepId>,
    /// The first step after this one and all its parts.
    pub end: StepId,
    pub action: Action,
}

/// All but an axiom are followed by their parts.
#[derive(Clone, Debug)]
pub enum Action {
    Axiom(Axiom),
    /// An axiom that another program has added.
    Added(Box<AddedWordCall>),
    /// Each part in turn.
    Compound {
        possible: Option<Condition>,
        complete: Option<Condition>,
    },
    /// The first part, or else the second if there is one.
    If(Condition),
    /// Its one part for ever, or so many times by one of the plan's counters.
    Repeat(Option<(u32, u8)>),
    /// Its one part for at most so many seconds, by one of the plan's counters.
    For(f32, u8),
    /// Its one part, whose failure does not fail the plan.
    Try,
    /// The first of its parts that does not fail.
    Either,
    /// Its first part. When that fails, its second, and then the first again.
    Repair,
}

/// What an officer can send.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    Command(OrderKind),
    Action(StepId),
    Signal(u8),
}

#[derive(Clone, Debug)]
pub struct MenuItem {
    pub label: Arc<str>,
    pub instruction: Instruction,
}

#[derive(Debug, Default)]
pub struct Library {
    pub shadowed: ShadowedWords,
    steps: Vec<Step>,
    /// Whole plans, by the side that may run them and their meaning.
    roots: BTreeMap<(Option<Side>, String), StepId>,
    labels: BTreeMap<StepId, Arc<str>>,
    /// What a person playing an officer can send.
    pub menus: PerSide<Vec<MenuItem>>,
    pub network: Network,
    /// Whether a man with nothing to decide can do without a mind of his own. He cannot if an arc, or
    /// a condition that a program has added, may single him out.
    pub allows_dormancy: bool,
    /// The registers that hold the place and the target of a movement.
    pub movement_registers: Vec<Register>,
    /// Each movement's plan, if any General plans.
    pub movements: Vec<StepId>,
}

impl Library {
    pub fn step(&self, id: StepId) -> &Step {
        &self.steps[id.0 as usize]
    }

    /// Every axiom in any plan.
    pub(super) fn axioms(&self) -> impl Iterator<Item = &Axiom> {
        self.steps.iter().filter_map(|step| match &step.action {
            Action::Axiom(axiom) => Some(axiom),
            _ => None,
        })
    }

    /// Whether any plan asks if this has been received.
    pub(super) fn listens_for(&self, news: News) -> bool {
        fn asks(condition: &Condition, news: News) -> bool {
            match condition {
                Condition::Not(inner) => asks(inner, news),
                Condition::All(parts) | Condition::Any(parts) => {
                    parts.iter().any(|part| asks(part, news))
                }
                other => *other == Condition::Received(news),
            }
        }
        let mut percepts = self.network.arcs.iter().map(|arc| &arc.when);
        percepts.any(|it| it.has_condition(&|condition| asks(condition, news)))
            || self.steps.iter().any(|step| match &step.action {
                Action::If(condition) => asks(condition, news),
                Action::Compound { possible, complete } => {
                    possible.iter().chain(complete).any(|condition| asks(condition, news))
                }
                _ => false,
            })
    }

    /// The plan that a setting names. It must be one that was expanded at load.
    pub fn plan(&self, side: Option<Side>, call: &Node) -> StepId {
        self.roots[&(side, self.shadowed.meaning_of(call))]
    }

    /// Whether a plan goes to, or looks at, the place that its order names.
    pub fn names_a_place(&self, plan: StepId) -> bool {
        use Axiom::*;
        let steps = &self.steps[plan.0 as usize..self.step(plan).end.0 as usize];
        steps.iter().any(|step| match step.action {
            Action::Axiom(
                GoTo(place, _)
                | MoveTo(place, _)
                | Follow(place)
                | Face(place)
                | SelectTowards(place, _)
                | Mark(_, place),
            ) => place == Place::Ordered,
            Action::Added(ref call) => call.arguments.contains(&Argument::Place(Place::Ordered)),
            _ => false,
        })
    }

    /// The same for any step. A mere list has none.
    pub fn try_label(&self, step: StepId) -> Option<&Arc<str>> {
        self.labels.get(&step)
    }

    /// A plan, or a step that can fail, as it was written, such as `Assault(Bridge)`.
    pub fn label(&self, plan: StepId) -> &Arc<str> {
        &self.labels[&plan]
    }
}
