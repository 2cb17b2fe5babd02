//! The events that other programs' systems record.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::{ecs::system::SystemParam, prelude::*};
use warhive_scenario::UnitId;

use super::{
    kind::EventKind,
    list::{Event, Events},
};
use crate::core::{
    clock::Clock,
    rules::Rules,
    unit::{Body, Identity, Roster},
};

/// Those of this tick, each with its unit, name and text. The lock spares systems that record them an order.
#[derive(Resource, Default)]
pub struct CustomEvents(Mutex<Vec<(Option<UnitId>, Arc<str>, Arc<str>)>>);

/// Records events of your own: a parameter for your systems. Each is an [`EventKind::Custom`] of this tick,
/// and its text is a line of the log.
#[derive(SystemParam)]
pub struct EventLog<'w> {
    pending: Res<'w, CustomEvents>,
}

impl EventLog<'_> {
    fn push(&self, unit: Option<UnitId>, name: &str, text: Arc<str>) {
        self.pending.0.lock().unwrap_or_else(PoisonError::into_inner).push((
            unit,
            name.into(),
            text,
        ));
    }

    /// Something that is of neither side. `name` is for programs, and `text` for people.
    pub fn record(&self, name: &str, text: impl Into<Arc<str>>) {
        self.push(None, name, text.into());
    }

    /// Something that befalls one unit. The event has its side, its group and its position.
    pub fn record_for(&self, unit: &Identity, name: &str, text: impl Into<Arc<str>>) {
        self.push(Some(unit.id), name, text.into());
    }
}

/// They are sorted, so the order of a query cannot show in them.
pub fn list_custom_events(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut pending: ResMut<CustomEvents>,
    mut events: ResMut<Events>,
    units: Query<(&Identity, &Body)>,
) {
    let pending = pending.0.get_mut().unwrap_or_else(PoisonError::into_inner);
    pending.sort();
    let event = |(id, name, text): (Option<UnitId>, _, _)| {
        let kind = EventKind::Custom { name, text };
        match id.and_then(|it| units.get(*roster.0.get(it.index())?).ok()) {
            Some((unit, body)) => Event::by_unit(clock.now, unit, kind).placed(&rules, unit, body),
            None => Event::by_side(clock.now, None, kind),
        }
    };
    let end = events.list.pop_if(|it| matches!(it.kind, EventKind::End { .. }));
    events.list.extend(pending.drain(..).map(event).chain(end));
}
