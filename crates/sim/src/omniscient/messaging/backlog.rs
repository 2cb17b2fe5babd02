//! Bounds the messages in flight over a slow channel, so that memory follows the army and not the
//! delay.
//!
//! Reports and roll calls are sent again and again, and each supersedes the last. So only a few are
//! kept on their way between two units. Each is delivered again in place of those that were not
//! kept, so that its receiver does not take the gap for silence.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use serde::Serialize;
use warhive_scenario::UnitId;
use warhive_tactics::Tick;

use super::{
    envelope::{Envelope, Repeat},
    message::Message,
};
use crate::core::{Clock, remember};

/// News is at most one part in this many staler than the channel alone would make it.
const IN_FLIGHT: u32 = 3;

/// A plan may send orders in a loop. Those beyond this many on their way to one unit are lost.
const MOST_ORDERS: usize = 6;

/// A message's tick of arrival, and its place among that tick's.
type QueuePosition = (Tick, usize);

/// The sender, unless anyone's word will do; the receiver; and the kind of message.
type MessageRoute = (Option<UnitId>, UnitId, u8);

pub enum Admission {
    Send,
    RepeatEarlier(QueuePosition),
    Refuse,
}

/// The latest message that was kept on one route.
#[derive(Clone, Serialize)]
struct LatestMessage {
    sent: Tick,
    position: QueuePosition,
    /// From the reports since, to go with the next.
    deaths: Vec<UnitId>,
}

#[derive(Clone, Default, Serialize)]
pub struct Backlog {
    latest: BTreeMap<MessageRoute, LatestMessage>,
    /// When the orders and signals on their way to each unit will arrive.
    orders: BTreeMap<UnitId, ArrayVec<Tick, MOST_ORDERS>>,
}

/// An order or a signal has none, since no later one stands for it.
fn route_of(&Envelope { from, to, ref message, .. }: &Envelope) -> Option<MessageRoute> {
    Some(match message {
        Message::Order(_) | Message::Mission(_) | Message::Errand(_) | Message::Signal { .. } => {
            return None;
        }
        Message::Report(_) => (Some(from), to, 0),
        Message::SquadReport(report) | Message::ReportToPassOn(report) => {
            (report.author.or(Some(from)), to, 0)
        }
        Message::Heard => (Some(from), to, 5),
        Message::RollCall { .. } => (Some(from), to, 1),
        Message::Leaving => (Some(from), to, 2),
        Message::Care => (None, to, 3),
        Message::Alarm(_) => (None, to, 4),
    })
}

impl Backlog {
    /// `position` is where the message would go if it were sent.
    pub fn admit(
        &mut self,
        envelope: &mut Envelope,
        clock: Clock,
        position: QueuePosition,
    ) -> Admission {
        let Some(route) = route_of(envelope) else {
            let arrivals = self.orders.entry(envelope.to).or_default();
            arrivals.retain(|arrival| *arrival > clock.now);
            return arrivals.try_push(position.0).map_or(Admission::Refuse, |()| Admission::Send);
        };
        let is_recent =
            |it: &&mut LatestMessage| (clock.now - it.sent) * IN_FLIGHT < it.position.0 - it.sent;
        if let Some(latest) = self.latest.get_mut(&route).filter(is_recent) {
            for id in envelope.message.fallen() {
                if !latest.deaths.contains(id) {
                    latest.deaths.push(*id);
                }
            }
            return Admission::RepeatEarlier(latest.position);
        }
        let earlier = self
            .latest
            .insert(route, LatestMessage { sent: clock.now, position, deaths: Vec::new() });
        for id in earlier.into_iter().flat_map(|it| it.deaths) {
            match &mut envelope.message {
                message if message.fallen().contains(&id) => {}
                Message::Report(report) => remember(&mut report.fallen, id),
                Message::SquadReport(report) => report.fallen.push(id),
                _ => {}
            }
        }
        Admission::Send
    }

    /// Those of this tick's arrivals that are to come again, each with when.
    pub fn repeats_of(&mut self, arrived: &[Envelope], clock: Clock) -> Vec<(Tick, Envelope)> {
        if !self.latest.is_empty() {
            for route in arrived.iter().filter_map(route_of) {
                if self.latest.get(&route).is_some_and(|it| it.position.0 <= clock.now) {
                    self.latest.remove(&route);
                }
            }
        }
        let again = |envelope: &Envelope| {
            let Repeat { every, .. } =
                envelope.repeat.filter(|it| clock.now + it.every <= it.until)?;
            let mut again = envelope.clone();
            // It stands for a later report, and an officer sets aside one that he has had before.
            let people = match &mut again.message {
                Message::Report(report) => std::slice::from_mut(&mut report.status),
                Message::SquadReport(report) => {
                    report.rolls.iter_mut().for_each(|it| it.common.dated += every);
                    &mut report.people
                }
                _ => &mut [],
            };
            people.iter_mut().for_each(|status| status.dated += every);
            Some((clock.now + every, again))
        };
        arrived.iter().filter_map(again).collect()
    }
}
