//! The log's lines about the orders that plans and people send. An order has a fate for each unit
//! that it goes to, and the log tells the first of each kind.

use std::{collections::VecDeque, sync::Arc};

use crate::{
    scenario::{State, UnitId},
    sim::{Battle, Event, EventKind, Loss, OrderNote, Refusal},
};

const MOST_REMEMBERED: usize = 256;

/// An order that arrives sooner than this, in seconds, gets no line for that.
const PROMPT: f32 = 3.0;

#[derive(Clone, Debug)]
struct Sent {
    key: (UnitId, u32),
    to: Arc<str>,
    /// The kinds of fate that have been told.
    told: Vec<std::mem::Discriminant<EventKind>>,
}

#[derive(Clone, Debug, Default)]
pub struct Dispatches(VecDeque<Sent>);

impl Dispatches {
    /// An event in words, and whether it is a turning point.
    pub fn tell(&mut self, battle: &Battle, event: &Event) -> Option<(String, bool)> {
        let order = note_of(&event.kind).filter(|order| order.scripted)?;
        let OrderNote { sender, number, action, .. } = order;
        let (unit, sender) = (battle.unit(event.unit?), battle.unit(*sender));
        let is_notable = sender.rank == crate::Rank::General || sender.given_name.is_some();
        if let EventKind::OrderSent { to, priority, .. } = &event.kind {
            self.0.truncate(MOST_REMEMBERED);
            self.0.push_front(Sent { key: (sender.id, *number), to: to.clone(), told: Vec::new() });
            let verb = if priority.is_some() { "orders" } else { "signals" };
            return Some((format!("{} {verb} {to}: {action}", sender.name()), is_notable));
        }

        let sent = self.0.iter_mut().find(|sent| sent.key == (sender.id, *number))?;
        let fate = std::mem::discriminant(&event.kind);
        if sent.told.contains(&fate)
            || matches!(event.kind, EventKind::OrderLost { why: Loss::Dead, .. } if *sent.to != unit.name())
        {
            return None;
        }
        sent.told.push(fate);
        // One courier goes to a whole group.
        let whom = if unit.group == Some(&sent.to) { sent.to.to_string() } else { unit.name() };
        let word = format!("the word from {}", sender.name());
        let text = match event.kind {
            EventKind::OrderLost { why: Loss::Dead, .. } => format!("{word} finds {whom} dead"),
            EventKind::OrderLost { range, .. } => {
                format!("{word} never reaches {whom}, {range:.0} m away")
            }
            EventKind::OrderObeyed { delay, .. } if delay >= PROMPT => {
                format!("{word} reaches {whom} after {delay:.0} s")
            }
            EventKind::OrderRefused { why, state, .. } => {
                return Some((
                    format!("{} refuses {action}: {}", unit.name(), refusal(why, state)),
                    false,
                ));
            }
            _ => return None,
        };
        Some((text, is_notable))
    }
}

fn refusal(why: Refusal, state: State) -> &'static str {
    match (why, state) {
        (Refusal::Driven, _) => "a person is driving him",
        (Refusal::HoldsWeightierOrder, _) => "he holds a weightier order",
        (_, State::Attack | State::Defend) => "he is in a fight",
        (_, State::Retreating | State::Flee) => "he is in flight",
        _ => "it is not urgent enough",
    }
}

/// The order that an event is about, if it is about one.
pub fn note_of(event: &EventKind) -> Option<&OrderNote> {
    match event {
        EventKind::OrderSent { order, .. }
        | EventKind::OrderLost { order, .. }
        | EventKind::OrderRefused { order, .. }
        | EventKind::OrderObeyed { order, .. }
        | EventKind::SignalHeard { order } => Some(order),
        _ => None,
    }
}
