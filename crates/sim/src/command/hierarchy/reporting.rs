//! Regular word up and down the chain: reports to captains, theirs to the commander, and each
//! captain's roll call.

use bevy::prelude::*;
use warhive_scenario::{OrderKind, Rank, State};

use crate::{
    agent::Mind,
    core::{Body, Clock, Identity, Response, Rules, ThinkSchedule, Units, remember},
    knowledge::{Blackboard, Officer, Orders, Superiors},
    omniscient::messaging::{Message, Outbox, Outputs, Report, SquadReport, Status},
};

/// A unit this near to its place in the line, in metres, reports that it is in place.
pub const IN_PLACE: f32 = 3.0;

/// An officer gathers the reports of those under him for this share of an interval.
const GATHERS: f32 = 0.2;

/// A unit reports a blow or a missile for this many seconds.
pub const LATELY: f32 = 5.0;

pub fn status_of(
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    body: &Body,
    superiors: &Superiors,
    orders: &Orders,
    mind: &Mind,
) -> Status {
    let kind = rules.kind(unit);
    let is_recent = |then| clock.since(then) <= LATELY;
    Status {
        id: unit.id,
        rank: unit.rank,
        captain: superiors.captain.map(|captain| captain.id),
        group: unit.group,
        position: body.position,
        facing: body.facing,
        dated: clock.now,
        fights: kind.fights,
        is_harvester: kind.gathers && !kind.fights,
        injured: rules.is_injured(unit, body.health),
        withdrawn: orders.is_withdrawn() || mind.state == State::Routed,
        detached: orders.follows_a_script(),
        is_courier: orders.errand.is_some(),
        is_fighting: body.last_strike.is_some_and(is_recent) && mind.state != State::Shoot,
        has_arrived: mind.has_arrived,
        ammunition: (100 * u64::from(body.ammunition) / u64::from(kind.missile.ammunition.max(1)))
            as u8,
        task: orders.task.as_ref().map(|held| (held.task.issued, held.task.step)),
        shot_from: mind
            .shot_from
            .filter(|&(_, when)| is_recent(when) && body.ammunition == 0)
            .map(|it| it.0),
        in_place: mind.is_dressed
            || orders
                .course()
                .is_some_and(|course| course.position(clock).distance(body.position) <= IN_PLACE),
    }
}

/// Tells each of a captain's people where he is, and repeats any order of his that he still
/// holds himself, in case it was lost.
fn send_roll_call(
    unit: &Identity,
    body: &Body,
    troops_left: f32,
    orders: &Orders,
    officer: &Officer,
    outputs: &mut Outputs,
) {
    // A line has no place for someone who comes to it late.
    let order = orders.held.filter(|order| {
        order.sender == unit.id
            && order.rank == Rank::Captain
            && order.kind != OrderKind::Gather
            && !order.is_call
    });
    for status in officer.squad.everyone() {
        let order = order.filter(|order| order.is_for(status)).map(Box::new);
        outputs.send(
            unit,
            status.id,
            Message::RollCall { position: body.position, troops_left, order },
        );
    }
}

/// Sums a captain's report with those that he holds, for whoever is over him.
fn summed(mut report: SquadReport, officer: &mut Officer, superiors: &Superiors) -> Message {
    if !officer.to_pass_on.is_empty() {
        report.sum(std::mem::take(&mut officer.to_pass_on));
    }
    // Thousands of these are on their way at once.
    report.people.shrink_to_fit();
    report.enemies.shrink_to_fit();
    match superiors.over {
        Some(_) => Message::ReportToPassOn(Box::new(report)),
        None => Message::SquadReport(Box::new(report)),
    }
}

pub fn report(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut outbox: Outbox,
    mut units: Units<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Orders,
        &Mind,
        &mut Blackboard,
        &mut Superiors,
        Option<&mut Officer>,
    )>,
) {
    let clock = *clock;
    outbox.each_unit(
        &mut units,
        |it| it.0.looks,
        |(_, unit, body, orders, mind, blackboard, superiors, officer), outputs| {
            let messages = &rules.army(unit.side).messages;
            superiors.pass_over_the_silent(&rules, clock, unit);
            if !superiors.report_is_due(clock, blackboard)
                || !rules.settings.has_officers(unit.side)
            {
                let is_due = |it: &&mut Officer| {
                    !it.to_pass_on.is_empty()
                        && clock.since(it.held_since) >= GATHERS * messages.interval
                };
                if let Some((officer, superior)) = officer.filter(is_due).zip(superiors.superior())
                {
                    outputs.send(unit, superior, summed(default(), officer, superiors));
                }
                return;
            }
            superiors.next_report = clock.after(messages.interval);
            blackboard.has_news = false;
            let status = status_of(&rules, clock, unit, body, superiors, orders, mind);
            let mut fallen = blackboard.fallen.take();
            // Whoever knows that the commander is dead goes on saying so until there is a new one.
            if superiors.living_commander().is_none() && !fallen.contains(&superiors.commander.id) {
                remember(&mut fallen, superiors.commander.id);
            }
            let enemy_base = blackboard.enemy_base;

            let message = match officer {
                None => {
                    let enemies = blackboard.in_sight().copied().collect();
                    Message::Report(Box::new(Report { status, enemies, fallen, enemy_base }))
                }
                Some(officer) => {
                    let fallen =
                        officer.squad.purge(clock, messages.silence).chain(fallen).collect();
                    superiors.troops_left =
                        officer.share_left(clock, rules.army(unit.side), unit.id);
                    send_roll_call(unit, body, superiors.troops_left, orders, officer, outputs);
                    let mut enemies = std::mem::take(&mut officer.census);
                    let passes = matches!(officer.response, Some((Response::Pass, _)));
                    match passes || orders.is_called_to_arms() {
                        true => enemies.extend_from_slice(&officer.tracked),
                        false => enemies.clear(),
                    }
                    let people = officer.squad.everyone().copied().chain([status]).collect();
                    // The commander sends his own to himself, and so writes himself into his situation map.
                    summed(
                        SquadReport { people, enemies, fallen, enemy_base, ..default() },
                        officer,
                        superiors,
                    )
                }
            };
            if let Some(superior) = superiors.superior() {
                outputs.send(unit, superior, message);
            }
        },
    );
}
