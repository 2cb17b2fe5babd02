//! How a formation does what its leader wishes: it marches, wheels, turns about, changes shape
//! and attacks.

use std::f32::consts::PI;

use bevy::prelude::*;
use warhive_scenario::Pace;
use warhive_terrain::{Block, Shape, one_mans_way, quantile};

use super::{
    clearance::{Lanes, fits},
    defile::{Defile, RightOfWay},
    living_members::{ABOUT_TO_BE_STRUCK, FEW},
    member::FormationRequest,
    move_in_hand::{FormationMove, MoveProgress},
    ranks::Files,
};
use crate::{core::HaltCause, omniscient::messaging::Course};

/// A body slows when half of its men are this far from their places.
const LAG_TO_SLOW: f32 = 1.5;

/// It all but stops at this.
const LAG_TO_STOP: f32 = 4.5;

/// The share of its pace that it keeps even so, lest it jam.
const CREEP: f32 = 0.25;

/// The share of its pace that it keeps when it walks backwards.
const BACKWARDS: f32 = 0.6;

/// It is dressed when this share of its men are within [`DRESSED_DISTANCE`].
const DRESSED_SHARE: f32 = 0.9;

/// Metres from their places.
const DRESSED_DISTANCE: f32 = 1.5;

/// It waits for that at most this many seconds after a march.
const WAIT_TO_DRESS: f32 = 5.0;

/// Beyond this angle it turns about, instead of wheeling.
const ABOUT: f32 = 0.75 * PI;

/// In an attack it stands to wheel beyond this angle.
const ANGLE_TO_HALT: f32 = 0.25 * PI;

/// It does not wheel at all within this.
const ANGLE_TO_WHEEL: f32 = 0.15;

/// A goal that has moved this many metres needs a new way.
const GOAL_DRIFT: f32 = 5.0;

/// It marches up to this many metres from an obstacle before it files off.
const FILES_OFF: f32 = 6.0;

/// It looks this often, in seconds, to see whether friends have done with a crossing.
const LOOKS_AGAIN: f32 = 1.0;
/// It does not set off for its place in the General's line from this near, in metres.
const IN_LINE: f32 = 2.5;

/// It does not turn to face a point nearer than this to its middle, in metres.
const TOO_NEAR_TO_FACE: f32 = 4.0;

/// It need only get this near to an enemy, in metres, and its files will close on him.
const TO_GRIPS: f32 = 2.5;

/// A body that is fought only in the flank or rear turns that way after this many seconds.
const TURNS_UNBIDDEN: f32 = 20.0;

