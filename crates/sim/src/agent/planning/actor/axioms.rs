//! What each axiom does. The longer ones are in the files beside this.

use bevy::prelude::*;
use warhive_scenario::{Address, Axiom, State};
use warhive_tactics::{Tick, in_disc};

use super::{Actor, travel::PASSING};
use crate::{
    agent::{
        plan_state::{Progress, trail_to_unvisited},
        planning::intent::Intent,
        sender::Sender,
    },
    core::{EventKind, Work, remember},
    knowledge::Officer,
    omniscient::messaging::{Message, RegisterValue},
};

impl Actor<'_> {
    /// `None` means that the axiom is not possible.
    pub(super) fn execute(&mut self, axiom: Axiom, began: Tick) -> Option<Progress> {
        let position = self.body.position;
        let elapsed = self.clock.since(began);
        let is_new = began == self.clock.now;
        if self.request_formation_move(axiom, began)? {
            return self.keep_rank(axiom, began);
        }
        match axiom {
            Axiom::GoTo(place, pace) => return self.go_to(place, pace),
            Axiom::MoveTo(place, pace) => return self.move_to(place, pace, is_new),
            Axiom::Follow(place) => return self.follow(place),
            Axiom::Face(place) => return self.face(place, is_new),
            Axiom::Form(shape) => return self.form(shape, is_new),
            Axiom::KeepPlace => return self.keep_place(),
            Axiom::RunAway => return self.run_away(),
            Axiom::CloseOn(seconds) => return self.close_on(elapsed >= seconds),
            Axiom::Strike => return self.strike(began),
            Axiom::Collect => return self.collect(),
            Axiom::Recover => return self.recover(),
            Axiom::Shoot => return self.shoot(began),
            Axiom::Salvage => return self.salvage(is_new),
            Axiom::Tend => return self.tend(is_new),
            Axiom::WaggleDance(seconds) => return self.dance(elapsed >= seconds),
            Axiom::Unload if self.body.load > 0.0 => {
                self.stock?;
                return self.stand(Some(Work::Unload), None);
            }
            Axiom::Guard(seconds) if elapsed < seconds => {
                let towards = self.blackboard.threat();
                return self.intend(Intent::Guard { towards });
            }
            Axiom::Wait(seconds) if elapsed < seconds => return self.stand(None, None),
            Axiom::Unload | Axiom::Guard(_) | Axiom::Wait(_) => {}

            Axiom::SelectSite => self.select_site()?,
            Axiom::SelectSpareSite => self.select_spare_site()?,
            Axiom::SelectUnvisited => self.select_unvisited(),
            Axiom::SelectEnemy => {
                self.registers.enemy = Some(self.blackboard.nearest_in_sight()?.id)
            }
            Axiom::SelectNearThreat(metres) => {
                let spot = self.blackboard.threat()? + in_disc(&mut self.rng(), metres);
                self.select_spot(position.move_towards(spot, 2.0 * metres));
            }
            Axiom::SelectAwayFromThreat(metres) => {
                let away = (position - self.blackboard.threat()?).normalize_or_zero();
                let homewards = (self.unit.home_spot - position).normalize_or_zero();
                self.select_spot(position + (away + 0.6 * homewards).normalize_or_zero() * metres);
            }
            Axiom::SelectTowards(place, metres) => {
                let spot = self.post().move_towards(self.locate(place)?, metres);
                self.select_spot(spot);
            }
            Axiom::Mark(register, place) => {
                let place = self.locate(place)?;
                self.registers.set(register, RegisterValue::Place(place));
            }
            Axiom::Set(register, number) => {
                self.registers.set(register, RegisterValue::Number(number))
            }
            Axiom::Add(register, number) => {
                self.registers
                    .set(register, RegisterValue::Number(self.registers.number(register) + number));
            }
            Axiom::Clear(register) => self.registers.set(register, RegisterValue::Number(0.0)),
            Axiom::Forget(signal) => self.orders.signals &= !(1 << signal),

            Axiom::Order { to, action, priority } => {
                let held = self.registers.all_held().to_vec();
                self.send(to, |sender| sender.send_plan(to, action, priority, None, &held));
            }
            Axiom::Signal(to, signal) => self.send(to, |sender| sender.send_signal(to, signal)),
            Axiom::Command(kind) => match &mut self.officer {
                // He gives one order at each look.
                Some(officer) if officer.requested_order.is_some() => {
                    return Some(Progress::Running);
                }
                Some(officer) => officer.requested_order = Some((kind, None)),
                None => {}
            },
            Axiom::RaiseAlarm => {
                self.outputs.shout(self.unit, Message::Alarm(self.blackboard.threat()?));
                self.outputs.record(self.unit, EventKind::Alarm);
                self.blackboard.has_news = true;
            }
            Axiom::Become(state) => self.mind.set_duty(state),
            Axiom::Resume => self.resume(),
        }
        Some(Progress::Done)
    }

    /// Of those who share a plan, only the leader speaks beyond his own troops and his earshot, or
    /// all would send the same order to the same people.
    fn send(&mut self, to: Address, write: impl FnOnce(&mut Sender)) {
        let may_speak = match to {
            Address::Earshot => true,
            _ if to.is_own_troops() => self.officer.is_some(),
            _ => self.leads() && self.rules.settings.has_officers(self.unit.side),
        };
        if may_speak {
            let Self { rules, clock, unit, body, .. } = *self;
            let no_troops = &mut Officer::default();
            let officer = self.officer.as_deref_mut().unwrap_or(no_troops);
            write(&mut Sender {
                rules,
                clock,
                unit,
                body,
                officer,
                orders: self.orders,
                outputs: self.outputs,
            });
        }
    }

    fn select_spot(&mut self, spot: Vec2) {
        self.registers.spot.set([spot]);
    }

    fn select_unvisited(&mut self) {
        let position = self.body.position;
        // Someone who has charged and lost the enemy looks everywhere.
        let range = if self.mind.duty == State::Charge {
            f32::MAX
        } else {
            self.rules.range(self.unit, self.clock)
        };
        let visited = self.blackboard.visited.room();
        if visited.last().is_none_or(|last| last.distance(position) > PASSING) {
            remember(visited, position);
        }
        let search = |visited: &[Vec2]| {
            trail_to_unvisited(self.rules, self.clock, self.unit, position, range, visited)
        };
        let trail = search(visited).or_else(|| {
            // Everywhere near has been seen lately, so it starts afresh.
            visited.clear();
            search(&[position])
        });
        self.registers.spot.set(trail.unwrap_or(vec![self.unit.home_spot]));
    }
}
