//! From an intent to the virtual controller: the experts propose, and the unifier merges.

mod added_experts;
mod avoidance;
mod dormant_ranks;
mod experts;
mod player_input;
mod right_of_way;
mod unifier;

pub use added_experts::consult_added_experts;
pub use dormant_ranks::steer_dormant_ranks;
pub use experts::{Proposals, propose_steering};
pub use unifier::unify;
