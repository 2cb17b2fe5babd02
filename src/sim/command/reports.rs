//! Regular word up and down the chain: reports to captains, totals to the commander, and each
//! captain's roll call.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;

use super::{chain::Chain, officer::Officer, orders::Orders, post::Message, roll::Status};
use crate::scenario::{Mode, OrderKind, State};
use crate::sim::{
    Rank, Response, UnitId,
    agent::{
        attention::Attention,
        blackboard::{ATTENDED, Blackboard, Contact},
        director::Mind,
    },
    clock::Clock,
    outbox::{Outbox, Tray},
    rules::Rules,
    unit::{Body, Identity, Sides},
};

/// A unit this near to its place in the line, in metres, reports that it is in place.
const IN_PLACE: f32 = 3.0;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    status: Status,
    enemies: ArrayVec<Contact, ATTENDED>,
    fallen: ArrayVec<UnitId, 4>,
    enemy_base: Option<Vec2>,
}

/// Totals name each unit, so that one who changes captain, or an enemy seen by two, counts once.
#[derive(Clone, Debug, Serialize)]
pub struct Totals {
    people: Vec<Status>,
    enemies: Vec<Contact>,
    fallen: Vec<UnitId>,
    enemy_base: Option<Vec2>,
}

/// What an officer takes from either.
pub struct News<'a> {
    pub people: &'a [Status],
    pub enemies: &'a [Contact],
    pub fallen: &'a [UnitId],
    pub enemy_base: Option<Vec2>,
}

impl Report {
    pub fn news(&self) -> News<'_> {
        News {
            people: std::slice::from_ref(&self.status),
            enemies: &self.enemies,
            fallen: &self.fallen,
            enemy_base: self.enemy_base,
        }
    }
}

impl Totals {
    pub fn news(&self) -> News<'_> {
        News {
            people: &self.people,
            enemies: &self.enemies,
            fallen: &self.fallen,
            enemy_base: self.enemy_base,
        }
    }
}

pub fn status_of(
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    body: &Body,
    chain: &Chain,
    orders: &Orders,
    mind: &Mind,
) -> Status {
    let kind = rules.kind(unit);
    Status {
        id: unit.id,
        rank: unit.rank,
        captain: chain.captain.map(|captain| captain.id),
        group: unit.group,
        position: body.position,
        facing: body.facing,
        dated: clock.now,
        fights: kind.fights,
        is_harvester: kind.gathers && !kind.fights,
        injured: rules.is_injured(unit, body.health),
        withdrawn: orders.is_withdrawn() || mind.state == State::Routed,
        detached: orders.is_detached(),
        in_place: orders
            .course()
            .is_some_and(|course| course.position(clock).distance(body.position) <= IN_PLACE),
    }
}

pub fn is_due(clock: Clock, chain: &Chain, blackboard: &Blackboard) -> bool {
    clock.now >= chain.next_report || blackboard.has_news
}

/// Tells each of a captain's people where he is, and repeats any order of his that he still
/// holds himself, in case it was lost.
fn call_roll(
    unit: &Identity,
    body: &Body,
    troops_left: f32,
    orders: &Orders,
    officer: &Officer,
    tray: &mut Tray,
) {
    // A line has no place for someone who comes to it late.
    let order = orders.held.filter(|order| {
        order.sender == unit.id && order.rank == Rank::Captain && order.kind != OrderKind::Gather
    });
    for status in officer.squad.everyone() {
        let order = order.filter(|order| order.is_for(status));
        tray.send(unit, status.id, Message::RollCall(body.position, troops_left, order));
    }
}

pub fn report(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut outbox: ResMut<Outbox>,
    mut units: Sides<(
        &Attention,
        &Identity,
        &Body,
        &Orders,
        &Mind,
        &mut Blackboard,
        &mut Chain,
        Option<&mut Officer>,
    )>,
) {
    let clock = *clock;
    outbox.each_unit(
        &mut units,
        |it| it.0.looks,
        |(_, unit, body, orders, mind, mut blackboard, mut chain, officer), tray| {
            if !is_due(clock, &chain, &blackboard) || rules.mode(unit.side) == Mode::Leaderless {
                return;
            }
            let messages = &rules.army(unit.side).messages;
            chain.next_report = clock.after(messages.interval);
            blackboard.has_news = false;
            let status = status_of(&rules, clock, unit, body, &chain, orders, mind);
            let mut fallen = blackboard.fallen.take();
            // Whoever knows that the commander is dead goes on saying so until there is a new one.
            if chain.living_commander().is_none() && !fallen.contains(&chain.commander.id) {
                crate::sim::unit::remember(&mut fallen, chain.commander.id);
            }
            let enemy_base = blackboard.enemy_base;

            let message = match officer {
                None => {
                    let enemies = blackboard.in_sight().copied().collect();
                    Message::Report(Report { status, enemies, fallen, enemy_base })
                }
                Some(mut officer) => {
                    let fallen =
                        officer.squad.purge(clock, messages.silence).chain(fallen).collect();
                    chain.troops_left = officer.share_left(clock, rules.army(unit.side), unit.id);
                    call_roll(unit, body, chain.troops_left, orders, &officer, tray);
                    let mut enemies = std::mem::take(&mut officer.census);
                    let passes = matches!(officer.response, Some((Response::Pass, _)));
                    match passes || orders.is_called_to_arms() {
                        true => enemies.extend(&officer.tracked),
                        false => enemies.clear(),
                    }
                    let people = officer.squad.everyone().copied().chain([status]).collect();
                    // The commander sends his own to himself, and so writes himself into his ledger.
                    Message::Totals(Box::new(Totals { people, enemies, fallen, enemy_base }))
                }
            };
            if let Some(superior) = chain.superior() {
                tray.send(unit, superior, message);
            }
        },
    );
}
