//! The defensive MDP: what each action in a melee is expected to bring.

mod exchange;
mod model;

pub use exchange::EnemyGuard;
pub use model::{ActionModel, MdpState, STATES, choices, phase_odds};
