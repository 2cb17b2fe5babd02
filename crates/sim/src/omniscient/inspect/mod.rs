//! Read-only views of a battle, for the window, the measures and other programs.

mod battle_state;
mod bodies;
mod known_field;
mod minds;
mod observation;
mod retreat_check;
mod samples;
mod senses;

pub use battle_state::{SideStatus, Unit};
pub use bodies::{BodyOfTroops, Part};
pub use known_field::{Briefing, KnownField, KnownFriend};
pub use minds::{Aim, Deliberation, Judgement, PlanRow, Sketch, Thoughts};
pub use observation::{KnownUnit, Observation};
pub use retreat_check::RetreatCheck;
pub use samples::{Probe, UnitSample};
pub use senses::{SenseReader, Senses};
