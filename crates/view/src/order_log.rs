//! What has become of the latest orders of whoever a person is playing.

use std::{collections::VecDeque, sync::Arc};

use warhive_scenario::UnitId;
use warhive_sim::{Battle, EventKind};
use warhive_story::note_of;

const MOST_KEPT: usize = 8;

pub struct OrderLogEntry {
    key: (UnitId, u32),
    pub action: Arc<str>,
    pub to: Arc<str>,
    receivers: u32,
    /// Each unit's latest fate, by its place in [`FATES`].
    fates: std::collections::BTreeMap<UnitId, usize>,
}

const FATES: [&str; 4] = ["obeyed", "heard", "refused", "lost"];

impl OrderLogEntry {
    /// As in "12 obeyed, 3 refused, 5 on the way".
    pub fn fates(&self) -> String {
        let counts = FATES
            .iter()
            .enumerate()
            .map(|(fate, word)| (self.fates.values().filter(|&&it| it == fate).count(), *word));
        let on_the_way = (self.receivers as usize).saturating_sub(self.fates.len());
        let counts = counts.chain([(on_the_way, "on the way")]).filter(|(count, _)| *count > 0);
        let parts: Vec<_> = counts.map(|(count, word)| format!("{count} {word}")).collect();
        if parts.is_empty() { "nobody to take it".into() } else { parts.join(", ") }
    }
}

/// The newest first.
#[derive(Default)]
pub struct OrderLog(VecDeque<OrderLogEntry>);

impl OrderLog {
    pub fn note(&mut self, battle: &Battle) {
        for event in battle.events() {
            let (Some(order), Some(unit)) = (note_of(&event.kind), event.unit) else { continue };
            let key = (order.sender, order.number);
            let fate = match &event.kind {
                EventKind::OrderSent { to, receivers, .. } => {
                    if battle.unit(unit).is_driven {
                        let (action, to) = (order.action.clone(), to.clone());
                        self.0.push_front(OrderLogEntry {
                            key,
                            action,
                            to,
                            receivers: *receivers,
                            fates: Default::default(),
                        });
                        self.0.truncate(MOST_KEPT);
                    }
                    continue;
                }
                EventKind::OrderObeyed { .. } => 0,
                EventKind::SignalHeard { .. } => 1,
                EventKind::OrderRefused { .. } => 2,
                _ => 3,
            };
            if let Some(entry) = self.0.iter_mut().find(|entry| entry.key == key) {
                entry.fates.insert(unit, fate);
            }
        }
    }

    pub fn sent_by(&self, officer: UnitId) -> impl Iterator<Item = &OrderLogEntry> {
        self.0.iter().filter(move |entry| entry.key.0 == officer)
    }
}
