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
mod omniscient;

pub use agent::{Agent, AxiomResult};
pub use core::{
    BattleInfo, Beliefs, BlowResult, Body, BodyAim, Ending, Event, EventKind, Identity, LazyPool,
    Loss, Mishap, OrderNote, Refusal, Response, RetreatCondition, RetreatScope, Stage, Strain,
    Terrain, Trigger, WeighedOption,
};
pub use omniscient::{
    combat::{Pair, Request, SyncManager},
    inspect::{
        Aim, BodyAssignment, BodyOfTroops, Briefing, Deliberation, KnownField, KnownFriend,
        KnownUnit, MindView, Observation, PlanRow, RehearsedPlan, RetreatCheck, RetreatJudgement,
        Sampler, SenseReader, SensedState, SideStatus, Stray, Unit, UnitSample,
    },
    messaging::ATTENDED,
    runtime::{
        Battle, BattleBuilder, BattleClock, BattleEvent, BuildError, Outcome, ScenarioInput,
        Snapshot, StepBattle, Tally, WarhivePlugin,
    },
    world::Site,
};
