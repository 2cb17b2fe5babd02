//! What a person can do to a battle as it goes on. A saved battle holds a list of these.

use bevy_math::Vec2;
use serde::{Deserialize, Serialize};

use crate::{address::Address, ranks::UnitId, settings::Deed};

/// Something for `Battle::input`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// Takes a unit over, if that is not yet done, and holds its controls so until told otherwise.
    /// It then obeys no orders and, as an officer, gives none of its own.
    Drive(UnitId, Pad),
    /// Hands a unit back to its own mind, whether it was driven or commanded.
    Release(UnitId),
    /// Does something to a unit from outside the battle.
    Intervene(UnitId, Deed),
    /// Has an officer send something.
    Order {
        /// Who sends it.
        officer: UnitId,
        /// Its place in [`Scenario::orders`](crate::Scenario::orders).
        order: usize,
        /// Whom a plan or a signal goes to. The built-in orders go to the officer's own troops.
        to: Address,
        /// A plan's priority. The built-in orders have their own.
        priority: f32,
        /// The place that the order means by `Ordered`.
        place: Option<Vec2>,
    },
    /// Makes an officer's decisions a person's, until he is released. He still walks, looks, hears
    /// reports and sends his orders as any officer does.
    TakeCommand(UnitId),
    /// Has an officer send a body of troops to a place. It takes command of him.
    Place {
        /// Who sends it.
        officer: UnitId,
        /// Its place in [`Scenario::groups`](crate::Scenario::groups). With none, it is his own
        /// troops who are in no group.
        group: Option<u8>,
        /// Where it is to stand.
        post: Post,
    },
    /// Has an officer who plans give a body a task that names no place. It takes command of him.
    Task {
        /// Who sends it.
        officer: UnitId,
        /// The body's place in [`Scenario::groups`](crate::Scenario::groups).
        group: u8,
        /// What it is to do.
        task: TaskOrder,
    },
    /// Has an officer who plans carry out a manoeuvre, and leaves the details to his staff. It takes
    /// command of him.
    Manoeuvre {
        /// Who orders it.
        officer: UnitId,
        /// Its place in [`Scenario::manoeuvres`](crate::Scenario::manoeuvres).
        manoeuvre: usize,
    },
}

/// A person's hands on a unit's virtual controller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pad {
    /// The way to go. At length 1 the unit runs as fast as it can.
    pub stick: Vec2,
    /// Strike the nearest enemy in sight, with the cheapest strike. With none in reach, shoot.
    pub strike: bool,
    /// The same, with the hardest strike that it has the stamina for.
    pub strike_hard: bool,
    /// Face the threat, and do nothing but parry.
    pub guard: bool,
    /// Gather, scavenge or tend the injured. In the yard, unload and then heal.
    pub work: bool,
}

/// Where a body of troops is to go, and how it is to stand there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Post {
    /// The middle of the body.
    pub at: Vec2,
    /// The way to face.
    pub facing: Vec2,
    /// The most metres of front to cover, in whole ranks. With none, it keeps the width that it has.
    pub frontage: Option<f32>,
    /// How to go.
    pub gait: Gait,
}

/// How a body goes to its [`Post`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gait {
    /// At a walk, in good order.
    #[default]
    March,
    /// Sooner, at some cost in cohesion.
    Run,
    /// It goes there, and falls on the enemy.
    Attack,
}

/// A task for a body, wherever it is when the order reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TaskOrder {
    /// What it is to do.
    pub kind: TaskKind,
    /// The way that its army faces.
    pub facing: Vec2,
    /// The metres of front that it is to form on first, if it has the time and the room.
    pub frontage: Option<f32>,
}

/// What a [`TaskOrder`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TaskKind {
    /// Stay, and fight whoever comes.
    Stand,
    /// Pick an enemy, and keep level with friends on the way to him.
    Attack,
    /// Go for the nearest enemy at once.
    Rush,
    /// Stand until about half of the enemy are fighting, and then attack.
    AwaitClash,
    /// Get round the end of the enemy's line that is on our left.
    EnvelopLeft,
    /// The same, on our right.
    EnvelopRight,
}

impl TaskOrder {
    /// On the frontage that the body has.
    pub fn new(kind: TaskKind, facing: Vec2) -> Self {
        Self { kind, facing, frontage: None }
    }
}

impl Pad {
    /// One with no button pressed.
    pub fn steering(stick: Vec2) -> Self {
        Self { stick, ..Self::default() }
    }
}

impl Post {
    /// The same, reached at another gait.
    pub fn with_gait(self, gait: Gait) -> Self {
        Self { gait, ..self }
    }

    /// A march to a place, on the frontage that the body has.
    pub fn new(at: Vec2, facing: Vec2) -> Self {
        Self { at, facing, frontage: None, gait: Gait::March }
    }
}

impl Input {
    #[doc(hidden)]
    pub fn unit(&self) -> UnitId {
        let (Self::Drive(id, _)
        | Self::Release(id)
        | Self::Intervene(id, _)
        | Self::TakeCommand(id)
        | Self::Order { officer: id, .. }
        | Self::Place { officer: id, .. }
        | Self::Task { officer: id, .. }
        | Self::Manoeuvre { officer: id, .. }) = *self;
        id
    }
}
