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

/// A point or a direction, in metres east and north.
pub use bevy_math::Vec2;
pub use warhive_scenario::{
    Address, Base, Deed, Gait, Input, OrderKind, Pad, Phase, Post, Rank, Scenario, ScenarioError,
    ScenarioSource, ScenarioWarning, Side, State, TaskKind, TaskOrder, UnitId,
};
pub use warhive_sim::{
    Battle, BattleClock, BattleEvent, BlowResult, Ending, Event, EventKind, HaltCause, KnownUnit,
    Loss, Mishap, Missile, Observation, OrderNote, Outcome, Refusal, Response, RetreatScope,
    SideStatus, Site, Snapshot, StepBattle, Strain, Tally, Terrain, Trigger, Unit, WarhivePlugin,
    WeighedOption,
};
pub use warhive_sim::{Beliefs, RetreatCondition};
pub use warhive_story::{GroupTally, Line, Narrator, RunResult, saved_battle};
pub use warhive_terrain::Ground;

pub use warhive_tactics::General;

/// What a [`General`] of your own is given, and what he answers with. Start at [`Battle::builder`].
pub mod general {
    pub use warhive_scenario::Arm;
    pub use warhive_tactics::{Decision, Flank, KnownBody, Order, Situation, Task, TroopQuality};
}

/// Rate Generals against each other, as `warhive league` does. It needs the `cli` feature, which is on by default.
#[cfg(feature = "cli")]
pub mod league {
    pub use warhive_lab::{
        StudyError,
        league::{Entrant, League, Progress, Rating, Standings},
    };
}

/// Add your own state, systems, axioms, conditions and experts to a battle. Start at [`Battle::builder`].
pub mod extend {
    pub use warhive_sim::{
        Agent, AxiomResult, BattleBuilder, BattleInfo, Body, BuildError, Effects, EventLog,
        Identity, Mechanism, MessageInFlight, MessageKind, MessagesInFlight, Proposal,
        ScenarioInput, Stage, UnitQuery, UnitStatus,
    };
}

/// Draw a battle in your own Bevy app, from entities that follow it. Start at [`MirrorPlugin`](mirror::MirrorPlugin).
pub mod mirror {
    pub use warhive_sim::mirror::{
        Aggressor, Defender, Fallen, MirrorBattle, MirrorPlugin, MirroredBody, MirroredMissile,
        MirroredUnit, Officer, Plane,
    };
}

/// Pairs up agents that want to act together. It takes any types of action, state and id, and needs
/// no [`Battle`].
pub mod sync {
    pub use warhive_sim::{Pair, Request, SyncManager};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/library.md")]
struct TheManualsExample;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/extend-a-battle.md")]
struct TheManualsExtension;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/use-in-your-game.md")]
struct UseInYourGame;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/write-a-general.md")]
struct WriteAGeneral;
