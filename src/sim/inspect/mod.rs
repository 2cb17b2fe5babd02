//! Read-only views of a battle, for the window, the measures and other programs.

mod battle_state;
mod observation;
mod samples;
mod true_counts;
#[cfg(feature = "window")]
mod window;

pub use battle_state::{SideStatus, Unit};
pub use observation::{KnownUnit, Observation};
pub use samples::{Probe, UnitSample};
pub use true_counts::RetreatCheck;
#[cfg(feature = "window")]
pub use window::{Aim, Judgement, PlanRow, Thoughts};
