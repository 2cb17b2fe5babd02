//! Which of its moves a body makes in a step.

use bevy_math::Vec2;
use warhive_scenario::Pace;
use warhive_terrain::Shape;

use super::mover::Mover;
use crate::field::{
    body::{BodyOrder, BodyState, Face, HaltCause, Impulse, Progress},
    state::FieldEvent,
};

/// It does not turn to face a point nearer than this to its middle, in metres.
const TOO_NEAR_TO_FACE: f32 = 4.0;
/// A body in a fight can still march away, if the cosine of its way from its facing is under this.
const AWAY: f32 = -0.3;
/// Shooters on the march stop for a mark whose bearing from their way has at least this cosine.
const ON_THE_WAY: f32 = 0.5;

impl Mover<'_> {
    pub fn go(mut self) {
        for section in &mut self.body.sections {
            section.velocity = Vec2::ZERO;
            if section.is_in_bout() {
                section.exertion.going =
                    self.rules.land.going(section.stretch.front, section.stretch.front);
            }
        }
        if self.body.state == BodyState::Broken {
            return self.run_for_life();
        }
        self.body.impulse.take_if(|(_, until)| self.now >= *until);
        if let Some(hand) = self.flank_caught() {
            return self.turn_into_line(hand);
        }
        let (was_turned_away, waited) =
            (std::mem::take(&mut self.body.is_turned_away), self.body.traffic.waited);
        let at_grips = self.body.at_grips;
        let is_bound = self.body.is_filing() || self.body.is_retiring();
        let keeps_off = !is_bound && self.keep_off(was_turned_away);
        let progress = match self.body.impulse {
            _ if self.body.is_filing() => self.file_on(),
            _ if self.body.is_retiring() => self.retire(),
            _ if keeps_off => Progress::Underway,
            _ if self.now < self.body.turning_until => self.stand(),
            Some((Impulse::DrawOff(to) | Impulse::FallBack(to), _)) => self.draw_off(to),
            Some((Impulse::Pursue, _)) if !self.body.is_engaged() => self.pursue_unbidden(),
            Some((Impulse::Charge, _)) => self.charge_unbidden(),
            _ => self.obey(),
        };
        if self.body.progress == Progress::Underway {
            self.body.progress = progress;
        }

        let body = &mut *self.body;
        let is_moving = body.sections.iter().any(|it| it.exertion.is_moving) && !body.is_engaged();
        body.traffic.settled = (!is_moving && body.traffic.waited == waited)
            .then(|| body.traffic.settled.unwrap_or(self.step));
        if body.traffic.waited == waited {
            body.traffic.waited = 0.0;
        }
        if body.at_grips == at_grips {
            body.at_grips = 0.0;
        }
        if is_moving && body.traffic.waited == 0.0 {
            body.traffic.said = None;
        }
    }

    /// The side on which a long column is being fought: 1 for its left, and -1 for its right.
    fn flank_caught(&self) -> Option<f32> {
        let body = &self.body;
        let touching =
            |face: Face| body.manned().map(|it| it.engagement.touching[face as usize]).sum::<f32>();
        let is_a_column = body.layout.shape == Shape::Column && body.sections[0].home.is_unwieldy();
        let (left, right) = is_a_column.then(|| (touching(Face::Left), touching(Face::Right)))?;
        (body.is_outflanked() && left + right > touching(Face::Front))
            .then_some((left - right).signum())
    }

    /// Gives the reason why it has stopped short of its goal, if that is news.
    pub(super) fn say(&mut self, cause: HaltCause) {
        if self.body.traffic.said.replace(cause) != Some(cause) {
            self.events.push((self.own.friend.id, FieldEvent::Halted(cause)));
        }
    }

    /// It fights whoever reaches it, and otherwise keeps its place.
    pub(super) fn stand(&mut self) -> Progress {
        match self.body.is_engaged() {
            true => self.close_in(None),
            false => self.dress(self.speed(Pace::Walk)),
        }
        Progress::Underway
    }

    fn stops_to_shoot(&self, way: Vec2) -> bool {
        let is_on_the_way = |mark: u16| {
            let (mark, centre) = (&self.outlines[usize::from(mark)], self.body.centre);
            self.is_in_range(mark)
                && (mark.nearest_point(centre) - centre).normalize_or_zero().dot(way) >= ON_THE_WAY
        };
        self.body.troops.is_light() && self.body.mark.is_some_and(is_on_the_way)
    }

    fn march_unless_held(&mut self, to: Vec2, speed: f32) -> Progress {
        let way = (to - self.body.centre).normalize_or_zero();
        if self.body.is_engaged() && way.dot(self.body.facing) > AWAY {
            self.say(HaltCause::Enemy);
            self.fight_on();
            return Progress::Underway;
        }
        if self.stops_to_shoot(way) {
            self.say(HaltCause::Shooting);
            return self.stand();
        }
        self.march(to, speed)
    }

    fn obey(&mut self) -> Progress {
        let is_engaged = self.body.is_engaged();
        if !is_engaged && self.change_frontage() {
            return Progress::Underway;
        }
        match self.body.order {
            BodyOrder::Attack(objective) => self.attack(objective),
            BodyOrder::Strike(place) => self.attack(Some(place)),
            BodyOrder::Retire => self.retire(),
            BodyOrder::Flee(to) if self.body.progress == Progress::Underway => {
                self.withdraw(to, Pace::Run)
            }
            BodyOrder::March(to, pace) if self.body.progress == Progress::Underway => {
                self.march_unless_held(to, self.speed(pace))
            }
            BodyOrder::KeepLine { .. } if is_engaged => {
                self.fight_on();
                Progress::Underway
            }
            BodyOrder::KeepLine { to, facing, speed } => match self.face(facing) {
                Progress::Done => {
                    let speed = if speed > 0.0 {
                        speed.min(self.speed(Pace::Run))
                    } else {
                        self.speed(Pace::Walk)
                    };
                    self.march_unless_held(to, speed)
                }
                progress => progress,
            },
            BodyOrder::Face(_) | BodyOrder::Form(_) if is_engaged => {
                self.stand();
                Progress::Done
            }
            BodyOrder::Face(point) => match point - self.body.centre {
                way if way.length() <= TOO_NEAR_TO_FACE => Progress::Done,
                way => self.face(way.normalize()),
            },
            BodyOrder::Form(shape) => self.take_shape(shape),
            _ if is_engaged => self.stand(),
            _ => self.stand_aside(),
        }
    }
}
