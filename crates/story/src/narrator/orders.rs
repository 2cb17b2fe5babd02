//! The log's lines about the orders that plans and people send. An order has a fate for each unit
//! that it goes to, and the log tells the first of each kind.

use std::{collections::VecDeque, sync::Arc};

use warhive_scenario::{Named, OrderKind, State, UnitId};
use warhive_sim::{Battle, Event, EventKind, Loss, OrderNote, Refusal};

const MOST_REMEMBERED: usize = 256;

/// The same order within this many seconds is an echo, and no turning point.
const REPEAT_SECONDS: f64 = 5.0;

/// An order that arrives sooner than this, in seconds, gets no line for that.
const PROMPT: f32 = 3.0;

#[derive(Clone, Debug)]
struct NarratedOrder {
    key: (UnitId, u32),
    to: Arc<str>,
    action: Arc<str>,
    seconds: f64,
    /// Whether it is news, and not what someone has only just sent.
    is_notable: bool,
    /// The kinds of fate that have been told.
    told: Vec<std::mem::Discriminant<EventKind>>,
}

#[derive(Clone, Debug, Default)]
pub struct OrderNarrator(VecDeque<NarratedOrder>);

impl OrderNarrator {
    /// An event in words, and whether it is a turning point.
    pub fn describe(&mut self, battle: &Battle, event: &Event) -> Option<(String, bool)> {
        let order = note_of(&event.kind)?;
        let OrderNote { sender, number, action, .. } = order;
        let (unit, sender) = (battle.unit(event.unit?), battle.unit(*sender));
        if let EventKind::OrderSent { to, priority, .. } = &event.kind {
            let seconds = battle.seconds();
            let mut recent =
                self.0.iter().take_while(|sent| seconds - sent.seconds < REPEAT_SECONDS);
            let is_notable = !recent.any(|sent| sent.action == *action && sent.to == *to);
            let (key, told) = ((sender.id, *number), Vec::new());
            self.0.truncate(MOST_REMEMBERED);
            self.0.push_front(NarratedOrder {
                key,
                to: to.clone(),
                action: action.clone(),
                seconds,
                is_notable,
                told,
            });
            let verb = if priority.is_some() { "orders" } else { "signals" };
            return order
                .scripted
                .then(|| (format!("{} {verb} {to}: {action}", sender.name()), is_notable));
        }
        // A built-in order has a line of its own, which says nothing of those who keep to a plan.
        let keeps_to_plan =
            matches!(event.kind, EventKind::OrderRefused { why: Refusal::HoldsWeightierOrder, .. })
                && unit.group.is_some()
                && unit.order != Some(OrderKind::Retreat.name());
        if !(order.scripted || (keeps_to_plan && sender.commands_side)) {
            return None;
        }

        let sent = self.0.iter_mut().find(|sent| sent.key == (sender.id, *number))?;
        let fate = std::mem::discriminant(&event.kind);
        if sent.told.contains(&fate)
            || matches!(event.kind, EventKind::OrderLost { why: Loss::Dead, .. } if *sent.to != unit.name())
        {
            return None;
        }
        sent.told.push(fate);
        // One message goes to a whole group.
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
                let who =
                    unit.group.map_or(unit.name(), |group| format!("{} of {group}", unit.name()));
                format!("{who} refuses {action}: {}", refusal(why, state))
            }
            _ => return None,
        };
        Some((text, sent.is_notable))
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
