//! Which state a unit is in, and which plan it runs: the director, orders, percepts and the MDP.

mod director;
mod mdp;
mod obedience;
mod percepts;
mod stimulus;

pub use director::{direct, direct_with_added_words};
pub use mdp::Policies;
pub use obedience::{judge_order, order_event};
