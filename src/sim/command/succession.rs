//! When the commander is believed dead, the senior captain takes his place.

use bevy::prelude::*;

use super::{
    board::Boards,
    chain::Chain,
    officer::{Ledger, Officer},
};
use crate::{
    scenario::{PerSide, Side},
    sim::{
        EventKind, UnitId,
        agent::attention::Attention,
        clock::Clock,
        outbox::Outbox,
        rules::Rules,
        unit::{Identity, Roster},
    },
};

pub fn succeed(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut boards: ResMut<Boards>,
    mut outbox: ResMut<Outbox>,
    mut officers: Query<(&Attention, &Identity, &mut Chain, &mut Officer)>,
) {
    let mut claimants = PerSide::<Option<UnitId>>::default();
    for (_, unit, chain, _) in officers.iter().filter(|(attention, ..)| attention.looks) {
        let messages = &rules.army(unit.side).messages;
        let board = &boards[unit.side];
        // Each heir waits for those before him until they too must be presumed dead.
        let wait = f32::from(chain.heirs_before) * (messages.silence + messages.interval);
        let claims =
            chain.leaderless_for(*clock, messages.silence).is_some_and(|seconds| seconds >= wait);
        // A claim is a write to the shared blackboard. It fails while someone else writes there,
        // so that a captain who is merely cut off cannot split the side in two.
        let is_vacant = chain.living_commander().is_none() && chain.commander.id == board.commander
            || clock.since(board.latest().sent) > 2.0 * messages.interval;
        if claims && is_vacant && unit.id != board.commander {
            let senior = claimants[unit.side].get_or_insert(unit.id);
            *senior = unit.id.min(*senior);
        }
    }
    for id in Side::BOTH.into_iter().filter_map(|side| claimants[side]) {
        if let Ok((_, unit, mut chain, mut officer)) = officers.get_mut(roster.entity(id)) {
            boards[unit.side].commander = id;
            chain.take_command(unit, *clock);
            officer.ledger = Some(Box::new(Ledger::new(*clock)));
            officer.stand_began = None;
            outbox.tray.record(unit, EventKind::Succession);
        }
    }
}
