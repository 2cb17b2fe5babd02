//! The battle, as Bevy systems. docs/explanation/architecture.md gives the order of its folders.
//!
//! Units decide in `agent`, `formation`, `command` and `baselines`, by what is in `knowledge`. Only
//! the folders in `omniscient` can read the true state: `world`, `messaging`, `sensing`, `combat`,
//! `runtime` and `inspect`.

mod agent;
mod baselines;
mod command;
mod core;
mod formation;
mod knowledge;
pub mod mirror;
mod omniscient;

pub use agent::{Agent, AxiomResult, Proposal};
pub use core::{
    BattleInfo, Beliefs, BlowResult, Body, BodyAim, Effects, Ending, Event, EventKind, EventLog,
    HaltCause, Identity, LazyPool, Loss, Mechanism, Mishap, OrderNote, Refusal, Response,
    RetreatCondition, RetreatScope, Stage, Strain, Terrain, Trigger, UnitQuery, UnitStatus,
    WeighedOption,
};
pub use omniscient::{
    combat::{Missile, Pair, Request, SyncManager},
    inspect::{
        Aim, BodyAssignment, BodyOfTroops, Briefing, Deliberation, KnownField, KnownFriend,
        KnownUnit, MindView, Observation, PlanRow, RehearsedPlan, RetreatCheck, RetreatJudgement,
        Sampler, SenseReader, SensedState, SideStatus, Stray, Unit, UnitSample,
    },
    messaging::{ATTENDED, MessageInFlight, MessageKind, MessagesInFlight},
    runtime::{
        Battle, BattleBuilder, BattleClock, BattleEvent, BuildError, Outcome, ScenarioInput,
        Snapshot, StepBattle, Tally, WarhivePlugin,
    },
    world::Site,
};
