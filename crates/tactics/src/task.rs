//! What a General asks of the officer of one body: some steps, and their purpose.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bevy_math::prelude::*;
use serde::Serialize;
use warhive_scenario::{Cues, MOST_STEPS, Movement, TaskPurpose, UnitId};

use crate::{tactical_picture::TacticalPicture, tick::Tick};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Goal {
    Point(Vec2),
    /// So many metres ahead of the enemy's middle and beyond his wing, wherever he then is.
    Flank(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum TaskStep {
    Go(Movement, Goal),
    Hold(Cues),
    Escort(Cues),
    /// It stands for good, and faces the way that it was told.
    Stand,
    Attack,
    Rush,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BodyTask {
    pub issued: Tick,
    pub purpose: TaskPurpose,
    /// The way that the army faces, and its wing: 1 for the left, and -1 for the right.
    pub axis: Vec2,
    pub wing: f32,
    /// The metres of front that it is to cover.
    pub frontage: Option<f32>,
    /// After the last, the body attacks.
    pub steps: ArrayVec<TaskStep, MOST_STEPS>,
    /// The one in hand, and the seconds that it has lasted.
    pub step: u8,
    pub elapsed: f32,
}

impl BodyTask {
    /// Whether it comes to an attack without waiting for the enemy to do anything.
    pub fn attacks_without_cue(&self) -> bool {
        let waits = |step: &TaskStep| match step {
            TaskStep::Hold(cues) | TaskStep::Escort(cues) => cues.after.is_none(),
            TaskStep::Stand => true,
            _ => false,
        };
        !self
            .steps
            .iter()
            .take_while(|it| !matches!(it, TaskStep::Attack | TaskStep::Rush))
            .any(waits)
    }
}

/// The order for a body or a wing, with the picture that it was made from.
#[derive(Clone, Debug, Serialize)]
pub struct Mission {
    /// Its place in the chain of command.
    pub command: usize,
    pub manoeuvre: Option<usize>,
    /// By group.
    pub tasks: Vec<(u8, BodyTask)>,
    #[serde(skip)]
    pub picture: Arc<TacticalPicture>,
}

/// A mission in a courier's hands.
#[derive(Clone, Debug, Serialize)]
pub struct Errand {
    pub sender: UnitId,
    pub to: UnitId,
    /// Where that officer was believed to be.
    pub place: Vec2,
    pub mission: Mission,
    /// When he set off, and when he will give up.
    pub ride: Option<(Tick, Tick)>,
}

/// What an officer calls on his body to do now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BodyCommand {
    pub movement: Movement,
    pub place: Vec2,
    /// What to face.
    pub target: Vec2,
}
