//! One message in flight.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;
use warhive_tactics::Tick;

use super::message::Message;

#[derive(Clone, Debug, Serialize)]
pub struct Envelope {
    pub from: UnitId,
    pub to: UnitId,
    #[serde(skip)]
    pub(super) sent: Tick,
    pub blur: Vec2,
    pub message: Message,
    pub(super) repeat: Option<Repeat>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Repeat {
    pub every: Tick,
    pub until: Tick,
}
