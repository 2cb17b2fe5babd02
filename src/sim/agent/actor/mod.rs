//! A unit carrying out a plan: what each axiom does, and what each condition asks.

mod conditions;
mod trades;
mod travel;

use bevy::prelude::*;
use rand::{Rng, RngExt};

use super::{
    blackboard::{Blackboard, Contact, SiteNote},
    controller::Work,
    director::Mind,
    intent::Intent,
    plan::{Performer, Progress},
    registers::{RegisterValue, Registers},
    search::{Trail, trail_to_unvisited},
    stimulus::LUNGE,
};
use crate::{
    scenario::{Address, Axiom, Condition, Pace, State},
    sim::{
        EventKind,
        clock::{Clock, Tick},
        command::{
            chain::Superiors, dispatch::Sender, officer::Officer, orders::Orders, post::Message,
        },
        dice::{Purpose, in_disc, pick},
        outbox::Outputs,
        rules::Rules,
        unit::{Body, Identity, remember},
        world::economy::Site,
    },
};
use travel::PASSING;

/// A unit, with all that its plan may read or change.
pub struct Actor<'a> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub body: &'a Body,
    pub superiors: &'a Superiors,
    /// The sites on the shared blackboard, if it is at the base.
    pub dances: Option<&'a [SiteNote]>,
    /// The base's stock, if it is at the base.
    pub stock: Option<f32>,
    pub blackboard: &'a mut Blackboard,
    pub orders: &'a mut Orders,
    pub officer: Option<&'a mut Officer>,
    pub mind: &'a mut Mind,
    pub registers: &'a mut Registers,
    pub intent: &'a mut Intent,
    pub outputs: &'a mut Outputs,
    /// Whether the plan is an order's, and not a state's or the MDP's.
    pub is_on_task: bool,
    /// What stopped its last axiom, if that is known.
    pub hindrance: Option<&'static str>,
}

