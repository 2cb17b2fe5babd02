//! A body that is told to attack picks its enemy and comes up to him. Horse draw off to charge again.

use bevy_math::{Vec2, vec2};
use warhive_scenario::Pace;

use super::mover::Mover;
use crate::field::{
    body::{BodyOrder, BodyState, Impulse, Progress, Section},
    column::BOULDER,
    outline::Outline,
};

/// From this many metres, each stretch goes for the enemy by itself.
pub const CLOSING: f32 = 50.0;
/// Foot run from this many metres, or from the greater if they are shot at. Horse gallop from the greater.
pub const CHARGING: (f32, f32) = (25.0, 130.0);
/// What counts against an enemy as a target, in metres: that he has run, that he will not wait,
/// and for horse, that he is foot who face them.
const RUNAWAY: f32 = 400.0;
const ELUSIVE: f32 = 100.0;
const STEADY_FOOT: f32 = 150.0;
/// An enemy is at a place if he is within this many metres of it, beyond the attacker's own wing.
const AT_THE_PLACE: f32 = 80.0;
/// Shooters come to this share of their range.
const SHOOTING: f32 = 0.8;
/// It marches as it wheels within this angle.
const ON_COURSE: f32 = 0.25;
/// A body is abreast of an enemy whose front is no more than this many metres ahead of its own.
pub const ABREAST: f32 = 6.0;
/// Once it sees this share of the enemy running, it goes after them as readily as at those who stand.
const A_ROUT: f32 = 0.5;
/// Horse who are getting nowhere draw off after so many seconds, by so many metres, and rest so long.
pub const BAULKED: f32 = 30.0;
pub const DRAWS_OFF: f32 = 140.0;
pub const RESTS: f32 = 200.0;
/// They stay no longer than this among foot, however it goes.
const BOGGED_DOWN: f32 = 600.0;

impl<'a> Mover<'a> {
    /// Where an enemy's middle lies in its frame, and the gaps to him along its facing and across it.
    pub(super) fn bearing_of(&self, enemy: &Outline) -> (Vec2, Vec2) {
        let (own, other) = (self.ground(), &enemy.friend.footprint);
        let offset = own.local(other.centre);
        (
            offset,
            offset.abs()
                - own.half
                - vec2(other.extent(own.facing), other.extent(own.facing.perp())),
        )
    }

