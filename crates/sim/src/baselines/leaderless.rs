//! The `Leaderless` control. With no officers, whoever finds the enemy calls the rest through the
//! shared blackboard.

use bevy::prelude::*;
use warhive_scenario::{Opening, OrderKind, Side};

use crate::{
    core::{Body, Clock, EventKind, Events, Identity, Rules, ThinkSchedule},
    knowledge::{Blackboard, SharedBlackboards},
    omniscient::messaging::{Bulletin, StandingOrder},
};

pub fn call_the_swarm(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut boards: ResMut<SharedBlackboards>,
    mut events: ResMut<Events>,
    units: Query<(&ThinkSchedule, &Identity, &Body, &Blackboard)>,
) {
    for side in Side::BOTH.into_iter().filter(|&side| !rules.settings.has_officers(side)) {
        let (army, base, board) = (rules.army(side), rules.terrain.base(side), &mut boards[side]);
        let (last, quiet) = (board.latest().clone(), clock.since(board.latest().sent));
        if quiet < army.messages.interval {
            continue;
        }
        let is_threat = |enemy: Vec2, body: &Body| {
            enemy.distance(base.yard) <= base.radius + army.command.alarm_range
                || (last.order.kind == OrderKind::Muster
                    && enemy.distance(body.position) <= army.command.charge_range)
        };
        let looking =
            units.iter().filter(|(schedule, unit, ..)| schedule.looks && unit.side == side);
        let callers = looking.filter_map(|(_, unit, body, blackboard)| {
            let enemy = blackboard.nearest_in_sight().map(|enemy| enemy.position);
            let has_cause = (rules.assaults(side) && blackboard.enemy_base.is_some())
                || enemy.is_some_and(|enemy| is_threat(enemy, body));
            has_cause.then_some((unit, body.position, enemy, blackboard.enemy_base))
        });
        let order = |kind| StandingOrder { kind, issued: clock.now, number: 0, line: None };
        let is_called = last.order.kind == OrderKind::Charge;
        let call_fades =
            is_called && quiet > army.messages.silence && rules.settings.opening == Opening::Forage;
        let bulletin = match callers.min_by_key(|(unit, _, enemy, _)| (enemy.is_none(), unit.id)) {
            Some((unit, origin, objective, enemy_base)) => {
                if !is_called {
                    events.record(unit, EventKind::CallToArms);
                }
                let order = if is_called { last.order } else { order(OrderKind::Charge) };
                Bulletin { sender: unit.id, origin, order, objective, enemy_base, ..last }
            }
            None if call_fades => {
                Bulletin { order: order(OrderKind::Forage), objective: None, ..last }
            }
            None => continue,
        };
        board.post(Bulletin { sent: clock.now, ..bulletin }, &rules, side, *clock);
    }
}
