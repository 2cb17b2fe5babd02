//! What a General can order.

use bevy_math::prelude::*;
use warhive_scenario::{Cues, Gait, Movement, Post, TaskKind, TaskOrder, TaskPurpose};

use crate::{
    manoeuvres::in_reserve,
    task::{BodyTask, Goal, TaskStep},
};

/// One order. To give again the one that is in hand changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "nearly every order is for a body")]
pub enum Order {
    /// A task for the body with this `group`.
    Body(u8, Task),
    /// One of the scenario's manoeuvres by name, as it is written.
    Manoeuvre(String),
    /// The whole army leaves the field, and has lost.
    Retreat,
    /// He cannot go on, for this reason. His army leaves the field, and a league counts a forfeit.
    Resign(String),
    #[doc(hidden)]
    Line(LineOrder),
}

/// What the sources' General calls on his whole side to do, as one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineOrder {
    StandDown,
    /// Towards a point.
    Muster(Vec2),
    Advance(Vec2),
    /// Across so many metres.
    Charge(f32),
}

/// One end of the enemy's line, as our own army sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flank {
    /// On our left hand.
    Left,
    /// On our right hand.
    Right,
}

/// The steps of one body, in order. After the last it attacks, unless that was [`stand`](Self::stand).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Task {
    /// With no axis, it faces as the body does.
    pub(crate) task: BodyTask,
    pub(crate) is_too_long: bool,
}

impl Default for Task {
    fn default() -> Self {
        Self::from(BodyTask {
            purpose: TaskPurpose::Strike,
            steps: Default::default(),
            ..in_reserve(Vec2::ZERO)
        })
    }
}

#[doc(hidden)]
impl From<BodyTask> for Task {
    fn from(task: BodyTask) -> Self {
        Self { task, is_too_long: false }
    }
}

impl From<Post> for Task {
    #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
    fn from(post: Post) -> Self {
        let mut task = Self::new().facing(post.facing);
        task.task.frontage = post.frontage;
        match post.gait {
            Gait::March => task.march_to(post.at).stand(),
            Gait::Run => task.run_to(post.at).stand(),
            Gait::Attack => task.march_to(post.at).attack(),
            _ => unreachable!(),
        }
    }
}

impl From<TaskOrder> for Task {
    #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
    fn from(order: TaskOrder) -> Self {
        let mut task = Self::new().facing(order.facing);
        task.task.frontage = order.frontage;
        match order.kind {
            TaskKind::Stand => task.stand(),
            TaskKind::Attack => task.attack(),
            TaskKind::Rush => task.rush(),
            TaskKind::AwaitClash => task.wait_for_the_clash(),
            TaskKind::EnvelopLeft => task.envelop(Flank::Left),
            TaskKind::EnvelopRight => task.envelop(Flank::Right),
            _ => unreachable!(),
        }
    }
}

impl Task {
    /// One with no steps yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a body's own officer, who has given it a way to face.
    #[doc(hidden)]
    pub fn issued_at(self, issued: crate::tick::Tick) -> BodyTask {
        BodyTask { issued, axis: self.task.axis.normalize(), ..self.task }
    }

    fn then(mut self, step: TaskStep) -> Self {
        self.is_too_long |= self.task.steps.try_push(step).is_err();
        self
    }

    /// Goes there at a walk, in its ranks.
    pub fn march_to(self, place: Vec2) -> Self {
        self.then(TaskStep::Go(Movement::March, Goal::Point(place)))
    }

    /// Goes there sooner, tired and in worse order.
    pub fn run_to(self, place: Vec2) -> Self {
        self.then(TaskStep::Go(Movement::Run, Goal::Point(place)))
    }

    /// Gets round one end of the enemy's line, strikes those who are fighting from behind, and goes on along it.
    pub fn envelop(mut self, flank: Flank) -> Self {
        self.task.wing = if flank == Flank::Left { 1.0 } else { -1.0 };
        self.then(TaskStep::Envelop)
    }

    /// Stands for so many seconds.
    pub fn wait(self, seconds: f32) -> Self {
        self.then(TaskStep::Hold(Cues { after: Some(seconds), ..Cues::default() }))
    }

    /// Stands until about half of the enemy are fighting.
    pub fn wait_for_the_clash(self) -> Self {
        self.then(TaskStep::Hold(Cues { pinned: true, ..Cues::default() }))
    }

    /// Picks its enemy, and keeps level with its friends as it goes for him.
    pub fn attack(self) -> Self {
        self.then(TaskStep::Attack)
    }

    /// Goes for the nearest enemy at once, whatever the danger.
    pub fn rush(self) -> Self {
        self.then(TaskStep::Rush)
    }

    /// Stays where it is, and fights whoever comes.
    pub fn stand(mut self) -> Self {
        self.task.purpose = TaskPurpose::Pin;
        self.then(TaskStep::Stand)
    }

    /// It forms on a front of so many metres first, if it has the time and the room.
    pub fn with_frontage(mut self, metres: f32) -> Self {
        self.task.frontage = Some(metres);
        self
    }

    /// The way that it faces wherever it stops.
    pub fn facing(mut self, way: Vec2) -> Self {
        self.task.axis = way;
        self
    }
}
