//! Messages for the dormant. One that calls for a decision wakes him first, and a dormant captain
//! passes a report straight up the chain.

use bevy::prelude::*;
use warhive_scenario::{Side, State, UnitId};

use super::body_minds::BodyMinds;
use crate::{
    core::{Clock, DormantTroops, Identity, Loss, Roster, Rules},
    knowledge::{Officer, Superiors},
    omniscient::{
        messaging::{Envelope, Message, MessageQueue, Outbox, SquadReport},
        sensing::Undelivered,
        world::TrueState,
    },
};

pub fn wake_for_messages(
    clock: Res<Clock>,
    message_queue: Res<MessageQueue>,
    mut dormant: ResMut<DormantTroops>,
) {
    let needs_thought = |envelope: &&Envelope| {
        dormant.find(envelope.to).is_some_and(|(men, row)| match &envelope.message {
            Message::Order(_) | Message::Mission(_) | Message::Errand(_) => true,
            Message::Signal { .. } | Message::Care => true,
            Message::RollCall { order, .. } => {
                order.is_some() && men.posture_of(row).state != State::Routed
            }
            // In the ranks, only a scenario's plan listens for a shout.
            Message::Alarm(_) => men.posture_of(row).detached,
            Message::Report(_) | Message::SquadReport(_) | Message::ReportToPassOn(_) => false,
            Message::Heard | Message::Leaving => false,
        })
    };
    let arriving =
        Side::BOTH.into_iter().flat_map(|side| message_queue.sides[side].arriving(*clock));
    let arriving = arriving.filter(|it| !message_queue.is_cut(it.from, it.to));
    let to_wake: Vec<_> = arriving.filter(needs_thought).map(|it| it.to).collect();
    dormant.wake_soon(to_wake);
}

/// The first officer above a dormant captain who can take in a report. Those between stand in the
/// same ranks as he does, so he knows which of them have fallen.
fn next_up(rules: &Rules, truth: &TrueState, unit: &Identity) -> Option<UnitId> {
    let order = &rules.scenario.orders_of_battle[unit.side];
    let superior = |id: &UnitId| order.deployed_unit(*id)?.superior;
    std::iter::successors(superior(&unit.id), superior).find(|&id| {
        let officer = truth.appearance(id);
        !officer.is_dormant && officer.fell.is_none()
    })
}

pub fn relay_messages(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    truth: Res<TrueState>,
    minds: Res<BodyMinds>,
    dormant: Res<DormantTroops>,
    message_queue: Res<MessageQueue>,
    mut undelivered: ResMut<Undelivered>,
    mut outbox: Outbox,
    mut units: Query<(&Identity, &mut Superiors, Option<&mut Officer>)>,
) {
    if undelivered.0.is_empty() {
        return;
    }
    outbox.one_unit(|outputs| {
        for Envelope { from, to, blur, message, .. } in undelivered.0.drain(..) {
            let Ok((unit, mut superiors, officer)) = units.get_mut(roster.entity(to)) else {
                continue;
            };
            let Some((men, _)) = dormant.find(to).filter(|_| !message_queue.is_cut(from, to))
            else {
                let why = if dormant.contains(to) { Loss::CutOff } else { Loss::Dead };
                message.lost(&rules, why).into_iter().for_each(|it| outputs.record(unit, it));
                continue;
            };
            if matches!(message, Message::ReportToPassOn(_)) {
                outputs.send(unit, from, Message::Heard);
            }
            let mut report: Box<SquadReport> = match (message, officer) {
                (Message::Report(own), Some(mut officer)) => {
                    if own.status.captain == Some(to) {
                        officer.squad.note(own.status, Some(from), clock.now);
                    }
                    Box::new((*own).into())
                }
                (Message::SquadReport(others) | Message::ReportToPassOn(others), Some(_)) => others,
                (Message::Leaving, Some(mut officer)) => {
                    officer.squad.release(from);
                    continue;
                }
                (Message::Heard, _) => {
                    superiors.note_answer(from, *clock);
                    continue;
                }
                (Message::RollCall { position, troops_left, .. }, _) => {
                    superiors.hear_from(from, position + blur, *clock);
                    superiors.troops_left = troops_left;
                    continue;
                }
                _ => continue,
            };
            report.blur(blur);
            report.author.get_or_insert(from);
            let commander =
                minds.get(&(men.side, men.group)).and_then(|it| it.superiors.living_commander());
            match (next_up(&rules, &truth, unit), commander) {
                (Some(officer), _) => outputs.send(unit, officer, Message::ReportToPassOn(report)),
                (None, Some(commander)) => {
                    outputs.send(unit, commander, Message::SquadReport(report))
                }
                (None, None) => {}
            }
        }
    });
}
