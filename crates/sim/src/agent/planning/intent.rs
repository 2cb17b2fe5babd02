//! What the running axiom wants. The experts work out how.

use bevy::prelude::*;
use serde::Serialize;

use crate::{core::Work, omniscient::messaging::Contact};

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub enum Intent {
    #[default]
    Idle,
    /// Go straight to a point, and slow down for it if it is the last.
    Walk { to: Vec2, speed: f32, is_last: bool },
    /// Stand on a place in the line, which may be moving.
    KeepPlace { place: Vec2, velocity: Vec2, facing: Vec2 },
    /// Come within reach of an enemy, and strike with one of the MDP's actions if one is given.
    Engage { enemy: Contact, strike: Option<u8> },
    /// Stand, and shoot at a point.
    Shoot { at: Vec2 },
    /// Stand braced.
    Guard { towards: Option<Vec2> },
    /// Stand, and perhaps work.
    Stand { work: Option<Work>, towards: Option<Vec2> },
}
