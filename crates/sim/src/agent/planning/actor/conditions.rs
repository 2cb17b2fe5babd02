//! What each condition asks and where each place is, as far as the unit knows.

use bevy::prelude::*;
use warhive_scenario::{Condition, News, OrderKind, Place, UnitId};

use super::Actor;
use crate::knowledge::WatchedOfficer;

/// A unit this near to a place, or to its own place in a formation there, has arrived. In metres.
const ARRIVED: f32 = 3.0;

/// How far off a point of the compass is taken to be, in metres.
const HORIZON: f32 = 1_000.0;

/// Fewer enemies than this are no body, and have no flank.
const FEWEST_FOR_A_FLANK: usize = 3;

impl Actor<'_> {
    pub fn believes(&mut self, condition: &Condition) -> bool {
        let (kind, position) = (self.rules.kind(self.unit), self.body.position);
        match *condition {
            Condition::Not(ref inner) => !self.believes(inner),
            Condition::All(ref parts) => parts.iter().all(|part| self.believes(part)),
            Condition::Any(ref parts) => parts.iter().any(|part| self.believes(part)),
            Condition::EnemyInSight => self.blackboard.nearest_in_sight().is_some(),
            Condition::EnemyWithin(metres) => {
                let own =
                    self.blackboard.nearest_in_sight().map(|it| it.position.distance(position));
                // A body follows one plan, so what is near to any of it is near to all.
                let shared =
                    self.formation().filter(|_| self.is_on_task).and_then(|it| it.nearest_enemy);
                own.into_iter().chain(shared).any(|distance| distance <= metres)
            }
            Condition::InRanks => self.member.place.is_some(),
            Condition::Engaged(group) => self.orders.news_of(group).is_engaged,
            Condition::Broken(group) => self.orders.news_of(group).is_broken,
            Condition::HasArrived(group) => self.orders.news_of(group).has_arrived,
            Condition::FlankOpen(metres) => {
                let near = self.blackboard.in_sight().filter(|it| {
                    it.fights && !it.fleeing && it.position.distance(position) <= metres
                });
                near.clone().count() >= FEWEST_FOR_A_FLANK
                    && 3 * near.clone().filter(|it| it.is_turned).count() > 2 * near.count()
            }
            Condition::EnemiesNear { place, metres, count } => self
                .locate(place)
                .is_some_and(|place| self.enemies_near(place, metres) >= count as usize),
            Condition::EnemyFlees(metres) => {
                let near = self
                    .blackboard
                    .in_sight()
                    .filter(|it| it.position.distance(position) <= metres);
                2 * near.clone().filter(|it| it.fleeing).count() > near.count()
            }
            Condition::Alarmed => self.blackboard.heard_alarm(self.clock),
            Condition::HealthBelow(share) => self.body.health < share * kind.health,
            Condition::StaminaBelow(share) => self.body.stamina < share * kind.stamina,
            Condition::AmmunitionBelow(share) => {
                !kind.shoots()
                    || (self.body.ammunition as f32) < share * kind.missile.ammunition as f32
            }
            Condition::TroopsBelow(share) => self.superiors.troops_left < share,
            Condition::After(seconds) => self.clock.since(0) >= seconds,
            Condition::Received(News::Signal(signal)) => self.orders.signals & (1 << signal) != 0,
            Condition::Received(News::Order(kind)) => self.orders.has_received(kind),
            Condition::Arrived(place) => self.locate(place).is_some_and(|place| {
                if let Some(formation) = self.formation() {
                    return !formation.is_filing()
                        && self.open_ground(formation.goal_for(place)).distance(formation.post)
                            <= ARRIVED;
                }
                let offset = self.registers.slot().map_or(Vec2::ZERO, |it| it.offset());
                self.open_ground(place + offset).distance(position) <= ARRIVED
            }),
            Condition::Near(place, metres) => {
                self.locate(place).is_some_and(|it| it.distance(position) <= metres)
            }
            Condition::AtLeast(register, number) => self.registers.number(register) >= number,
            Condition::Leads => self.leads(),
            Condition::AtHome => self.stock.is_some(),
            Condition::Laden => self.body.load >= self.rules.settings.economy.load,
            Condition::KnowsSite => {
                self.blackboard.working_site().is_some() && !self.orders.is_called_to_arms()
            }
            Condition::KnowsRemains => self.blackboard.remains().is_some(),
            Condition::KnowsPatient => self.blackboard.patient().is_some(),
            Condition::LineArrived => {
                self.orders.course().is_none_or(|course| course.has_arrived(self.clock))
            }
            Condition::Added(ref call) => self.believes_added(call).unwrap_or(false),
            Condition::Regrouping => {
                self.orders.held.is_some_and(|order| order.kind == OrderKind::Regroup)
            }
        }
    }

    /// Whether it speaks for those who share its plan. A state's plan is shared by the whole side.
    pub(super) fn leads(&self) -> bool {
        match self.is_on_task && !self.orders.held.is_some_and(|order| order.is_standing) {
            true => self.registers.slot().is_none_or(|slot| slot.leads),
            false => self.superiors.commander.id == self.unit.id,
        }
    }

    fn enemies_near(&self, place: Vec2, metres: f32) -> usize {
        let count = |enemies: &mut dyn Iterator<Item = Vec2>| {
            enemies.filter(|it| it.distance(place) <= metres).count()
        };
        let own = count(&mut self.blackboard.enemies.iter().map(|enemy| enemy.position));
        let Some(officer) = &self.officer else { return own };
        own.max(match &officer.situation {
            Some(situation) => count(
                &mut situation
                    .enemies(self.clock, self.rules.settings.senses.memory)
                    .map(|it| it.position),
            ),
            None => count(&mut officer.tracked.iter().map(|enemy| enemy.position)),
        })
    }

    /// The middle of its formation, or with none, where it stands.
    pub(super) fn post(&self) -> Vec2 {
        self.registers.slot().map_or(self.body.position, |slot| slot.centre.to)
    }

    pub(super) fn locate(&mut self, place: Place) -> Option<Vec2> {
        let found = self.look_up(place);
        self.hindrance = found.is_none().then_some("he does not know where that is");
        found
    }

    fn look_up(&mut self, place: Place) -> Option<Vec2> {
        let (rules, unit) = (self.rules, self.unit);
        match place {
            Place::Home => Some(rules.terrain.base(unit.side).yard),
            Place::Site => self.blackboard.working_site().map(|note| note.position),
            Place::Remains => self.blackboard.remains().map(|note| note.position),
            Place::Patient => self.blackboard.patient().map(|it| it.position),
            Place::Spot => self.registers.spot.end(),
            Place::Ordered => self.orders.course().map(|course| course.to),
            Place::Objective => {
                self.orders.objective(rules, self.clock, unit, self.body, self.blackboard)
            }
            Place::Here => Some(self.body.position),
            Place::Post => Some(self.post()),
            Place::Enemy => {
                let remembered = self.blackboard.enemies.first().map(|enemy| enemy.position);
                remembered
                    .or(self.blackboard.threat())
                    .or(self.orders.told_of_enemy(rules, self.clock, unit))
                    .or(self.blackboard.enemy_base)
            }
            Place::EnemyBase => self.blackboard.enemy_base,
            Place::Captain => {
                let commander = self.superiors.living_commander().map(|_| self.superiors.commander);
                self.superiors.captain.or(commander).map(|superior| superior.position)
            }
            Place::Point(point) => Some(point + self.registers.blur()),
            Place::Bearing(direction) => Some(self.post() + direction * HORIZON),
            Place::Register(register) => self.registers.place(register),
            Place::Officer(id) => self.watch_for(id),
        }
    }

    /// Where it last knew an officer to be, unless it has seen him dead. From now on it looks out
    /// for him. Until it first sees or hears of him, it knows only where he was drawn up.
    fn watch_for(&mut self, id: UnitId) -> Option<Vec2> {
        if id == self.unit.id {
            return Some(self.body.position);
        }
        if self.blackboard.watched.as_ref().is_none_or(|watched| watched.id != id) {
            let deployed_unit =
                self.rules.scenario.orders_of_battle[self.unit.side].deployed_unit(id)?;
            let position =
                deployed_unit.stand.map_or(self.rules.terrain.base(self.unit.side).yard, |it| it.0);
            self.blackboard.watched = Some(WatchedOfficer::sought_at(id, position));
        }
        let watched = self.blackboard.watched.as_mut()?;
        let superior = self
            .superiors
            .captain
            .into_iter()
            .chain([self.superiors.commander])
            .find(|it| it.id == id);
        let situation = self.officer.as_ref().and_then(|officer| officer.situation.as_ref());
        let reported = situation
            .and_then(|situation| situation.subordinates.get(id))
            .map(|it| (it.position, it.dated));
        for (position, known) in
            superior.map(|it| (it.position, it.heard)).into_iter().chain(reported)
        {
            if known > watched.known {
                (watched.position, watched.known) = (position, known);
            }
        }
        (!watched.is_dead).then_some(watched.position)
    }
}
