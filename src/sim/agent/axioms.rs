//! What each axiom does, and what each condition asks.

use bevy::prelude::*;
use rand::{Rng, RngExt};

use super::{
    blackboard::{Blackboard, Contact, SiteNote},
    controller::Work,
    director::Mind,
    intent::Intent,
    plan::{Performer, Progress, Registers},
    search::{Trail, trail_to_unvisited},
    stimulus::LUNGE,
};
use crate::{
    scenario::{Axiom, Condition, OrderKind, Pace, Place, State},
    sim::{
        EventKind,
        clock::{Clock, Tick},
        command::{orders::Orders, post::Message},
        dice::{Purpose, in_disc, pick},
        outbox::Tray,
        rules::Rules,
        unit::{Body, Identity, remember},
        world::{economy::Site, navigation::Landmark},
    },
};

/// A unit this near to a goal, in metres, has reached it.
const ARRIVAL: f32 = 1.2;

/// A point on a search's trail is only a guide, and is passed this far off, in metres.
const PASSING: f32 = 4.0;

/// A unit, with all that its plan may read or change.
pub struct Actor<'a> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub body: &'a Body,
    /// The sites on the shared blackboard, if it is at the base.
    pub dances: Option<&'a [SiteNote]>,
    /// The base's stock, if it is at the base.
    pub stock: Option<f32>,
    pub blackboard: &'a mut Blackboard,
    pub orders: &'a mut Orders,
    pub mind: &'a mut Mind,
    pub registers: &'a mut Registers,
    pub intent: &'a mut Intent,
    pub tray: &'a mut Tray,
}

