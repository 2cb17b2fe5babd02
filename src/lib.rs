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

// A browser has no command line, and so no use for what only that reaches.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[cfg(not(target_family = "wasm"))]
mod cli;
mod geometry;
mod scenario;
mod sim;
mod study;
#[cfg(feature = "window")]
mod view;

/// A point or a direction, in metres east and north.
pub use bevy::math::Vec2;
pub use scenario::{
    Address, Base, Deed, Gait, Input, OrderKind, Pad, Phase, Post, Rank, Scenario, ScenarioError,
    ScenarioSource, ScenarioWarning, Side, State, UnitId,
};
pub use sim::{
    Battle, BattleClock, BattleEvent, Beliefs, BlowResult, Ending, Event, EventKind, KnownUnit,
    Loss, Mishap, Observation, OrderNote, Outcome, Refusal, Response, RetreatCondition,
    RetreatScope, SideStatus, Site, Snapshot, StepBattle, Strain, Tally, Terrain, Trigger, Unit,
    WarhivePlugin, WeighedOption,
};
pub use study::{GroupTally, Line, Narrator, RunResult};

/// Add your own state, systems, axioms and conditions to a battle. Start at [`Battle::builder`].
pub mod extend {
    pub use crate::sim::{
        Agent, AxiomResult, BattleBuilder, BattleInfo, Body, BuildError, Identity, ScenarioInput,
        Stage,
    };
}

/// Pairs up agents that want to act together. It takes any types of action, state and id, and needs
/// no [`Battle`].
pub mod sync {
    pub use crate::sim::{Pair, Request, SyncManager};
}

/// For the binary, the benchmarks, the site and the Python package. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internals {
    #[cfg(not(target_family = "wasm"))]
    pub use crate::cli::{battles_at_once, main, threads};
    #[cfg(target_family = "wasm")]
    pub use crate::view::browser;
    pub use crate::{
        scenario::Look,
        sim::Stage,
        study::{
            Entry, History, StudyError,
            embedding::{Batch, DesignSource, as_saved_battle, load, reached},
            learning::{Actions, Agent, Arena, Control, Episode, Game, Setup, picture},
        },
    };
}

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/library.md")]
struct TheManualsExample;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/extend-a-battle.md")]
struct TheManualsExtension;
