//! A body's one report: its dormant men, and every enemy whom its edges see. It goes up the chain
//! with the own report of one of its captains.

use bevy::prelude::*;
use warhive_scenario::{Rank, UnitId};

use super::body_minds::BodyMinds;
use crate::{
    agent::Mind,
    command::{IN_PLACE, status_of},
    core::{
        Body, Clock, DormantMen, DormantTroops, FactorsInForce, Identity, Roster, Rules,
        ThinkSchedule, TickThreads,
    },
    formation::{Formations, Member},
    knowledge::{Blackboard, Officer, Orders, Superiors},
    omniscient::{
        messaging::{BodyRoll, Contact, RollEntry, SquadReport, Status},
        sensing::Vision,
        world::TrueState,
    },
};

/// Two men who stand nearer than this share of their sight see much the same.
const SAME_VIEW: f32 = 0.45;

/// `reporter` is what the captain who makes it says of himself.
fn roll_of(
    rules: &Rules,
    clock: Clock,
    men: &DormantMen,
    reporter: Status,
    facing: Vec2,
    full_agents: Vec<UnitId>,
) -> BodyRoll {
    let clock = clock.previous();
    let entries = men.men.iter().enumerate().map(|(row, man)| RollEntry {
        id: man.id,
        position: men.position(row, clock),
        rank: man.rank,
        injured: rules.is_kind_injured(men.side, man.kind, man.health),
        in_place: reporter.in_place
            && men.off_place(row, clock).length_squared() <= IN_PLACE * IN_PLACE,
        ammunition: man.ammunition,
    });
    let common = Status {
        facing,
        fights: true,
        is_harvester: false,
        is_fighting: false,
        is_courier: false,
        shot_from: None,
        task: None,
        ..reporter
    };
    BodyRoll { full_agents, common, men: entries.collect(), blur: Vec2::ZERO }
}

/// One of a body's full agents who has an enemy in sight, so many metres off.
struct Watcher<'a> {
    unit: &'a Identity,
    position: Vec2,
    metres: f32,
}

/// Those nearest to the enemy look first. An enemy whom several see is named by each.
fn census(
    rules: &Rules,
    factors: &FactorsInForce,
    truth: &TrueState,
    clock: Clock,
    mut watchers: Vec<Watcher>,
) -> Vec<Contact> {
    watchers.sort_by(|a, b| a.metres.total_cmp(&b.metres).then(a.unit.id.cmp(&b.unit.id)));
    let (mut views, mut enemies) = (Vec::<Vec2>::new(), Vec::new());
    for Watcher { unit, position, .. } in watchers {
        let vision = Vision::of(rules, factors, truth, clock, unit, position);
        // Where the ground may hide something, a few paces change the view.
        let apart =
            SAME_VIEW * if vision.clear_range < vision.sight { 0.5 } else { 1.0 } * vision.sight;
        if views.iter().all(|it| it.distance_squared(position) > apart * apart) {
            views.push(position);
            vision.each_enemy(|enemy| enemies.push(enemy));
        }
    }
    enemies
}

pub fn report_for_bodies(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    truth: Res<TrueState>,
    threads: Res<TickThreads>,
    dormant: Res<DormantTroops>,
    formations: Res<Formations>,
    mut minds: ResMut<BodyMinds>,
    mut captains: Query<(
        &ThinkSchedule,
        &Superiors,
        &Orders,
        &Mind,
        &mut Blackboard,
        &mut Officer,
    )>,
    members: Query<(&Identity, &Body, &Member)>,
) {
    let clock = *clock;
    let mut due = Vec::new();
    for (&(side, group), shared) in minds.iter_mut() {
        let Some((id, formation)) = shared.reporter.zip(formations.in_ranks(side, group)) else {
            continue;
        };
        let reporter = captains.get_mut(roster.entity(id)).ok().filter(|it| it.0.looks);
        let Some(((_, superiors, orders, mind, mut blackboard, _), (unit, body, _))) =
            reporter.zip(members.get(roster.entity(id)).ok())
        else {
            continue;
        };
        let sees_enemy = formation.nearest_enemy.is_some();
        let is_news = !std::mem::replace(&mut shared.had_seen_enemy, sees_enemy) && sees_enemy;
        blackboard.has_news |= is_news;
        let has_waited = clock.since(shared.reported) >= rules.army(side).messages.interval / 2.0;
        if superiors.report_is_due(clock, &blackboard) && (has_waited || is_news) {
            shared.reported = clock.now;
            let status = status_of(&rules, clock, unit, body, superiors, orders, mind);
            let men = &dormant.lists[dormant.ranks_of(side, group)];
            due.push((men, status, formation, SquadReport::default()));
        }
    }

    threads.each(due.iter_mut().map(|it| (it.0.side, it)), |(men, status, formation, report)| {
        let agents: Vec<_> = formation.men().filter(|&id| !dormant.contains(id)).collect();
        let watchers = members.iter_many(agents.iter().map(|&id| roster.entity(id))).filter_map(
            |(unit, body, member)| {
                let metres = member.nearest_enemy.filter(|_| body.fell.is_none())?;
                Some(Watcher { unit, position: body.position, metres })
            },
        );
        report.enemies = census(&rules, &factors, &truth, clock, watchers.collect());
        report.rolls.push(roll_of(&rules, clock, men, *status, formation.facing(), agents));
    });

    for (men, status, formation, report) in due {
        let until = clock.after(2.0 * rules.army(men.side).messages.interval);
        let is_captain =
            |&id: &_| !dormant.contains(id) && truth.appearance(id).rank == Rank::Captain;
        for id in formation.men().filter(is_captain) {
            if let Ok((.., mut officer)) = captains.get_mut(roster.entity(id)) {
                officer.is_counted_for_until = until;
            }
        }
        if let Ok((.., mut officer)) = captains.get_mut(roster.entity(status.id)) {
            officer.hold_to_pass_on(Box::new(report), Vec2::ZERO, clock);
        }
    }
}
