//! When the commander is believed dead, the senior captain takes his place. The heirs are named in
//! the commander's bulletin, by `side_command`, and each unit keeps them in its `Superiors`.

use bevy::prelude::*;
use warhive_scenario::{PerSide, Side, UnitId};

use crate::{
    core::{Clock, EventKind, Events, Identity, Roster, Rules, ThinkSchedule},
    knowledge::{Officer, SharedBlackboards, SituationMap, Superiors},
};

pub fn succeed_dead_commander(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut boards: ResMut<SharedBlackboards>,
    mut events: ResMut<Events>,
    mut officers: Query<(&ThinkSchedule, &Identity, &mut Superiors, &mut Officer)>,
) {
    let mut claimants = PerSide::<Option<UnitId>>::default();
    for (_, unit, superiors, _) in officers.iter().filter(|(schedule, ..)| schedule.looks) {
        let messages = &rules.army(unit.side).messages;
        let board = &boards[unit.side];
        // Each heir waits for those before him until they too must be presumed dead.
        let wait = f32::from(superiors.heirs_before) * (messages.silence + messages.interval);
        let claims = superiors
            .leaderless_for(*clock, messages.silence)
            .is_some_and(|seconds| seconds >= wait);
        // A claim is a write to the shared blackboard. It fails while someone else writes there,
        // so that a captain who is merely cut off cannot split the side in two.
        let is_vacant = superiors.living_commander().is_none()
            && superiors.commander.id == board.commander
            || clock.since(board.latest().sent) > 2.0 * messages.interval;
        if claims && is_vacant && unit.id != board.commander {
            let senior = claimants[unit.side].get_or_insert(unit.id);
            *senior = unit.id.min(*senior);
        }
    }
    for id in Side::BOTH.into_iter().filter_map(|side| claimants[side]) {
        if let Ok((_, unit, mut superiors, mut officer)) = officers.get_mut(roster.entity(id)) {
            boards[unit.side].commander = id;
            superiors.take_command(unit, *clock);
            officer.situation = Some(Box::new(SituationMap::new(*clock)));
            officer.stand_began = None;
            events.record(unit, EventKind::Succession);
        }
    }
}
