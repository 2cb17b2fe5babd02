//! Which state a unit is in, and which plan it runs: the director, orders, interrupts and the MDP.

mod director;
mod interrupts;
mod mdp;
mod obedience;
mod stimulus;

pub use director::direct;
pub use mdp::Policies;
pub use obedience::judge_order;
pub use stimulus::LUNGE;
