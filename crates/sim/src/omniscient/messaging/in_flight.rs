//! How other programs' systems read, delay and lose messages.

use bevy::{ecs::system::SystemParam, prelude::*};
use warhive_scenario::{Side, UnitId};
use warhive_tactics::Tick;

use super::{
    envelope::{Envelope, Interference},
    message::Message,
    message_queue::MessageQueue,
};
use crate::core::Clock;

/// The messages that are on their way: a parameter for your systems. They are posted as a tick concludes, so a
/// system in [`Stage::Conclude`](crate::Stage::Conclude) sees every one before it can arrive.
#[derive(SystemParam)]
pub struct MessagesInFlight<'w> {
    clock: Res<'w, Clock>,
    queue: ResMut<'w, MessageQueue>,
}

/// What a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MessageKind {
    /// An order, a task or a signal.
    Order,
    /// Word of friends and enemies, on its way up the chain of command.
    Report,
    /// A shouted warning.
    Alarm,
    /// A roll call, an answer, or the like.
    Other,
}

/// One message on its way.
pub struct MessageInFlight<'a> {
    envelope: &'a mut Envelope,
    side: Side,
    due: Tick,
    clock: Clock,
}

impl MessagesInFlight<'_> {
    /// The defenders' and then the aggressors', each in the order in which they were due.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = MessageInFlight<'_>> {
        let clock = *self.clock;
        Side::BOTH.into_iter().zip(self.queue.sides.each_mut()).flat_map(move |(side, queue)| {
            queue.arrivals.iter_mut().flat_map(move |(&due, envelopes)| {
                let left =
                    envelopes.iter_mut().filter(|it| it.interference != Some(Interference::Lost));
                left.map(move |envelope| MessageInFlight { envelope, side, due, clock })
            })
        })
    }

    /// While a unit is cut off, nothing that he says arrives, and he hears nothing. That includes a commander's
    /// bulletins, which spread over the field and are not among the messages.
    pub fn set_cut_off(&mut self, unit: UnitId, is_cut_off: bool) {
        if is_cut_off {
            self.queue.cut_off.insert(unit);
        } else {
            self.queue.cut_off.remove(&unit);
        }
    }
}

impl MessageInFlight<'_> {
    /// Who sent it.
    pub fn sender(&self) -> UnitId {
        self.envelope.from
    }

    /// Whom it is for.
    pub fn receiver(&self) -> UnitId {
        self.envelope.to
    }

    /// The side of both.
    pub fn side(&self) -> Side {
        self.side
    }

    /// What it is.
    pub fn kind(&self) -> MessageKind {
        match self.envelope.message {
            Message::Order(_)
            | Message::Mission(_)
            | Message::Errand(_)
            | Message::Signal { .. } => MessageKind::Order,
            Message::Report(_) | Message::SquadReport(_) | Message::ReportToPassOn(_) => {
                MessageKind::Report
            }
            Message::Alarm(_) => MessageKind::Alarm,
            Message::RollCall { .. } | Message::Heard | Message::Leaving | Message::Care => {
                MessageKind::Other
            }
        }
    }

    /// Whether it was posted in this tick.
    pub fn is_new(&self) -> bool {
        self.envelope.sent == self.clock.now
    }

    fn ticks_late(&self) -> Tick {
        match self.envelope.interference {
            Some(Interference::Delayed(ticks)) => ticks,
            _ => 0,
        }
    }

    /// The simulated seconds until it arrives.
    pub fn seconds_to_go(&self) -> f32 {
        self.due.saturating_add(self.ticks_late()).saturating_sub(self.clock.now) as f32
            * self.clock.step()
    }

    /// Has it arrive so many seconds later, to the nearest tick.
    pub fn delay(&mut self, seconds: f32) {
        let ticks = self.ticks_late().saturating_add(self.clock.ticks(seconds));
        self.envelope.interference = (ticks > 0).then_some(Interference::Delayed(ticks));
    }

    /// It will never arrive. An officer sends an order again if no report acknowledges it.
    pub fn lose(self) {
        self.envelope.interference = Some(Interference::Lost);
    }
}
