//! The commander's turn: he assesses the whole side, and sends his bulletin.

use std::sync::Arc;

use bevy::prelude::*;
use warhive_scenario::{Opening, OrderKind, Rank, Side};
use warhive_tactics::{A_MATCH, TacticalPicture};

use super::{
    assessment::{cause_to_retreat, retreat_condition, stand_is_over},
    command_post::command_post,
    commander::{Commander, Decision},
    planning::can_plan,
    staff::Staff,
};
use crate::{
    agent::Mind,
    core::{
        Beliefs, Body, Clock, EventKind, Events, Identity, RetreatScope, Roster, Rules,
        ThinkSchedule,
    },
    knowledge::{Blackboard, Officer, Orders, SharedBlackboard, SharedBlackboards, Superiors},
    omniscient::messaging::{Bulletin, HEIRS, StandingOrder, Status},
};

/// An attacker draws off if he has this many times as many men as he has ever had word of.
const TOO_STRONG: usize = 2;

impl Commander<'_> {
    /// Whether an army with only so many troops left is broken.
    fn collapse(&self, troops: usize) -> Option<EventKind> {
        let Self { army, situation, unit, .. } = *self;
        let known =
            situation.subordinates.everyone().filter(|it| it.fights && it.id != unit.id).count();
        // A successor has had no word of those who fell before he took over, but knows what the army was.
        let deployed: u32 = army.kinds().filter(|kind| kind.fights).map(|kind| kind.count).sum();
        let mustered = known.max((deployed as usize).saturating_sub(1));
        let is_broken =
            mustered.saturating_sub(troops) as f32 > army.morale.broken_share * mustered as f32;
        is_broken
            .then_some(EventKind::Collapse { troops: troops as u32, mustered: mustered as u32 })
    }

    /// In a battle of bouts: whether so many of his bodies have broken, and the rest are no match.
    fn collapse_of_bodies(&self) -> Option<EventKind> {
        let Self { rules, clock, army, situation, unit, .. } = *self;
        let troops = situation.bodies.men_standing(
            clock,
            army.messages.silence,
            &rules.scenario.orders_of_battle[unit.side],
        );
        let enemies: f32 = situation.bodies.enemies(clock).map(|it| it.count).sum();
        self.collapse(troops as usize).filter(|_| troops < A_MATCH * enemies)
    }

    /// Whether he has only failed in an attack, and has too many men left to be made to surrender.
    fn can_draw_off(&self) -> bool {
        let ours = self.situation.troops(self.clock, self.army, self.unit.id).count();
        let theirs = self.situation.enemy_troops(self.clock, f32::INFINITY).count();
        let has_given_up_the_search = self.rules.doctrine(self.unit.side).is_some();
        self.rules.assaults(self.unit.side)
            && (theirs > 0 || has_given_up_the_search)
            && ours >= TOO_STRONG * theirs
    }

    /// Those who have run may come back, but the fallen will not.
    fn is_past_rallying(&self) -> bool {
        let living = self.situation.troops(self.clock, self.army, self.unit.id);
        self.army.morale.enabled && self.collapse(living.count()).is_some()
    }
}

/// A retreat of the whole side, if the commander has cause for one.
fn retreat(
    commander: &Commander,
    officer: &Officer,
    orders: &Orders,
    beliefs: impl Fn() -> Beliefs,
    patience: f32,
    is_driven: bool,
    staff: &Staff,
) -> Option<Decision> {
    let Commander { clock, army, situation, standing, .. } = *commander;
    let own_order = orders
        .held
        .filter(|order| order.sender == commander.unit.id && order.rank == Rank::Captain);
    // A captain who had already left the battle brings his reason with him into the command.
    let earlier_cause = officer.cause.filter(|_| own_order.is_some() && orders.is_withdrawn());
    // To a commander who plans, C1 to C5 are only reasons to think again.
    let plans = commander.rules.doctrine(commander.unit.side).is_some();
    let cause = (!plans).then(beliefs).and_then(|beliefs| {
        let cause = cause_to_retreat(commander.rules, commander.unit, officer, &beliefs);
        cause.map(|condition| (condition, beliefs)).or(earlier_cause)
    });
    // A new commander cannot tell who is left until everyone has had time to report.
    let knows_his_side =
        situation.opened == 0 || clock.since(situation.opened) > army.messages.silence;
    let mut troops = situation.troops(clock, army, commander.unit.id).peekable();
    let last_fighters_left = knows_his_side
        && troops.peek().is_some()
        && troops.all(|status| {
            status.withdrawn
                && (standing.kind != OrderKind::Rally
                    || status.dated > standing.issued + clock.ticks(army.messages.silence))
        });

    // Those whom he has rallied need time to say that they are back.
    let is_reforming = standing.kind == OrderKind::Rally
        && clock.since(standing.issued) <= 2.0 * army.messages.silence;

    let event = match cause.filter(|_| !is_driven && !officer.is_played) {
        Some((condition, beliefs)) => {
            EventKind::Retreat { condition, scope: RetreatScope::Side, beliefs }
        }
        None if last_fighters_left && !commander.rules.has_bouts => EventKind::Withdrawal,
        None => {
            let may_collapse = army.morale.enabled && !is_driven && !is_reforming;
            let collapse = match commander.rules.has_bouts {
                true if may_collapse => commander.collapse_of_bodies(),
                false if may_collapse && knows_his_side && !staff.is_a_match() => {
                    let living = situation.subordinates.living(clock, patience);
                    let stands =
                        |it: &&Status| it.fights && !it.withdrawn && it.id != commander.unit.id;
                    commander.collapse(living.filter(stands).count())
                }
                _ => None,
            };
            let chooses_to = staff.means_to_leave() && !is_driven && !officer.is_played;
            collapse.or(chooses_to.then_some(EventKind::Recall { scope: RetreatScope::Side }))?
        }
    };
    Some(Decision { kind: OrderKind::Retreat, line: None, event })
}

