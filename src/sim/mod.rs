//! The simulation. [`Battle`] is its only door, and `tick` gives the order of one step.
//!
//! The true state of other units is the `world::TrueState`. Only senses and physics read it;
//! everything that decides reads blackboards.

mod agent;
mod audit;
mod battle;
mod clock;
mod combat;
mod command;
mod crew;
mod deploy;
mod dice;
mod events;
mod input;
#[cfg(feature = "window")]
mod insight;
mod intervention;
mod observe;
mod outbox;
mod referee;
mod rules;
mod snapshot;
#[cfg(test)]
mod testing;
mod tick;
mod unit;
mod whim;
mod world;

pub use agent::nerve::Strain;
pub(crate) use audit::{Probe, RetreatCheck, UnitSample};
pub use battle::Battle;
pub use command::assess::{Beliefs, RetreatCondition};
pub use events::{BlowResult, Event, EventKind, Loss, OrderNote, Refusal, Response, RetreatScope};
pub use input::{Input, Pad};
#[cfg(feature = "window")]
pub(crate) use insight::{Aim, Judgement, PlanRow, Thoughts};
pub use observe::{SideStatus, Unit};
pub use referee::{Ending, Outcome, Tally};
pub use snapshot::Snapshot;
pub use tick::Stage;
pub use world::{economy::Site, terrain::Terrain};

pub(crate) use crate::scenario::{Rank, UnitId};
