//! A General who gives each of his bodies a task. His observations and actions have one shape in every battle.
//!
//! All of it goes by a `Situation`, so a policy that is trained in episodes can enter a league as it is.

mod actions;
mod entrant;
mod memory;
mod observation;
mod played;

pub use actions::{action_names, choices};
pub use entrant::PolicyGeneral;
pub use memory::{MOST_BODIES, Memory};
pub use played::{STEP, act, check, observe};