impl Performer for Actor<'_> {
    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Not(inner) => !self.holds(inner),
            Condition::AtHome => self.stock.is_some(),
            Condition::Laden => self.body.load >= self.rules.settings.economy.load,
            Condition::KnowsSite => {
                self.blackboard.working_site().is_some() && !self.orders.is_called_to_arms()
            }
            Condition::EnemyInSight => self.blackboard.nearest_in_sight().is_some(),
            Condition::LineArrived => {
                self.orders.course().is_none_or(|course| course.has_arrived(self.clock))
            }
            Condition::Regrouping => {
                self.orders.held.is_some_and(|order| order.kind == OrderKind::Regroup)
            }
        }
    }

    fn perform(&mut self, axiom: Axiom, began: Tick) -> Progress {
        if began == self.clock.now
            && matches!(axiom, Axiom::GoTo(..) | Axiom::KeepPlace | Axiom::CloseOn(_))
        {
            self.registers.route.restart(self.body.position, self.clock);
        }
        self.execute(axiom, began).unwrap_or(Progress::Failed)
    }
}

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    fn execute(&mut self, axiom: Axiom, began: Tick) -> Option<Progress> {
        let position = self.body.position;
        let elapsed = self.clock.since(began);
        match axiom {
            Axiom::GoTo(place, pace) => return self.go_to(place, pace),
            Axiom::KeepPlace => return self.keep_place(),
            Axiom::CloseOn(seconds) => return self.close_on(elapsed >= seconds),
            Axiom::Strike => return self.strike(began),
            Axiom::Collect => return self.collect(),
            Axiom::Recover => return self.recover(),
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
                let homewards = (self.unit.bunk - position).normalize_or_zero();
                self.select_spot(position + (away + 0.6 * homewards).normalize_or_zero() * metres);
            }

            Axiom::RaiseAlarm => {
                self.tray.shout(self.unit, Message::Alarm(self.blackboard.threat()?));
                self.tray.record(self.unit, EventKind::Alarm);
                self.blackboard.has_news = true;
            }
            Axiom::Become(state) => self.mind.take_up(state),
            Axiom::Resume => {
                self.orders.resume();
                self.mind.take_up(State::Search);
            }
        }
        Some(Progress::Done)
    }

    fn intend(&mut self, intent: Intent) -> Option<Progress> {
        *self.intent = intent;
        Some(Progress::Running)
    }

    fn stand(&mut self, work: Option<Work>, towards: Option<Vec2>) -> Option<Progress> {
        self.intend(Intent::Stand { work, towards })
    }

    fn rng(&self) -> impl Rng + use<> {
        self.rules.dice.stream(Purpose::Plan, self.unit.id, self.clock.now)
    }

    fn open_ground(&self, point: Vec2) -> Vec2 {
        self.rules.terrain.nearest_open(point, self.rules.kind(self.unit).radius + 0.1)
    }

    /// `GoTo` resolved down to a `Walk`: the next point on the way to `goal`.
    fn next_point(&mut self, goal: Vec2, landmark: Option<Landmark>) -> Option<Vec2> {
        let radius = self.rules.kind(self.unit).radius;
        let (terrain, navigation) = (&self.rules.terrain, &self.rules.navigation);
        self.registers.route.resolve(
            terrain,
            navigation,
            self.body.position,
            radius,
            goal,
            landmark,
        )
    }

    fn go_to(&mut self, place: Place, pace: Pace) -> Option<Progress> {
        let position = self.body.position;
        let is_stalled = self.registers.route.is_stalled(position, self.clock);
        let (goal, landmark) = match place {
            Place::Home => {
                let is_there = position.distance(self.unit.bunk) <= ARRIVAL;
                if self.stock.is_some() && (is_there || is_stalled) {
                    return Some(Progress::Done);
                }
                (self.unit.bunk, Some(Landmark::Base(self.unit.side)))
            }
            Place::Site => {
                let note = self.blackboard.working_site()?;
                let reach = Site::RADIUS * if is_stalled { 1.0 } else { 0.75 };
                if position.distance(note.position) <= reach {
                    return Some(Progress::Done);
                }
                (note.position, Some(Landmark::Site(note.site)))
            }
            Place::Spot => (self.registers.spot.next(position, PASSING)?, None),
            Place::Ordered => (self.orders.course()?.to, None),
            Place::Objective => {
                let (rules, unit) = (self.rules, self.unit);
                (self.orders.objective(rules, self.clock, unit, self.body, self.blackboard)?, None)
            }
        };
        let goal = self.open_ground(goal);
        // A spot is only somewhere to go, so a unit that cannot get on has gone far enough.
        let gives_up = is_stalled && matches!(place, Place::Spot | Place::Ordered);
        if landmark.is_none() && (position.distance(goal) <= ARRIVAL || gives_up) {
            return Some(Progress::Done);
        }
        let to = self.next_point(goal, landmark)?;
        let is_last = to == goal && place == Place::Home;
        self.intend(Intent::Walk { to, pace, is_last })
    }

    fn keep_place(&mut self) -> Option<Progress> {
        let course = self.orders.course()?;
        let place = self.open_ground(course.position(self.clock));
        match self.next_point(place, None)? {
            to if to != place => self.intend(Intent::Walk { to, pace: Pace::Run, is_last: false }),
            _ => self.intend(Intent::KeepPlace {
                place,
                velocity: course.velocity(self.clock),
                facing: course.facing,
            }),
        }
    }

    fn selected_enemy(&self) -> Option<Contact> {
        self.blackboard.in_sight().find(|enemy| Some(enemy.id) == self.registers.enemy).copied()
    }

    fn close_on(&mut self, is_over: bool) -> Option<Progress> {
        if is_over {
            return Some(Progress::Done);
        }
        let enemy = self.selected_enemy()?;
        match self.next_point(enemy.position, None)? {
            to if to != enemy.position => {
                self.intend(Intent::Walk { to, pace: Pace::Run, is_last: false })
            }
            _ => self.intend(Intent::Engage { enemy, strike: None }),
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
        self.intend(Intent::Engage { enemy, strike: Some(strike) })
    }

    fn collect(&mut self) -> Option<Progress> {
        if self.holds(&Condition::Laden) {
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
        self.tray.dance(self.unit, note);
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
        let visited = &mut self.blackboard.visited;
        if visited.last().is_none_or(|last| last.distance(position) > PASSING) {
            remember(visited, position);
        }
        let search = |visited: &[Vec2]| {
            trail_to_unvisited(self.rules, self.clock, self.unit, position, visited)
        };
        let trail = search(visited).or_else(|| {
            // Everywhere near has been seen lately, so it starts afresh.
            visited.clear();
            search(&[position])
        });
        self.registers.spot = trail.unwrap_or(Trail::to(self.unit.bunk));
    }
}
