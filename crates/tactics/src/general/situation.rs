//! All that a General is given to go by.

use std::collections::BTreeMap;

use bevy_math::Vec2;
use warhive_scenario::{Army, Gait, Manoeuvre, OrderKind, OrderOfBattle, Post, Settings, Side};
use warhive_terrain::Land;

use super::orders::Task;
use crate::{
    manoeuvres::{BattleGeometry, KeyTerrain, TRUE_SCALE, may_station},
    rng::RandomStreams,
    tactical_picture::{KnownBody, TacticalPicture},
    task::{BodyTask, Goal, MOST_TASK_STEPS, TaskStep},
};

/// What the reports of single men tell a commander who keeps them all in one line. Each takes a look
/// at everyone, so none is worked out until it is asked for.
pub trait LineReports {
    /// The order that stands and the seconds since he gave it, if the side is in line.
    fn line_order(&self) -> Option<(OrderKind, f32)>;
    fn seconds_since_contact(&self) -> f32;
    /// The base that he means to take, and what would call him to guard his own.
    fn target(&self) -> Option<Vec2>;
    fn threat(&self) -> Option<Vec2>;
    /// The base that he means to take, if he has formed his line for a guess that was far out.
    fn better_target(&self) -> Option<Vec2>;
    /// The metres to those whose missiles are falling on his line.
    fn gap_to_shooters(&self) -> Option<f32>;
    /// The gap to the enemy's front, if it is near enough to charge and no mere scouting party.
    fn gap_to_charge(&self, is_forming: bool) -> Option<f32>;
    fn has_arrived(&self) -> bool;
    /// The seconds that he waits for the line to form, and the share of it that has.
    fn longest_muster(&self) -> f32;
    fn share_in_place(&self) -> f32;
    /// An army that is off the line's front, if there is time to form again for it.
    fn army_to_face(&self) -> Option<Vec2>;
}

/// What the built-in Generals read, besides the picture.
#[derive(Clone, Copy)]
pub struct StaffNotes<'a> {
    pub settings: &'a Settings,
    pub land: &'a Land,
    /// His own.
    pub order_of_battle: &'a OrderOfBattle,
    pub rng: RandomStreams,
    pub picture: &'a TacticalPicture,
    /// The plan in hand: its manoeuvre, and the task of each group.
    pub manoeuvre: Option<usize>,
    pub tasks: &'a BTreeMap<u8, BodyTask>,
    /// Whether he has only a wing, and his orders are a superior's.
    pub is_subordinate: bool,
    /// How long the order for a manoeuvre would take to reach a body.
    pub seconds_to_tell: &'a dyn Fn(&KnownBody, Option<usize>) -> f32,
    pub line: Option<&'a dyn LineReports>,
}

/// The battle as one General knows it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Situation<'a> {
    /// The side that he commands.
    pub side: Side,
    /// Since the battle began.
    pub seconds: f32,
    /// His own bodies that stand, as they last reported.
    pub friends: &'a [KnownBody],
    /// The enemy's, as they were last seen or are supposed to be.
    pub enemies: &'a [KnownBody],
    /// Why each of his last orders that could not be given was not.
    pub refusals: &'a [String],
    #[doc(hidden)]
    pub notes: StaffNotes<'a>,
}

fn on_either_wing(layout: &BattleGeometry, manoeuvre: &Manoeuvre) -> Option<Vec<BodyTask>> {
    layout.as_written(manoeuvre, 1.0).or_else(|| layout.as_written(manoeuvre, -1.0))
}

impl<'a> Situation<'a> {
    #[doc(hidden)]
    pub fn new(side: Side, seconds: f32, refusals: &'a [String], notes: StaffNotes<'a>) -> Self {
        let TacticalPicture { friends, enemies, .. } = notes.picture;
        Self { side, seconds, friends, enemies, refusals, notes }
    }

