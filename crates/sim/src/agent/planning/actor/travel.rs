//! The effectors that take a unit somewhere, alone or in formation.

use bevy::prelude::*;
use warhive_scenario::{Axiom, Pace, Place, State};
use warhive_terrain::Shape;

use super::Actor;
use crate::{
    agent::{plan_state::Progress, planning::intent::Intent},
    formation::change_formation,
    omniscient::{
        messaging::{Destination, FormationSlot},
        world::Site,
    },
};

/// A unit this near to a goal, in metres, has reached it.
const ARRIVAL: f32 = 1.2;

/// A point on a search's trail is only a guide, and is passed this far off, in metres.
pub(super) const PASSING: f32 = 4.0;

/// A formation does not turn to face a point nearer than this to its middle, in metres.
const TOO_NEAR_TO_FACE: f32 = 4.0;

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    pub(super) fn open_ground(&self, point: Vec2) -> Vec2 {
        self.rules.terrain.land.nearest_open(point, self.rules.kind(self.unit).radius + 0.1)
    }

    /// `GoTo` resolved down to a `Walk`: the next point on the way to `goal`.
    pub(super) fn next_point(&mut self, goal: Vec2, is_known: bool) -> Option<Vec2> {
        let radius = self.rules.kind(self.unit).radius;
        let next = self.registers.route.resolve(
            &self.rules.terrain.land,
            self.body.position,
            radius,
            goal,
            is_known,
        );
        self.hindrance = next.is_none().then_some("there is no way there");
        next
    }

    pub(super) fn walk(&mut self, to: Vec2, pace: Pace, is_last: bool) -> Option<Progress> {
        let kind = self.rules.kind(self.unit);
        let speed = if pace == Pace::Walk { kind.walk_speed } else { kind.run_speed };
        self.intend(Intent::Walk { to, speed, is_last })
    }

    /// Whether it is at a goal, or as near as a crowd of this many will let it get.
    pub(super) fn has_reached(&self, goal: Vec2, crowd: u32) -> bool {
        let distance = goal.distance(self.body.position);
        let crowd_radius = 3.0 + 1.3 * self.rules.kind(self.unit).radius * (crowd as f32).sqrt();
        distance <= ARRIVAL
            || (self.registers.route.is_stalled(self.clock) && distance <= crowd_radius)
    }

    pub(super) fn go_to(&mut self, place: Place, pace: Pace) -> Option<Progress> {
        let position = self.body.position;
        let is_stalled = self.registers.route.is_stalled(self.clock);
        let goal = match place {
            Place::Home => self.unit.home_spot,
            Place::Spot => self.registers.spot.next(position, PASSING)?,
            _ => self.locate(place)?,
        };
        let goal = self.open_ground(goal);
        let is_there = match place {
            Place::Home => self.stock.is_some() && (is_stalled || self.has_reached(goal, 0)),
            Place::Site | Place::Remains => {
                position.distance(goal) <= Site::RADIUS * if is_stalled { 1.0 } else { 0.75 }
            }
            // A spot is only somewhere to go, so a unit that cannot get on has gone far enough.
            Place::Spot => is_stalled || self.has_reached(goal, 0),
            _ => self.has_reached(goal, self.registers.slot().map_or(1, |it| it.block.count)),
        };
        if let Some(slot) =
            self.registers.details.as_mut().and_then(|details| details.slot.as_mut())
        {
            slot.move_with(position);
        }
        if is_there {
            return Some(Progress::Done);
        }
        let to = self.next_point(goal, matches!(place, Place::Home | Place::Site))?;
        let to = if self.mind.state.is_flight() && place == Place::Home {
            self.detour_round_enemies(to)
        } else {
            to
        };
        self.walk(to, pace, to == goal && place == Place::Home)
    }

    /// Its place in its formation. A unit that has none is a formation of one.
    pub(super) fn slot(&mut self) -> &mut FormationSlot {
        let alone = FormationSlot {
            leads: self.leads(),
            spacing: self.rules.spacing[self.unit.side],
            ..FormationSlot::alone(self.body.position, self.body.facing)
        };
        self.registers.details.get_or_insert_default().slot.get_or_insert(alone)
    }

    /// Each unit finds its own way to its place at the far end, at the pace of the whole. So the
    /// shape holds on open ground, and gives way at a bridge.
    pub(super) fn move_to(&mut self, place: Place, pace: Pace, is_new: bool) -> Option<Progress> {
        if is_new {
            self.slot().bound_for = self.locate(place)?;
        }
        let (position, slot) = (self.body.position, *self.slot());
        let goal = self.open_ground(slot.bound_for + slot.offset());
        if self.has_reached(goal, slot.block.count) {
            self.slot().stand_at(slot.bound_for);
            return Some(Progress::Done);
        }
        self.slot().move_with(position);
        let to = self.next_point(goal, false)?;
        let formation = &self.rules.army(self.unit.side).formation;
        let speed = match pace {
            _ if self.mind.duty == State::Withdraw => return self.walk(to, pace, to == goal),
            Pace::Walk => formation.march_speed,
            Pace::Run => formation.charge_speed,
        };
        let speed = speed * slot.pace.unwrap_or(self.rules.pace(self.unit));
        self.intend(Intent::Walk { to, speed, is_last: to == goal })
    }

    /// The way that an axiom which is under way takes or turns him, unless it is against the enemy.
    pub(super) fn heading_of(&mut self, axiom: Axiom) -> Option<Vec2> {
        let goal = match axiom {
            Axiom::GoTo(Place::Objective | Place::Enemy, _) => return None,
            Axiom::GoTo(place, _) | Axiom::Face(place) | Axiom::Follow(place) => {
                self.locate(place)?
            }
            Axiom::MoveTo(..) => self.slot().bound_for,
            Axiom::Form(_) => return Some(Vec2::ZERO),
            _ => return None,
        };
        let from = self.formation().map_or_else(|| self.post(), |it| it.post);
        let goal = self.formation().map_or(goal, |it| it.goal_for(goal));
        Some(goal - from).filter(|it| it.length() > TOO_NEAR_TO_FACE).map(Vec2::normalize)
    }

    pub(super) fn follow(&mut self, place: Place) -> Option<Progress> {
        let centre = self.locate(place)?;
        self.slot().stand_at(centre);
        self.keep_place()
    }

    pub(super) fn face(&mut self, place: Place, is_new: bool) -> Option<Progress> {
        if is_new {
            let towards = self.locate(place)? - self.post();
            if towards.length() > TOO_NEAR_TO_FACE {
                let (rules, clock, side) = (self.rules, self.clock, self.unit.side);
                let slot = self.slot();
                change_formation(slot, rules, clock, side, slot.block, towards.normalize());
            }
        }
        self.dress()
    }

    pub(super) fn form(&mut self, shape: Shape, is_new: bool) -> Option<Progress> {
        let (rules, clock, side) = (self.rules, self.clock, self.unit.side);
        let slot = self.slot();
        if is_new && shape != slot.block.shape {
            let block = rules.army(side).block(shape, slot.block.count, None);
            change_formation(slot, rules, clock, side, block, slot.facing);
        }
        self.dress()
    }

    /// Everyone waits as long as the farthest will need, so that all set off again together.
    fn dress(&mut self) -> Option<Progress> {
        if self.clock.now >= self.slot().ready { Some(Progress::Done) } else { self.keep_place() }
    }

    pub(super) fn keep_place(&mut self) -> Option<Progress> {
        let in_line = self.registers.slot().is_none() && !self.orders.is_detached();
        let ordered = self.orders.destination().filter(|_| in_line).copied();
        let destination = ordered.unwrap_or_else(|| Destination::Slot(*self.slot()));
        let course = destination.course();
        let place = self.open_ground(course.position(self.clock));
        match self.next_point(place, false)? {
            to if to != place => self.walk(to, Pace::Run, false),
            _ => self.intend(Intent::KeepPlace {
                place,
                velocity: course.velocity(self.clock),
                facing: destination.slot().map_or(self.body.facing, FormationSlot::front),
            }),
        }
    }
}
