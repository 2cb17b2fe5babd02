//! The virtual controller: a stick and buttons.
//!
//! Physics reads nothing else of a unit's mind, so anything that sets these can drive a unit.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;

/// A unit this near to its place in the line, in metres, faces the way that the line does.
pub const DRESSING_RANGE: f32 = 2.5;

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Controller {
    /// At full tilt, length 1, the unit runs as fast as it can.
    pub stick: Vec2,
    /// The way to face. Without it, a unit faces the way that it goes.
    pub aim: Option<Vec2>,
    /// Whom to strike, and with which of the MDP's actions.
    pub strike: Option<(UnitId, u8)>,
    /// Where to shoot.
    pub shoot: Option<Vec2>,
    pub guard: Option<Guard>,
    /// The way that it is shouldering, whether or not it is getting anywhere.
    pub push: Option<Push>,
    /// How far it stands from its place in a line, which those who know the drill can see.
    pub off_place: Option<Vec2>,
    /// What the ranks that it stands in do for it.
    pub ranks: Option<RankSupport>,
    /// It turns its shoulders to pass between friends.
    pub slips: bool,
    pub work: Option<Work>,
    /// Stamina to spend once, on the next movement.
    pub effort: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Guard {
    /// Parrying between its own blows.
    Ready,
    /// Doing nothing but parry.
    Braced,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Work {
    Collect(u32),
    Salvage(u32),
    Unload,
    Recover,
    Tend(UnitId),
    /// Stepping off the edge of the map.
    Leave,
}

/// The way that a unit is trying to go, which anyone beside it can see.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Push {
    pub heading: Vec2,
    pub is_yielding: bool,
}

/// How a unit stands in its formation.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct RankSupport {
    /// The way that its file faces.
    pub front: Vec2,
    /// Whether it stands too close to its neighbours to turn freely.
    pub is_close: bool,
    /// From 0 to 1: how well its neighbours cover it, and how well those behind back it.
    pub cover: f32,
    pub depth: f32,
}

impl RankSupport {
    /// The share of its radius that a unit takes up as it slips past a friend.
    pub const SLIPPING: f32 = 0.45;
}