impl FormationMove<'_, '_, '_> {
    pub fn carry_out(&mut self, request: FormationRequest) -> MoveProgress {
        if self.living.clock.now < self.formation.turning_until {
            return MoveProgress::Underway;
        }
        let is_shooting = 2 * self.living.in_ranks().filter(|man| man.member.is_shooting).count()
            > self.files().count();
        let is_marching =
            matches!(request, FormationRequest::March(..) | FormationRequest::Follow(_));
        match request {
            // Whatever it is told, it does not stop in the middle of a crossing.
            FormationRequest::Halt | FormationRequest::Face(_) | FormationRequest::Form(_)
                if self.formation.defile.is_some() =>
            {
                self.file_on(self.speed(Pace::Walk))
            }
            FormationRequest::Halt => {
                if !self.turn_on_foe(true) && !is_shooting {
                    self.stand_aside();
                }
                MoveProgress::Underway
            }
            _ if is_shooting && self.formation.defile.is_none() => {
                self.halt = is_marching.then_some(HaltCause::Shooting);
                MoveProgress::Underway
            }
            FormationRequest::March(to, pace) => match self.march(to, self.speed(pace)) {
                MoveProgress::Done => self.dress(WAIT_TO_DRESS),
                progress => progress,
            },
            FormationRequest::Follow(to) => match self.march(to, self.speed(Pace::Run)) {
                MoveProgress::Done => MoveProgress::Underway,
                progress => progress,
            },
            FormationRequest::Face(point) => match point - self.files().centre {
                way if way.length() <= TOO_NEAR_TO_FACE || self.is_fighting() => MoveProgress::Done,
                way => self.face(way.normalize(), self.speed(Pace::Walk)),
            },
            FormationRequest::Form(shape) => self.form(shape),
            FormationRequest::KeepLine { centre, facing } => self.keep_line(centre, facing),
            FormationRequest::Attack(objective) => self.attack(objective),
        }
    }

    /// That of its slowest man.
    fn speed(&self, pace: Pace) -> f32 {
        let settings = self.living.settings();
        let speed = if pace == Pace::Walk { settings.march_speed } else { settings.charge_speed };
        let kinds = self.living.in_ranks().map(|man| man.kind).chain(self.living.dormant_kinds());
        kinds.map(|kind| (speed * kind.pace).min(0.95 * kind.run_speed)).fold(f32::MAX, f32::min)
    }

    /// How far this share of its men are from their places, at most.
    fn lag(&self, share: f32) -> f32 {
        let (land, radius) = (self.living.land(), self.living.radius());
        let lags = self
            .formation
            .sample()
            .map(|(id, place)| land.nearest_open(place, radius).distance(self.living.position(id)));
        quantile(lags, share)
    }

    /// How far it goes in this move, on this ground and with its men as they are.
    fn stride(&mut self, speed: f32) -> f32 {
        // Friends who are fighting may well bar its way.
        let least = if self.sighting.nearest <= ABOUT_TO_BE_STRUCK { 0.0 } else { CREEP };
        let kept_up =
            (1.0 - (self.lag(0.5) - LAG_TO_SLOW) / (LAG_TO_STOP - LAG_TO_SLOW)).clamp(least, 1.0);
        self.wear.is_moving = true;
        self.wear.is_running = speed * kept_up > 1.2 * self.speed(Pace::Walk);
        speed * kept_up * self.wear.speed_factor * self.living.seconds()
    }

    fn is_fighting(&self) -> bool {
        self.sighting.engaged >= FEW.min(self.files().files.len().div_ceil(10))
    }

    fn dress(&mut self, most_seconds: f32) -> MoveProgress {
        let since = *self.formation.dressing_since.get_or_insert(self.living.clock.now);
        let is_over = self.living.clock.since(since) >= most_seconds
            || self.lag(DRESSED_SHARE) <= DRESSED_DISTANCE;
        if is_over { MoveProgress::Done } else { MoveProgress::Underway }
    }

    fn form(&mut self, shape: Shape) -> MoveProgress {
        if shape != self.formation.wanted.shape {
            if self.sighting.nearest <= ABOUT_TO_BE_STRUCK {
                return MoveProgress::Done;
            }
            let (count, centre) = (self.files().count() as u32, self.files().centre);
            self.formation.wanted =
                self.living.rules.army(self.living.side).block(shape, count, None);
            self.formation.form_again(self.living, centre, self.files().facing);
        }
        let across = self.files().outline().map(Vec2::length).fold(0.0, f32::max);
        self.dress(WAIT_TO_DRESS + 2.0 * across / self.speed(Pace::Walk))
    }

    fn turn_about(&mut self) {
        let facing = -self.files().facing;
        let centre = match self.files().is_bent {
            true => self.formation.middle_of_its_men(self.living, facing),
            false => self.files().centre,
        };
        self.formation.form_again(self.living, centre, facing);
        self.formation.turning_until = self.living.clock.after(self.living.settings().about_turn);
    }

    /// The outermost man keeps the full step, and the rest step short.
    fn face(&mut self, facing: Vec2, speed: f32) -> MoveProgress {
        let angle = self.files().facing.angle_to(facing);
        if self.files().block.shape.is_closed() || angle.abs() < 1e-3 {
            return MoveProgress::Done;
        }
        if angle.abs() > ABOUT {
            self.turn_about();
            return MoveProgress::Underway;
        }
        let outermost = self.files().outline().map(Vec2::length).fold(1.0, f32::max);
        let most = self.stride(speed) / outermost;
        self.formation.files.turn(angle.clamp(-most, most));
        (self.is_wheeling, self.formation.leg) = (true, None);
        if angle.abs() <= most { MoveProgress::Done } else { MoveProgress::Underway }
    }

    fn file_on(&mut self, speed: f32) -> MoveProgress {
        let Some(defile) = &mut self.formation.defile else { return MoveProgress::Underway };
        match defile
            .right_of_way(self.living, self.formation.files.footprint(self.living.spacing()))
        {
            RightOfWay::Go => {
                let stride = self.stride(speed);
                self.formation.defile.take_if(|defile| defile.advance(stride));
            }
            RightOfWay::Wait => self.wait(HaltCause::CrossingTaken),
            RightOfWay::BackOut => {
                self.wait(HaltCause::CrossingTaken);
                let stride = self.stride(speed);
                if let Some(defile) = self.formation.defile.take_if(|it| it.retire(stride)) {
                    let (centre, facing) = (defile.origin, self.files().facing);
                    self.formation.files.block = Block::ALONE;
                    self.formation.form_again(self.living, centre, facing);
                }
            }
        }
        MoveProgress::Underway
    }

    /// It leaves ground that friends have a better claim to, through their ranks if need be.
    fn stand_aside(&mut self) {
        if let Some(place) = self.place_aside() {
            let stride = self.stride(self.speed(Pace::Walk));
            self.formation.files.shift((place - self.files().centre).clamp_length_max(stride));
            (self.is_in_step, self.is_hindered, self.formation.leg) = (true, true, None);
        }
    }

    /// Where to march straight to now. With `None` it has begun to file off, waits to, or has no way.
    fn next_point(&mut self, goal: Vec2) -> Option<Vec2> {
        let (land, centre) = (self.living.land(), self.files().centre);
        // On its way to a crossing, it keeps an eye on any friends who are using one.
        let watches = self.living.friends.iter().any(|it| it.passage.is_some())
            && self.living.clock.now % self.living.clock.ticks(LOOKS_AGAIN).max(1)
                < self.living.period;
        let is_blocked = self.formation.traffic.blocked_since.is_some();
        match self.formation.leg.filter(|(planned, _)| planned.distance(goal) <= GOAL_DRIFT) {
            Some((planned, end)) if planned == end => return Some(goal),
            Some((_, end)) if end.distance(centre) > 0.1 && !watches && !is_blocked => {
                return Some(end);
            }
            _ => self.formation.leg = None,
        }
        let lanes = Lanes::of(self.files().outline());
        let mut end = goal;
        // A body in the General's line must stay beside the others.
        let may_turn_aside = !self.is_in_line && land.is_worth_going_round(centre, goal);
        let easier =
            may_turn_aside.then(|| land.next_leg(centre, goal, self.living.radius())).flatten();
        if let Some(leg) =
            easier.filter(|&it| it.distance(centre) > 1.0 && lanes.are_clear(land, centre, it))
        {
            end = leg;
        } else if centre.distance(goal) > FILES_OFF && !lanes.are_clear(land, centre, goal) {
            let clock = self.living.clock;
            if clock.now < self.formation.traffic.crossing_taken_until {
                self.wait(HaltCause::CrossingTaken);
                return None;
            }
            let way = one_mans_way(land, centre, goal, self.living.radius())?;
            let mut passages = self.living.friends.iter().filter_map(|it| it.passage.as_ref());
            if passages.any(|it| it.bars(&way)) {
                self.formation.traffic.crossing_taken_until = clock.after(LOOKS_AGAIN);
                self.wait(HaltCause::CrossingTaken);
                return None;
            }
            let is_clear = |point: &&Vec2| {
                land.is_clear(way[0], **point, 0.0) && lanes.are_clear(land, centre, **point)
            };
            let farthest = way.iter().step_by(3).take_while(is_clear).last().unwrap_or(&centre);
            end = farthest.move_towards(centre, FILES_OFF);
            // Where friends leave no room for its whole front, it files off from beside them.
            let beside = if is_blocked { lanes.extent(self.files().facing.perp()) } else { 0.0 };
            if end.distance(centre) < FILES_OFF + beside {
                let wanted = self.formation.block_for(self.files().count());
                let (defile, block, centre, men) =
                    Defile::plan(self.living, self.files(), wanted, &way);
                self.formation.draw_up(self.living, block, centre, self.files().facing, &men);
                self.formation.defile = Some(Box::new(defile));
                return None;
            }
        }
        self.formation.leg = Some((goal, end));
        Some(end)
    }

    fn go(&mut self, way: Vec2, speed: f32) {
        let is_backwards = way.normalize_or_zero().dot(self.files().facing) < -0.5
            && !self.files().block.shape.is_closed();
        let stride = self.stride(speed * if is_backwards { BACKWARDS } else { 1.0 });
        let stride = self.allowed(way.clamp_length_max(stride));
        self.formation.files.shift(stride);
        self.is_in_step = true;
    }

    /// To the goal, or to the nearest ground that friends leave it.
    fn march(&mut self, goal: Vec2, speed: f32) -> MoveProgress {
        if self.formation.defile.is_some() {
            return self.file_on(speed);
        }
        let free = self.free_goal(goal, &self.beside_or_behind());
        let progress = self.march_to(free, speed);
        if progress == MoveProgress::Done && free != goal {
            self.halt = Some(HaltCause::GoalTaken);
        }
        progress
    }

    fn march_to(&mut self, goal: Vec2, speed: f32) -> MoveProgress {
        let goal = self.living.land().nearest_open(goal, self.living.radius() + 0.1);
        let (block, centre, facing) =
            (self.files().block, self.files().centre, self.files().facing);
        if goal.distance(centre) < 0.1 {
            if self.formation.leg.take().is_some() && !fits(self.living, block, centre, facing) {
                self.formation.form_again(self.living, centre, facing);
            }
            return MoveProgress::Done;
        }
        if self.is_fighting() && (goal - centre).normalize().dot(self.sighting.bearing) > -0.3 {
            self.halt = Some(HaltCause::Enemy);
            return self.fight();
        }
        match self.next_point(goal) {
            Some(point) => {
                let point = self.way_past_friends(point);
                self.go(point - centre, speed)
            }
            None if self.is_hindered => self.stand_aside(),
            None if self.formation.defile.is_none() => return MoveProgress::NoWay,
            None => {}
        }
        MoveProgress::Underway
    }

    fn keep_line(&mut self, Course { to, speed, .. }: Course, facing: Vec2) -> MoveProgress {
        if self.is_fighting() {
            return self.fight();
        }
        let way = to - self.files().centre;
        let speed = if speed > 0.0 { speed } else { self.speed(Pace::Run) };
        if self.formation.defile.is_some() {
            return self.file_on(speed);
        }
        match self.face(facing, speed) {
            MoveProgress::Done if way.length() > IN_LINE || self.formation.leg.is_some() => {
                self.march(to, speed)
            }
            progress => progress,
        }
    }

    /// Each man turns where he stands, so the body's depth becomes its front.
    fn turn_to_flank(&mut self) {
        let Files { centre, facing, .. } = *self.files();
        let facing = facing.perp() * facing.perp_dot(self.sighting.bearing).signum();
        let count = self.files().count() as u32;
        let files = count.div_ceil(self.files().files.len() as u32);
        self.formation.form_as(
            self.living,
            Block { shape: Shape::Line, count, files },
            centre,
            facing,
        );
        self.formation.turning_until = self.living.clock.after(self.living.settings().about_turn);
    }

    /// Returns whether it turns, which it can only with nobody to fight in front.
    fn turn_on_foe(&mut self, is_halted: bool) -> bool {
        let ahead = self.sighting.bearing.dot(self.files().facing);
        let is_beset = self.sighting.engaged > 0
            && ahead < 0.5
            && !self.files().block.shape.is_closed()
            && !self.files().fights_ahead(self.living);
        let since = self.formation.beset_since.unwrap_or(self.living.clock.now);
        let is_due = self.is_fighting() && self.living.clock.since(since) >= TURNS_UNBIDDEN;
        let is_behind = ahead < -0.5;
        let turns = is_beset && (is_due || (is_behind && !is_halted));
        self.formation.beset_since = (is_beset && !turns).then_some(since);
        match turns {
            true if is_behind => self.turn_about(),
            true => self.turn_to_flank(),
            false => {}
        }
        turns
    }

    fn fight(&mut self) -> MoveProgress {
        if !self.turn_on_foe(false) {
            let stride = self.speed(Pace::Run) * self.wear.speed_factor * self.living.seconds();
            let folds = usize::from(self.sighting.standing) >= FEW;
            self.formation.files.fight(self.living, stride, folds);
        }
        self.formation.leg = None;
        MoveProgress::Underway
    }

    fn attack(&mut self, objective: Option<Vec2>) -> MoveProgress {
        let speed = self.speed(Pace::Run);
        if self.formation.defile.is_some() {
            return self.file_on(speed);
        }
        if self.sighting.engaged > 0
            || (self.files().is_bent && self.files().fights_ahead(self.living))
        {
            return self.fight();
        }
        let (centre, facing) = (self.files().centre, self.files().facing);
        let to_foe = self.sighting.bearing * (self.sighting.nearest - TO_GRIPS).max(0.1);
        let is_upon_it = self.sighting.nearest <= ABOUT_TO_BE_STRUCK;
        if is_upon_it && self.neighbourhood().first_in_the_way(to_foe).is_none() {
            match facing.angle_to(self.sighting.bearing).abs() > ABOUT {
                true => self.turn_about(),
                false => self.go(self.sighting.bearing * speed, speed),
            }
            return MoveProgress::Underway;
        }
        let Some(goal) = self.sighting.middle.or(objective) else { return MoveProgress::NoWay };
        let way = goal - centre;
        if way.length() <= TOO_NEAR_TO_FACE {
            return MoveProgress::NoWay;
        }
        // A body that has the enemy somewhere before its front need not turn for him.
        let half_front = Lanes::of(self.files().outline()).extent(facing.perp());
        let is_before_it = way.dot(facing) > 0.0 && facing.perp_dot(way).abs() <= half_front / 2.0;
        let angle = facing.angle_to(way).abs();
        if !is_before_it && angle > ANGLE_TO_WHEEL {
            let has_turned = self.face(way.normalize(), speed) == MoveProgress::Done;
            if !has_turned && angle > ANGLE_TO_HALT {
                return MoveProgress::Underway;
            }
        }
        let speed = if self.is_wheeling { speed / 2.0 } else { speed };
        // Where friends are fighting that enemy already, it comes up beside them, as it now faces.
        self.formation.traffic.substitute = None;
        let free = self.free_goal(goal, &self.beside_or_behind()[..2]);
        match self.march_to(free, speed) {
            MoveProgress::Done if free != goal => {
                self.go(way, speed);
                MoveProgress::Underway
            }
            MoveProgress::Underway => MoveProgress::Underway,
            _ => MoveProgress::NoWay,
        }
    }
}
