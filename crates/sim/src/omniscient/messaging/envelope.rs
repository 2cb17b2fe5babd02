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
    pub(super) interference: Option<Interference>,
}

/// What another program has done to a message. It takes effect when the message would have arrived, since the
/// backlog knows messages by their places in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Interference {
    Lost,
    Delayed(Tick),
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Repeat {
    pub every: Tick,
    pub until: Tick,
}