    fn choose_enemy(&self) -> Option<&'a Outline> {
        let is_a_rout = self.body.flight_seen[1] >= A_ROUT;
        if let (BodyOrder::Strike(place), None, false) =
            (self.body.order, self.body.impulse, is_a_rout)
        {
            let standing = self.enemies_in_sight().filter(|it| it.state == BodyState::Formed);
            let metres = standing.map(|it| (it.nearest_point(place).distance(place), it));
            let near = AT_THE_PLACE + self.ground().half.y;
            let there = metres.filter(|it| it.0 <= near).min_by(|a, b| a.0.total_cmp(&b.0));
            return there.map(|it| it.1);
        }
        let cost = |enemy: &Outline| {
            let ((offset, gaps), ground) = (self.bearing_of(enemy), &enemy.friend.footprint);
            let faces_it =
                ground.facing.dot((self.body.centre - ground.centre).normalize_or_zero()) > 0.5;
            gaps.max(Vec2::ZERO).length()
                + gaps.y.max(-0.1 * self.ground().half.y)
                + f32::from(offset.x < 0.0) * CLOSING
                + f32::from(enemy.state == BodyState::Broken && !(is_a_rout && self.own.is_mounted))
                    * RUNAWAY
                + f32::from(enemy.is_turned_away && !self.own.is_mounted) * ELUSIVE
                + f32::from(
                    self.own.is_mounted && enemy.is_heavy_foot && faces_it && !enemy.is_turned_away,
                ) * STEADY_FOOT
        };
        self.enemies_in_sight()
            .map(|it| (cost(it), it))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1)
    }

    pub(super) fn is_in_range(&self, mark: &Outline) -> bool {
        let range = self
            .body
            .troops
            .missiles
            .filter(|_| self.body.ammunition > 0.0)
            .map_or(0.0, |it| it.range);
        let (from, to) = (self.body.centre, mark.nearest_point(self.body.centre));
        let range = SHOOTING * self.rules.land.missile_range(from, to, range);
        // A wing that leads must not be marched into the enemy, to bring the middle within range.
        from.distance(to) <= range || self.own.gap(mark) <= SHOOTING * range
    }

    pub(super) fn attacking_speed(&self, gap: f32) -> f32 {
        let is_shot_at = self.body.shot_from.is_some_and(|(_, when)| self.now - when <= 10.0);
        let from = if self.own.is_mounted || is_shot_at { CHARGING.1 } else { CHARGING.0 };
        self.speed(if gap <= from && !self.body.is_wavering { Pace::Run } else { Pace::Walk })
    }

    /// Whether a friend has this enemy before his own front.
    fn is_faced_by_a_friend(&self, enemy: &Outline) -> bool {
        let across = self.body.facing.perp();
        let mut friends = self.outlines.iter().filter(|it| {
            it.side == self.own.side
                && it.state == BodyState::Formed
                && it.friend.id != self.own.friend.id
                && it.friend.is_light == self.own.friend.is_light
        });
        let theirs = &enemy.friend.footprint;
        friends.any(|Outline { friend, .. }| {
            let ground = &friend.footprint;
            ground.facing.dot(self.body.facing) > 0.9
                && (theirs.centre - ground.centre).dot(across).abs()
                    < ground.extent(across) + 0.5 * theirs.extent(across)
        })
    }

    fn wheel_and_go(&mut self, goal: Vec2, speed: f32) -> Progress {
        let way = (goal - self.body.centre).normalize_or(self.body.facing);
        let is_direct = self.body.column.is_none();
        if is_direct
            && self.body.facing.angle_to(way).abs() > ON_COURSE
            && self.face(way) == Progress::Underway
        {
            return Progress::Underway;
        }
        self.make_for(goal, speed)
    }

    /// A line goes straight on, and a body that overlaps the enemy's comes abreast before it wheels in.
    fn approach(&mut self, enemy: &Outline, gap: f32) -> Progress {
        let ((offset, gaps), facing, centre) =
            (self.bearing_of(enemy), self.body.facing, self.body.centre);
        let (speed, has_help) = (self.attacking_speed(gap), self.is_faced_by_a_friend(enemy));
        let is_wheeling_in = self.body.at_grips > 0.0 && enemy.friend.is_engaged;
        let is_ahead = offset.x > 0.0 && gaps.x > ABREAST && !is_wheeling_in;
        if is_ahead && (has_help || gaps.y < gaps.x) {
            let spare = (enemy.friend.footprint.extent(facing.perp()) - self.ground().half.y).abs();
            let aside = if has_help { 0.0 } else { offset.y - offset.y.clamp(-spare, spare) };
            let goal = centre + facing.rotate(vec2(gaps.x, aside.clamp(-gaps.x, gaps.x)));
            let land = self.rules.land;
            // Beyond water, it is the enemy himself that there must be a way to.
            let goal = if land.is_passable(
                land.nearest_open(goal, 0.0),
                enemy.nearest_point(goal),
                BOULDER,
            ) && land.is_open(goal, 0.0)
            {
                goal
            } else {
                enemy.nearest_point(centre)
            };
            return self.make_for(goal, speed);
        }
        if is_wheeling_in || (has_help && enemy.friend.is_engaged) {
            self.body.at_grips += self.seconds;
            if !self.may_wheel_in() {
                return self.stand();
            }
        }
        // It need only close the gap, and its wings may not be able to go on beyond that.
        let (point, land) = (enemy.nearest_point(centre), self.rules.land);
        let is_open = land.is_passable(
            land.nearest_open(centre, 0.0),
            land.nearest_open(point, 0.0),
            BOULDER,
        );
        self.wheel_and_go(
            if is_open { centre.move_towards(point, gap + ABREAST) } else { point },
            speed,
        )
    }

    pub(super) fn fight_on(&mut self) {
        let foe = {
            let foes = self.body.manned().filter_map(|it| Some(it.engagement.foe?.0));
            foes.clone().max_by_key(|&body| foes.clone().filter(|&it| it == body).count())
        };
        self.close_in(foe.map(|it| &self.outlines[usize::from(it)]));
    }

    fn is_getting_nowhere(&self) -> bool {
        let mut fighting = self.body.manned().filter(|it| it.is_in_contact());
        let is_against_foot = |it: &Section| {
            it.engagement.foe.is_some_and(|foe| !self.outlines[usize::from(foe.0)].is_mounted)
        };
        self.own.is_mounted
            && !self.body.troops.towers()
            && self.body.at_grips >= BAULKED
            && (self.body.at_grips >= BOGGED_DOWN && fighting.clone().all(is_against_foot)
                || fighting
                    .all(|it| it.engagement.is_balked || (!it.is_willing && !it.is_in_bout())))
    }

    pub(super) fn attack(&mut self, objective: Option<Vec2>) -> Progress {
        if self.body.is_engaged() {
            if let Some(to) = self.place_to_rest() {
                self.fall_back(to);
            } else if self.is_getting_nowhere() {
                let to = self.body.centre - self.body.facing * DRAWS_OFF;
                self.body.impulse = Some((Impulse::DrawOff(to), self.now + RESTS));
            }
            self.fight_on();
            return Progress::Underway;
        }
        if self.body.troops.is_light()
            && self.body.mark.is_some_and(|it| self.is_in_range(&self.outlines[usize::from(it)]))
        {
            return self.stand();
        }
        let Some(enemy) = self.choose_enemy() else {
            return match objective
                .filter(|it| it.distance(self.body.centre) > self.ground().half.max_element())
            {
                Some(goal) => self.wheel_and_go(goal, self.speed(Pace::Walk)),
                None => {
                    self.stand();
                    Progress::NoWay
                }
            };
        };
        let Some(enemy) = self.within_reach(enemy) else {
            self.body.column = None;
            return self.stand();
        };
        let (gap, (offset, gaps)) = (self.own.gap(enemy), self.bearing_of(enemy));
        // Skirmishers who have no mark wait for one.
        if self.body.can_shoot()
            && self.body.troops.missiles.is_some_and(|it| it.keeps_off > 0.0)
            && enemy.state == BodyState::Formed
            && enemy.is_in_a_melee
            && self.is_in_range(enemy)
        {
            return self.stand();
        }
        let (point, land) = (enemy.nearest_point(self.body.centre), self.rules.land);
        let is_in_reach = || {
            land.is_passable(
                land.nearest_open(self.own.nearest_point(point), 0.0),
                land.nearest_open(point, 0.0),
                BOULDER,
            )
        };
        let is_stopped = self.body.traffic.waited > 0.0;
        match enemy.state {
            BodyState::Broken if gap <= CHARGING.1 && is_in_reach() => self.pursue(),
            BodyState::Broken => {
                return self.wheel_and_go(
                    point,
                    self.speed(if self.own.is_mounted { Pace::Run } else { Pace::Walk }),
                );
            }
            _ if gap <= CLOSING
                && (offset.x > 0.0 || gaps.x < 0.0)
                && !is_stopped
                && self.body.column.is_none()
                && is_in_reach() =>
            {
                self.close_in(Some(enemy))
            }
            _ => return self.approach(enemy, gap),
        }
        Progress::Underway
    }

    pub(super) fn charge_unbidden(&mut self) -> Progress {
        self.attack(self.body.shot_from.map(|it| it.0));
        Progress::Underway
    }

    pub(super) fn draw_off(&mut self, to: Vec2) -> Progress {
        let to = self.rules.land.nearest_open(to, self.ground().half.x);
        match self.body.centre.distance(to) > 2.0 {
            true => self.withdraw(
                to,
                if self.body.nearest_enemy.is_some_and(|it| it <= CLOSING) {
                    Pace::Run
                } else {
                    Pace::Walk
                },
            ),
            false => self.stand(),
        };
        Progress::Underway
    }
}
