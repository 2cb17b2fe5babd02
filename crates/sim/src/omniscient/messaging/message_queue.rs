//! Messages in flight. `channel` decides which arrive, and when.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{PerSide, UnitId};
use warhive_tactics::Tick;

use super::{
    backlog::{Admission, Backlog},
    channel::Channel,
    envelope::{Envelope, Interference, Repeat},
    message::Message,
};
use crate::core::Clock;

/// One side's messages, by the tick of arrival and then in the order of sending.
#[derive(Clone, Default, Serialize)]
pub struct SideQueue {
    pub(super) arrivals: BTreeMap<Tick, Vec<Envelope>>,
    backlog: Backlog,
}

#[derive(Resource, Clone, Default, Serialize)]
pub struct MessageQueue {
    pub sides: PerSide<SideQueue>,
    /// Those whom an intervention has cut off.
    pub cut_off: BTreeSet<UnitId>,
}

impl MessageQueue {
    pub fn is_cut(&self, from: UnitId, to: UnitId) -> bool {
        from != to && (self.cut_off.contains(&from) || self.cut_off.contains(&to))
    }

    /// Each message's sender and receiver, how far along it is, and whether it is an order.
    pub fn in_flight(&self, clock: Clock) -> impl Iterator<Item = (UnitId, UnitId, f32, bool)> {
        let sides =
            warhive_scenario::Side::BOTH.into_iter().flat_map(|side| &self.sides[side].arrivals);
        sides.flat_map(move |(&arrival, envelopes)| {
            envelopes.iter().map(move |it| {
                let along = (clock.now - it.sent) as f32 / (arrival - it.sent) as f32;
                (
                    it.from,
                    it.to,
                    along,
                    matches!(
                        it.message,
                        Message::Order(_) | Message::Mission(_) | Message::Signal { .. }
                    ),
                )
            })
        })
    }
}

impl SideQueue {
    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.arrivals.values().map(Vec::len).sum()
    }

    pub fn arriving(&self, clock: Clock) -> &[Envelope] {
        self.arrivals.get(&clock.now).map_or(&[], Vec::as_slice)
    }

    pub fn take_arrivals(&mut self, clock: Clock) -> Vec<Envelope> {
        let mut arrived = self.arrivals.remove(&clock.now).unwrap_or_default();
        for (arrival, again) in self.backlog.repeats_of(&arrived, clock) {
            self.arrivals.entry(arrival).or_default().push(again);
        }
        for mut held in arrived.extract_if(.., |it| it.interference.is_some()) {
            if let Some(Interference::Delayed(ticks)) = held.interference.take() {
                let later = self.arrivals.entry(clock.now.saturating_add(ticks)).or_default();
                later.push(Envelope { repeat: None, ..held });
            }
        }
        arrived
    }

    /// Takes a message that is not lost on the way. Returns false if there is no room for it.
    pub fn put(
        &mut self,
        clock: Clock,
        channel: &Channel,
        from: UnitId,
        to: UnitId,
        blur: Vec2,
        message: Message,
    ) -> bool {
        let arrival = clock.after(channel.delay()).max(clock.now + 1);
        let mut envelope =
            Envelope { from, to, sent: clock.now, blur, message, repeat: None, interference: None };
        if channel.is_slow() {
            let index = self.arrivals.get(&arrival).map_or(0, Vec::len);
            match self.backlog.admit(&mut envelope, clock, (arrival, index)) {
                Admission::Send => {}
                Admission::Refuse => return false,
                Admission::RepeatEarlier((tick, index)) => {
                    let repeat =
                        Repeat { every: clock.ticks(channel.interval()).max(1), until: arrival };
                    let due = self.arrivals.get_mut(&tick).expect("it is still on its way");
                    due[index].repeat = Some(repeat);
                    return true;
                }
            }
        }
        self.arrivals.entry(arrival).or_default().push(envelope);
        true
    }
}