impl Performer for Actor<'_> {
    fn holds(&mut self, condition: &Condition) -> bool {
        self.believes(condition)
    }

    fn perform(&mut self, axiom: Axiom, began: Tick) -> Progress {
        self.hindrance = None;
        let route = &mut self.registers.route;
        // Only someone who is trying to get somewhere can be stalled.
        match began < self.clock.now && matches!(axiom, Axiom::GoTo(..) | Axiom::MoveTo(..)) {
            true => route.note_progress(self.body.position, self.clock),
            false => route.restart(self.body.position, self.clock),
        }
        self.execute(axiom, began).unwrap_or(Progress::Failed)
    }
}

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    fn execute(&mut self, axiom: Axiom, began: Tick) -> Option<Progress> {
        let position = self.body.position;
        let elapsed = self.clock.since(began);
        let is_new = began == self.clock.now;
        match axiom {
            Axiom::GoTo(place, pace) => return self.go_to(place, pace),
            Axiom::MoveTo(place, pace) => return self.move_to(place, pace, is_new),
            Axiom::Follow(place) => return self.follow(place),
            Axiom::Face(place) => return self.face(place, is_new),
            Axiom::Form(shape) => return self.form(shape, is_new),
            Axiom::KeepPlace => return self.keep_place(),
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

            Axiom::Order(to, action, priority) => {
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
            Axiom::Become(state) => self.mind.take_up(state),
            Axiom::Resume => self.resume(),
        }
        Some(Progress::Done)
    }

    pub fn resume(&mut self) {
        self.orders.resume();
        self.mind.take_up(State::Search);
    }

    /// Only officers give orders. Of those who share a plan, only the leader speaks beyond his own
    /// troops, or every captain would send the same order to the same people.
    fn send(&mut self, to: Address, write: impl FnOnce(&mut Sender)) {
        let may_speak = to.is_own_troops() || self.leads();
        if let Some(officer) = self.officer.as_deref_mut().filter(|_| may_speak) {
            let Self { rules, clock, unit, body, .. } = *self;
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

    fn intend(&mut self, intent: Intent) -> Option<Progress> {
        *self.intent = intent;
        Some(Progress::Running)
    }

    fn stand(&mut self, work: Option<Work>, towards: Option<Vec2>) -> Option<Progress> {
        self.intend(Intent::Stand { work, towards })
    }

    fn rng(&self) -> impl Rng + use<> {
        self.rules.rng.stream(Purpose::Plan, self.unit.id, self.clock.now)
    }

    fn selected_enemy(&self) -> Option<Contact> {
        self.blackboard.in_sight().find(|enemy| Some(enemy.id) == self.registers.enemy).copied()
    }

    fn close_on(&mut self, is_over: bool) -> Option<Progress> {
        if is_over {
            return Some(Progress::Done);
        }
        let enemy = self.selected_enemy()?;
        self.engage(enemy, None)
    }

    /// Closes on an enemy, by a way round if something lies between them.
    fn engage(&mut self, enemy: Contact, strike: Option<u8>) -> Option<Progress> {
        let kind = self.rules.kind(self.unit);
        let is_in_reach = enemy.gap(self.body.position, kind.radius) <= kind.reach;
        match if is_in_reach { enemy.position } else { self.next_point(enemy.position, false)? } {
            to if to != enemy.position => self.walk(to, Pace::Run, false),
            _ => self.intend(Intent::Engage { enemy, strike }),
        }
    }

    fn strike(&mut self, began: Tick) -> Option<Progress> {
        if self.body.last_strike.is_some_and(|struck| struck >= began) {
            return Some(Progress::Done);
        }
        let kind = self.rules.kind(self.unit);
        let is_within =
            |enemy: &Contact, reach| enemy.gap(self.body.position, kind.radius) <= reach;
        // If the chosen enemy has stepped back, whoever is nearest will do.
        let enemy = self.selected_enemy().filter(|enemy| is_within(enemy, kind.reach));
        let enemy = enemy.or(self.blackboard.nearest_in_sight().copied());
        let enemy = enemy.filter(|enemy| kind.fights && is_within(enemy, kind.reach + LUNGE))?;

        // Outside the MDP a unit has chosen no strike, and makes do with a free one.
        let strikes = self.rules.reactions.iter().map(|(action, _)| action).zip(0..);
        let mut strikes = strikes.filter(|(action, _)| action.enabled && action.strike.is_some());
        let chosen = strikes.clone().find(|&(_, index)| Some(index) == self.mind.reaction);
        let (_, strike) = chosen.or_else(|| strikes.find(|(action, _)| action.cost == 0.0))?;
        self.engage(enemy, Some(strike))
    }

    fn collect(&mut self) -> Option<Progress> {
        if self.believes(&Condition::Laden) {
            return Some(Progress::Done);
        }
        let is_near = |note: &SiteNote| note.position.distance(self.body.position) <= Site::RADIUS;
        let note = self.blackboard.working_site().filter(is_near)?;
        self.stand(Some(Work::Collect(note.site)), Some(note.position))
    }

    fn recover(&mut self) -> Option<Progress> {
        let kind = self.rules.kind(self.unit);
        let is_fit =
            self.body.health >= 0.99 * kind.health && self.body.stamina >= 0.9 * kind.stamina;
        if is_fit || self.stock? <= 0.0 {
            return Some(Progress::Done);
        }
        self.stand(Some(Work::Recover), self.blackboard.threat())
    }

    fn dance(&mut self, is_over: bool) -> Option<Progress> {
        let Some(note) = self.blackboard.site else {
            return Some(Progress::Done);
        };
        self.dances?;
        if !is_over {
            return self.stand(None, Some(note.position));
        }
        self.outputs.dance(self.unit, note);
        self.blackboard.site = self.blackboard.working_site();
        Some(Progress::Done)
    }

    /// Follows one of the dances, favouring rich sites nearby, or its own site if that is new.
    fn select_site(&mut self) -> Option<()> {
        let dances = self.dances?;
        let rng = &mut self.rng();
        let own = self.blackboard.working_site();
        let own = own.filter(|own| dances.iter().all(|note| note.site != own.site));
        let yard = self.rules.terrain.base(self.unit.side).yard;
        let appeal = |note: SiteNote| (note, note.amount / note.position.distance(yard));
        let followed = pick(rng, dances.iter().copied().chain(own).map(appeal));
        let goes_its_own_way = rng.random::<f32>() < self.rules.settings.economy.independence;
        self.blackboard.site = followed.filter(|_| !goes_its_own_way);
        self.blackboard.read_dances = Some(self.clock.now);
        Some(())
    }

    fn select_spot(&mut self, spot: Vec2) {
        self.registers.spot = Trail::to(spot);
    }

    fn select_unvisited(&mut self) {
        let position = self.body.position;
        // Someone who has charged and lost the enemy looks everywhere.
        let range = if self.mind.duty == State::Charge {
            f32::MAX
        } else {
            self.rules.range(self.unit, self.clock)
        };
        let visited = &mut self.blackboard.visited;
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
        self.registers.spot = trail.unwrap_or(Trail::to(self.unit.home_spot));
    }
}