fn send_bulletin(
    commander: &Commander,
    board: &mut SharedBlackboard,
    order: StandingOrder,
    picture: Option<Arc<TacticalPicture>>,
) {
    let Commander { rules, clock, unit, army, situation, .. } = *commander;
    let living = situation.subordinates.living(clock, army.messages.silence);
    let heirs = living.filter(|status| status.rank == Rank::Captain && status.id != unit.id);
    let bulletin = Bulletin {
        sender: unit.id,
        sender_rank: unit.rank,
        origin: commander.position,
        sent: clock.now, // Those whom he has let loose look where he supposes the enemy to be.
        objective: commander.objective().or_else(|| {
            Some(
                picture
                    .as_ref()
                    .filter(|_| order.kind == OrderKind::Charge)?
                    .enemies
                    .first()?
                    .centre,
            )
        }),
        order,
        enemy_base: commander.enemy_base,
        heirs: heirs.map(|status| status.id).take(HEIRS).collect(),
        groups: situation.news_of_groups(clock, army),
        picture,
    };
    board.post(bulletin, rules, unit.side, clock);
}

pub fn command_side(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut boards: ResMut<SharedBlackboards>,
    mut events: ResMut<Events>,
    mut officers: Query<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Blackboard,
        &Superiors,
        &Mind,
        &Staff,
        &mut Orders,
        &mut Officer,
    )>,
) {
    let clock = *clock;
    for side in Side::BOTH {
        let board = &mut boards[side];
        let commander = officers.get_mut(roster.entity(board.commander)).ok();
        let Some((_, unit, body, blackboard, superiors, mind, staff, mut orders, mut officer)) =
            commander.filter(|it| it.0.looks)
        else {
            continue;
        };
        let standing = board.standing_order().clone();
        let is_retreating = standing.kind == OrderKind::Retreat;
        let has_stood = is_retreating
            && !rules.has_bouts
            && stand_is_over(&mut officer, &rules, clock, unit, body);
        let requested_order = officer.requested_order.take();
        let Some(situation) = &officer.situation else { continue };

        let army = rules.army(side);
        let commander = Commander {
            rules: &rules,
            clock,
            unit,
            army,
            situation,
            standing: &standing,
            position: body.position,
            enemy_base: blackboard.enemy_base,
        };
        // It takes a look at everyone, and a commander who plans has no need of it until he retreats.
        let beliefs = || officer.beliefs(&rules, clock, (unit, body, superiors));
        let rallies = has_stood
            && army.retreat.rally
            && retreat_condition(&beliefs(), &army.retreat).is_none()
            && !commander.is_past_rallying();
        board.surrender_called |= has_stood && !rallies;
        board.draws_off = board.surrender_called && commander.can_draw_off();
        let is_driven = mind.pad.is_some();
        let is_pitched = rules.settings.opening == Opening::Pitched;
        let may_plan = orders.picture.as_ref().is_none_or(|it| can_plan(&rules, side, it));
        let plans = rules.doctrine(side).is_some()
            && ((is_pitched && may_plan) || staff.planning.is_some());
        let has_own_plan = plans
            || is_driven
            || officer.is_played
            || (mind.task.is_some() && orders.is_detached());
        let requested =
            requested_order.and_then(|(kind, place)| commander.as_requested(kind, place));
        let decision = match is_retreating {
            true => requested
                .or_else(|| rallies.then(|| commander.rally()))
                .filter(|_| !board.surrender_called),
            false => retreat(
                &commander,
                &officer,
                &orders,
                beliefs,
                superiors.patience(clock, army.messages.silence),
                is_driven,
                staff,
            )
            .or(requested)
            .or_else(|| match &orders.picture {
                _ if has_own_plan => None,
                Some(picture) if rules.has_bouts && !commander.may_let_loose(picture) => None,
                Some(picture) if is_pitched && rules.assaults(side) => {
                    commander.release_bodies(picture)
                }
                _ => commander.next_order(),
            }),
        };

        orders.keeps_back = commander.keeps_back() && !orders.is_detached();
        let is_charging = orders.held.is_some_and(|order| order.kind == OrderKind::Charge);
        let behind = army.command.general_behind;
        let last_post = orders.command_post.as_deref().copied();
        let post = match orders.picture.as_ref().filter(|_| plans && !is_retreating) {
            _ if !orders.keeps_back => None,
            Some(picture) if picture.dated < clock.now => last_post,
            Some(picture) => command_post(&rules, picture, body.position, behind).or(last_post),
            None => commander.command_post(is_charging),
        };
        orders.command_post = post.map(Box::new);
        let is_due = clock.since(board.latest().sent) >= army.messages.interval
            || board.latest().sender != unit.id;
        match decision {
            Some(Decision { kind, line, event }) => {
                let number = orders.next_number();
                send_bulletin(
                    &commander,
                    board,
                    StandingOrder { kind, issued: clock.now, number, line },
                    orders.picture.clone(),
                );
                let order = board.latest().order_for(&rules, unit);
                let others = situation
                    .subordinates
                    .living(clock, army.messages.silence)
                    .filter(|it| it.id != unit.id);
                let sent = EventKind::OrderSent {
                    order: order.note(&rules),
                    to: "the whole side".into(),
                    priority: Some(order.priority),
                    receivers: others.count() as u32,
                };
                events.record(unit, sent);
                events.record(unit, event);
                officer.stand_began = None;
            }
            None if is_due => {
                send_bulletin(&commander, board, standing.clone(), orders.picture.clone())
            }
            None => {}
        }
    }
}
