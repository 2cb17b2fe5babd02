//! Carries out the outputs that wait for the end of the tick: dispatches and waggle dances.

use bevy::prelude::*;
use warhive_scenario::UnitId;

use crate::{
    core::{Clock, EventKind, Events, Identity, Roster, Rules},
    knowledge::{SharedBlackboards, Superiors},
    omniscient::{
        messaging::{Addressee, Deferred, MessageQueue, PendingOutputs},
        world::{Appearance, TrueState},
    },
};

/// Their events take the places in the tick at which the outputs were left.
pub fn carry_out_deferred(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut pending: ResMut<PendingOutputs>,
    mut message_queue: ResMut<MessageQueue>,
    mut boards: ResMut<SharedBlackboards>,
    mut events: ResMut<Events>,
    truth: Res<TrueState>,
    units: Query<(&Identity, &Superiors)>,
) {
    let Some(&(mut merged, ..)) = pending.deferred.first() else { return };
    let mut later = events.list.split_off(merged).into_iter();
    let find = |id: UnitId| {
        let (unit, superiors) = units.get(*roster.0.get(id.index())?).ok()?;
        let Appearance { position, fell, is_dormant, .. } = truth.appearance(id);
        let captain = superiors.captain.map(|captain| captain.id);
        Some(Addressee { unit, position, has_fallen: fell.is_some(), is_dormant, captain })
    };
    for (place, unit, output) in pending.deferred.drain(..) {
        events.list.extend(later.by_ref().take(place - merged));
        merged = place;
        match output {
            Deferred::Dispatch(dispatch) => {
                dispatch.carry(&rules, *clock, &unit, find, &mut message_queue, &mut events.list);
            }
            Deferred::WaggleDance(note) => {
                let (site, amount, news) =
                    (note.site, note.amount, boards[unit.side].note_site(note));
                events.record(&unit, EventKind::WaggleDance { site, amount, news });
            }
        }
    }
    events.list.extend(later);
}
