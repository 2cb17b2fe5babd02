//! Runs plans from the action library down to one axiom, which states an intent.

mod actor;
mod execution;
mod intent;
mod plan;
mod registers;
mod route;
mod search;

pub(super) use actor::Actor;
pub use actor::{AddedBehaviour, Agent, AxiomResult};
pub(super) use execution::{CommonKnowledge, Planner, WithAddedState};
pub use execution::{Task, run_plans, run_plans_with_added_words};
pub use intent::Intent;
pub use plan::Plan;
pub use registers::Registers;
