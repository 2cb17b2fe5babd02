//! One event, and the list of a tick's.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Rank, Side, UnitId};
use warhive_tactics::Tick;

use super::kind::EventKind;
use crate::core::{
    clock::Clock,
    rules::Rules,
    unit::{Body, Identity, Roster},
};

/// A list that is refilled on each tick keeps room for this many items. An order to a whole army
/// needs far more, but only once.
pub const KEPT_ROOM: usize = 8_192;

/// Something that happened. It serialises as one line of `--events`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// When it happened. The first tick is 1.
    pub tick: u32,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
    /// The side that did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The unit that did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<UnitId>,
    /// That unit's rank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<Rank>,
    /// Where that unit is, for a blow, a hit by a missile, a death, a capture, a rout or a flight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Vec2>,
    /// The name of its group, for the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<Arc<str>>,
    /// With a `resolution` above 1, how many men it is about. A unit may lose some of its men and stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub men: Option<u32>,
}

impl Event {
    pub(crate) fn by_unit(tick: u32, unit: &Identity, kind: EventKind) -> Self {
        Self {
            unit: Some(unit.id),
            rank: Some(unit.rank),
            ..Self::by_side(tick, Some(unit.side), kind)
        }
    }

    pub(super) fn placed(self, rules: &Rules, unit: &Identity, body: &Body) -> Self {
        let group = unit.group.map(|it| rules.group_names[unit.side][usize::from(it)].clone());
        Self { position: Some(body.position), group, ..self }
    }

    #[doc(hidden)]
    pub fn by_side(tick: u32, side: Option<Side>, kind: EventKind) -> Self {
        Self { tick, kind, side, unit: None, rank: None, position: None, group: None, men: None }
    }
}

/// The events of this tick so far, or between steps those of the last.
#[derive(Resource, Clone, Default)]
pub struct Events {
    tick: Tick,
    pub list: Vec<Event>,
}

impl Events {
    pub fn record(&mut self, unit: &Identity, kind: EventKind) {
        self.list.push(Event::by_unit(self.tick, unit, kind));
    }
}

pub fn forget_events(clock: Res<Clock>, mut events: ResMut<Events>) {
    events.tick = clock.now;
    events.list.clear();
    events.list.shrink_to(KEPT_ROOM);
}

/// Says where each of this tick's fighting took place.
pub fn place_events(
    rules: Res<Rules>,
    roster: Res<Roster>,
    mut events: ResMut<Events>,
    units: Query<(&Identity, &Body)>,
) {
    use EventKind::*;
    for event in &mut events.list {
        let is_placed = matches!(
            event.kind,
            Blow { .. }
                | MissileHit { .. }
                | Death { .. }
                | Capture { .. }
                | Rout { .. }
                | Fled
                | Arrived
                | Clash
                | Pierced
                | GaveGround
                | Outflanked { .. }
                | Pursuit
        );
        if let Some(Ok((unit, body))) =
            event.unit.filter(|_| is_placed).map(|id| units.get(roster.entity(id)))
        {
            *event = event.clone().placed(&rules, unit, body);
        }
    }
}

/// An event that does not say how many men it is about is about all of its unit's.
pub fn count_men(roster: Res<Roster>, mut events: ResMut<Events>, units: Query<&Body>) {
    for event in events.list.iter_mut().filter(|it| it.men.is_none()) {
        event.men =
            event.unit.and_then(|id| units.get(roster.entity(id)).ok()).map(|it| it.men.into());
    }
}
