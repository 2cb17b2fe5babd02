//! What a unit remembers of a plan under way: its step, its registers, its route and its trail.

mod plan;
mod registers;
mod route;
mod search;
mod task;

pub use plan::{Plan, PlanExecutor, Progress};
pub use registers::Registers;
pub use search::trail_to_unvisited;
pub use task::Task;
