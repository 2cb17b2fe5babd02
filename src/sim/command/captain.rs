//! What a captain decides: whether his troops retreat, and what to do about a sighting.

use bevy::prelude::*;

use super::{
    assess::Beliefs,
    chain::Chain,
    line::Course,
    officer::Officer,
    orders::{Order, Orders},
    post::Message,
    roll::Status,
};
use crate::{
    scenario::{Army, OrderKind},
    sim::{
        EventKind, Rank, Response, RetreatScope,
        agent::{attention::Attention, blackboard::Blackboard},
        clock::Clock,
        outbox::{Outbox, Tray},
        rules::Rules,
        unit::{Body, Identity},
    },
};

impl Officer {
    fn squad_troops(&self, clock: Clock, army: &Army) -> impl Iterator<Item = &Status> + Clone {
        self.squad.living(clock, army.messages.silence).filter(|status| status.fights)
    }

    pub fn captains_beliefs(&self, clock: Clock, army: &Army, chain: &Chain) -> Beliefs {
        let troops = self.squad_troops(clock, army);
        Beliefs {
            subordinates: troops.clone().count() as u32,
            subordinates_injured: troops.filter(|status| status.injured).count() as u32,
            general_dead: chain.believes_general_dead(clock, army.messages.silence),
            ..self.conflict
        }
    }

    /// Whether he has been back at the base for the length of a stand.
    pub fn stand_is_over(
        &mut self,
        rules: &Rules,
        clock: Clock,
        unit: &Identity,
        body: &Body,
    ) -> bool {
        if rules.terrain.base(unit.side).contains(body.position) {
            self.stand_began.get_or_insert(clock.now);
        }
        self.stand_began
            .is_some_and(|began| clock.since(began) >= rules.army(unit.side).retreat.stand)
    }
}

struct Captain<'a> {
    rules: &'a Rules,
    clock: Clock,
    unit: &'a Identity,
    body: &'a Body,
    officer: &'a mut Officer,
    orders: &'a mut Orders,
    tray: &'a mut Tray,
}

impl Captain<'_> {
    fn give(&mut self, kind: OrderKind, place: Option<Vec2>) {
        let order = Order {
            course: place.map(|place| Course::standing(place, Vec2::ZERO)),
            ..Order::new(self.rules, self.unit, kind, self.clock.now)
        };
        self.orders.offer(order);
        for status in self.officer.squad.everyone().filter(|status| order.is_for(status)) {
            self.tray.send(
                self.unit,
                status.id,
                Message::RollCall(self.body.position, Some(order)),
            );
        }
    }

    fn assess(&mut self, chain: &Chain) {
        let army = self.rules.army(self.unit.side);
        let beliefs = self.officer.captains_beliefs(self.clock, army, chain);
        let cause = beliefs.cause(&army.retreat);
        let held = self.orders.held;
        let is_leaving =
            held.is_some_and(|order| matches!(order.kind, OrderKind::Retreat | OrderKind::Regroup));
        let is_own_retreat = held
            .is_some_and(|order| order.kind == OrderKind::Retreat && order.sender == self.unit.id);

        if is_own_retreat && army.retreat.rally {
            if self.officer.stand_is_over(self.rules, self.clock, self.unit, self.body)
                && cause.is_none()
            {
                self.give(OrderKind::Rejoin, None);
                self.tray.record(self.unit, EventKind::Rally);
            }
            return;
        }
        // An order that he himself refused, or has finished with, is not given again at once.
        let is_too_soon = self
            .officer
            .retreated
            .is_some_and(|then| self.clock.since(then) < army.command.engage_time);
        let Some(condition) = cause.filter(|_| !is_leaving && !is_too_soon) else {
            return;
        };
        let (kind, scope) = match self.orders.is_called_to_arms() {
            true => (OrderKind::Retreat, RetreatScope::Troops),
            false => (OrderKind::Regroup, RetreatScope::Skirmish),
        };
        self.officer.cause = Some((condition, beliefs));
        self.officer.retreated = Some(self.clock.now);
        self.officer.stand_began = None;
        self.give(kind, None);
        self.tray.record(self.unit, EventKind::Retreat { condition, scope, beliefs });
    }

    fn respond_to_sightings(&mut self, blackboard: &mut Blackboard) {
        let army = self.rules.army(self.unit.side);
        let settings = &army.command;
        let enemies = self.officer.tracked.iter().map(|enemy| enemy.position);
        let distance = |enemy: &Vec2| enemy.distance(self.body.position);
        let Some(nearest) = enemies.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        else {
            self.officer.response = None;
            return;
        };
        let is_at_hand = |status: &&Status| {
            !status.injured && status.position.distance(nearest) <= settings.engage_range
        };
        let at_hand = 1 + self.officer.squad_troops(self.clock, army).filter(is_at_hand).count();
        let base = self.rules.terrain.base(self.unit.side);
        let party = self.officer.tracked.len();
        let is_near_home = enemies
            .clone()
            .any(|enemy| enemy.distance(base.yard) <= base.radius + settings.alarm_range);
        let can_engage = self.orders.is_foraging()
            && distance(&nearest) <= settings.engage_range
            && at_hand as f32 >= settings.engage_odds * party as f32;
        let response = match self.officer.response {
            _ if is_near_home || party > at_hand => Response::Pass,
            // A decision holds for a while, so that he does not dither over one wandering scout.
            Some((last, since))
                if last != Response::Track && self.clock.since(since) < settings.engage_time =>
            {
                last
            }
            _ if can_engage => Response::Engage,
            _ => Response::Track,
        };
        if self.officer.response.is_some_and(|(last, _)| last == response) {
            return;
        }
        self.officer.response = Some((response, self.clock.now));
        self.tray.record(self.unit, EventKind::Response { response, enemies: party as u32 });
        match response {
            Response::Engage => self.give(OrderKind::Engage, Some(nearest)),
            Response::Pass => blackboard.has_news = true,
            Response::Track => {}
        }
    }
}

pub fn lead(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut outbox: ResMut<Outbox>,
    mut officers: Query<(
        &Attention,
        &Identity,
        &Body,
        &Chain,
        &mut Blackboard,
        &mut Orders,
        &mut Officer,
    )>,
) {
    outbox.each_unit(
        &mut officers,
        |(attention, unit, body, chain, mut blackboard, orders, officer), tray| {
            // A captain who commands the side assesses for all of it, in `conduct`.
            if !attention.looks || unit.rank != Rank::Captain || officer.ledger.is_some() {
                return;
            }
            let mut captain = Captain {
                rules: &rules,
                clock: *clock,
                unit,
                body,
                officer: officer.into_inner(),
                orders: orders.into_inner(),
                tray,
            };
            captain.assess(chain);
            if !captain.orders.is_called_to_arms() {
                captain.respond_to_sightings(&mut blackboard);
            }
        },
    );
}
