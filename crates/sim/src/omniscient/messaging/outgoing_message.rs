//! A message that has been sent in this tick, and not yet posted.

use warhive_scenario::UnitId;

use super::message::{Hearers, Message};

/// A message that a unit has sent in this tick.
pub struct OutgoingMessage {
    pub(super) sender: UnitId,
    /// Which of the tick's parallel passes sent it.
    pub(super) pass: u32,
    pub(super) hearers: Hearers,
    pub(super) message: Option<Message>,
}

impl OutgoingMessage {
    pub fn new(sender: UnitId, pass: u32, hearers: Hearers, message: Message) -> Self {
        Self { sender, pass, hearers, message: Some(message) }
    }
}
