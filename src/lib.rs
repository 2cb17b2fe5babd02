//! Warhive simulates battles between two armies of agents modelled on honey bees.
//!
//! Load a [`Scenario`], start a [`Battle`] from it, and step it:
//!
//! ```
//! use warhive::{Battle, Narrator, ScenarioSource};
//!
//! let scenario = ScenarioSource::new("last-stand").load()?;
//! let mut battle = Battle::new(&scenario, 7);
//! let mut narrator = Narrator::default();
//! while battle.outcome().is_none() {
//!     battle.step();
//!     for line in battle.events().iter().filter_map(|event| narrator.narrate(&battle, event)) {
//!         println!("{line}");
//!     }
//! }
//! # Ok::<(), warhive::ScenarioError>(())
//! ```

pub mod cli;
mod geometry;
mod scenario;
mod sim;
mod study;
#[cfg(feature = "window")]
mod view;

pub use scenario::{
    Address, Base, Deed, Look, OrderKind, Rank, Scenario, ScenarioError, ScenarioSource, Side,
    State, UnitId,
};
pub use sim::{
    Battle, Beliefs, BlowResult, Ending, Event, EventKind, Input, Loss, OrderNote, Outcome, Pad,
    Refusal, Response, RetreatCondition, RetreatScope, SideStatus, Site, Snapshot, Stage, Strain,
    Tally, Terrain, Unit,
};
pub use study::{Entry, History, Line, Narrator, RunResult};