    /// The name of one of his bodies.
    pub fn name_of(&self, group: u8) -> &'a str {
        self.notes.order_of_battle.groups.get(usize::from(group)).map_or("", |it| &it.name)
    }

    /// Whether the file leaves a body's first place to him.
    pub fn may_deploy(&self, group: u8) -> bool {
        (self.army().groups.len()..self.notes.order_of_battle.groups.len()).contains(&group.into())
    }

    /// The map's size in metres, east and north.
    pub fn map_size(&self) -> Vec2 {
        self.notes.land.size
    }

    /// Whether men can stand at a point.
    pub fn is_open(&self, point: Vec2) -> bool {
        self.notes.land.is_open(point, 0.0)
    }

    /// Of the ground at a point, in metres.
    pub fn height(&self, point: Vec2) -> f32 {
        self.notes.land.height(point)
    }

    fn body(&self, group: u8) -> Result<&'a KnownBody, &'static str> {
        match self.friends.iter().find(|it| it.group == Some(group)) {
            _ if usize::from(group) >= self.notes.order_of_battle.groups.len() => {
                Err("there is no such body")
            }
            None => Err("he has no word of that body"),
            Some(body) if body.is_detached => Err("that body follows a plan of its own"),
            Some(body) => Ok(body),
        }
    }

    /// The body as it would stand if it were deployed at a post, or why it cannot be.
    pub fn deployed_at(&self, group: u8, post: Post) -> Result<KnownBody, &'static str> {
        let was = self.body(group)?;
        self.checked(group, &post.with_gait(Gait::March).into())?;
        if !self.may_deploy(group) {
            return Err("the file has placed that body");
        }
        let facing = post.facing.try_normalize().ok_or("it has no way to face")?;
        let frontage = post
            .frontage
            .map_or(was.frontage(), |it| it.clamp(was.room.y, was.count.max(1.0) * was.room.y));
        let body = KnownBody { centre: post.at, facing, ..was.with_frontage(frontage) };
        may_station(self.notes.land, was, &body).map(|()| body)
    }

    /// The task as a body's officer would hold it, or why it cannot be given.
    #[doc(hidden)]
    pub fn checked(
        &self,
        group: u8,
        Task { task, is_too_long }: &Task,
    ) -> Result<BodyTask, &'static str> {
        const _: () = assert!(MOST_TASK_STEPS == 12);
        let (body, land) = (self.body(group)?, self.notes.land);
        let fault = |step: &TaskStep| match *step {
            TaskStep::Go(_, Goal::Point(at))
                if !(at.cmpge(Vec2::ZERO) & at.cmple(land.size)).all() =>
            {
                Some("that place is off the map")
            }
            TaskStep::Go(_, Goal::Point(at)) if !land.is_open(at, 0.0) => {
                Some("nobody can stand there")
            }

            TaskStep::Hold(cues) if cues.after.is_some_and(|it| it.is_nan() || it < 0.0) => {
                Some("a wait is 0 seconds or more")
            }
            _ => None,
        };
        match task.steps.iter().find_map(fault) {
            Some(fault) => Err(fault),
            None if *is_too_long => Err("a task has at most 12 steps"),
            None if !task.axis.is_finite() => Err("it has no way to face"),
            None if task.frontage.is_some_and(|it| !(it > 0.0 && it.is_finite())) => {
                Err("a frontage is some metres above 0")
            }
            None => Ok(BodyTask { axis: task.axis.normalize_or(body.facing), ..task.clone() }),
        }
    }

    /// A task for each friend under a manoeuvre as it is written, if it applies.
    #[doc(hidden)]
    pub fn tasks_for(&self, manoeuvre: usize) -> Option<Vec<BodyTask>> {
        let manoeuvre = self.notes.settings.manoeuvres.values().nth(manoeuvre)?;
        let mut tasks = self.with_geometry(|it| on_either_wing(it, manoeuvre))??;
        tasks.iter_mut().for_each(|it| it.keep_to_open_ground(self.notes.land));
        Some(tasks)
    }

    /// The manoeuvres that apply, by their places among the scenario's.
    #[doc(hidden)]
    pub fn manoeuvres_that_apply(&self) -> Vec<usize> {
        let all = self.notes.settings.manoeuvres.values().enumerate();
        self.with_geometry(|layout| {
            all.filter(|it| on_either_wing(layout, it.1).is_some()).map(|it| it.0).collect()
        })
        .unwrap_or_default()
    }

    fn with_geometry<T>(&self, read: impl FnOnce(&BattleGeometry) -> T) -> Option<T> {
        let (layout, frontages) =
            (BattleGeometry::of(self.friends, self.enemies)?, self.frontages());
        let passages = layout.find_passages(self.notes.land);
        let mut layout =
            BattleGeometry { passages: &passages.all, ..layout.on(self.notes.land, &frontages) };
        layout.ground = KeyTerrain::find(self.notes.land, &layout, self.scale());
        Some(read(&layout))
    }

    pub(crate) fn army(&self) -> &'a Army {
        self.notes.settings.army(self.side)
    }

    /// What a miniature's distances and times are multiplied by.
    pub(crate) fn scale(&self) -> f32 {
        if self.notes.settings.has_bouts() { TRUE_SCALE } else { 1.0 }
    }

    /// Those that his groups have in the scenario.
    pub(crate) fn frontages(&self) -> Vec<f32> {
        let spacing = self.army().spacing();
        self.notes.order_of_battle.groups.iter().map(|it| it.frontage(spacing)).collect()
    }
}
