//! Runs plans from the action library down to one axiom, which states an intent.

mod actor;
mod execution;
mod intent;
mod queries;

pub(super) use actor::Actor;
pub use actor::{AddedBehaviour, Agent, AxiomResult, LUNGE, Proposal};
pub(super) use execution::CommonKnowledge;
pub use execution::{run_plans, run_plans_with_added_words};
pub use intent::Intent;
pub(super) use queries::{Planner, WithAddedComponents};
