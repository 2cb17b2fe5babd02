//! The simulation. Each folder may use only those below it:
//!
//! | Folder | Holds |
//! |---|---|
//! | `inspect` | Read-only views |
//! | `runtime` | [`Battle`], the tick, deployment, snapshots, inputs, endings |
//! | `baselines` | The random and leaderless controls |
//! | `command` | The hierarchy, C1 to C5, what captains and commanders decide |
//! | `agent` | States and the MDP, plans and the waggle dance, steering, morale |
//! | `formation` | Bodies of troops: their ranks, drill and cohesion |
//! | `combat` | Pairing by the `SyncManager`, blows, missiles |
//! | `knowledge` | Blackboards, sensing, an officer's situation map |
//! | `messaging` | Orders and reports, and their delay, loss and blur |
//! | `world` | The map, the spatial grid, movement, the economy, the true state |
//! | `core` | The clock, random streams, rules, events, a unit's plain components, the registry |

mod agent;
mod baselines;
mod command;
mod core;
mod formation;
mod knowledge;

/// The folders that may read the true state. They export it as `pub(super)`, which means "within
/// this module", so the compiler keeps it from the other folders, where units decide.
#[path = ""]
mod omniscient {
    pub mod combat;
    pub mod inspect;
    pub mod messaging;
    pub mod runtime;
    #[path = "knowledge/sensing/mod.rs"]
    pub mod sensing;
    #[cfg(test)]
    pub mod tests;
    pub mod world;
}

#[cfg(test)]
use omniscient::tests;
use omniscient::{combat, inspect, messaging, runtime, world};

pub(crate) use self::core::LazyPool;
pub use self::core::{
    BattleInfo, Beliefs, BlowResult, Body, BodyAim, Ending, Event, EventKind, Identity, Loss,
    Mishap, OrderNote, Refusal, Response, RetreatCondition, RetreatScope, Stage, Strain, Terrain,
    Trigger, WeighedOption,
};
pub use agent::{Agent, AxiomResult};
pub use combat::{Pair, Request, SyncManager};
#[cfg(feature = "window")]
pub(crate) use inspect::{Aim, Deliberation, Judgement, PlanRow, Sketch, Thoughts};
pub(crate) use inspect::{
    BodyOfTroops, Briefing, KnownField, KnownFriend, Part, Probe, RetreatCheck, SenseReader,
    Senses, UnitSample,
};
pub use inspect::{KnownUnit, Observation, SideStatus, Unit};
pub(crate) use messaging::{ATTENDED, KnownBody};
pub use runtime::{
    Battle, BattleBuilder, BattleClock, BattleEvent, BuildError, Outcome, ScenarioInput, Snapshot,
    StepBattle, Tally, WarhivePlugin,
};
pub use world::Site;
