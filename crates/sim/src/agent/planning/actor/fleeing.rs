//! How a man runs: round any enemy who stands in his way, and in a rout, off the map.

use std::f32::consts::TAU;

use bevy::prelude::*;
use warhive_scenario::{Pace, State};

use super::Actor;
use crate::{agent::plan_state::Progress, core::Work, omniscient::messaging::Contact};

/// The metres that he keeps from an enemy in his way.
const ENEMY_CLEARANCE: f32 = 9.0;

/// How far ahead he looks for open ground, in metres.
const LOOK_AHEAD: f32 = 8.0;

/// In how many directions he looks for it.
const DIRECTIONS_TRIED: u32 = 16;

/// He is off the map from this near to its edge, in metres.
const EDGE: f32 = 2.0;

/// Home draws him this much, against 1 for getting away from the enemy.
const HOME_WEIGHT: f32 = 0.7;

/// After a rout of this many seconds he gives up on home, where the enemy may well be standing.
const GIVE_UP_SECONDS: f32 = 60.0;

impl Actor<'_> {
    /// The point to make for on the way to `to`, so as to go round those who stand in the way.
    pub(super) fn detour_round_enemies(&self, to: Vec2) -> Vec2 {
        let (position, land) = (self.body.position, &self.rules.terrain.land);
        let nearest = self.blackboard.in_sight().find(|enemy| enemy.fights && !enemy.fleeing);
        let Some(offset) = nearest.map(|enemy| enemy.position - position) else { return to };
        let (way, towards) = ((to - position).normalize_or_zero(), offset.normalize_or_zero());
        let is_in_the_way = offset.length()
            < ENEMY_CLEARANCE.min(to.distance(position) - ENEMY_CLEARANCE)
            && way.dot(towards) > 0.0;
        // He keeps to the side that he has begun on, or he would run to and fro before a line.
        let side = (self.body.velocity + way).dot(towards.perp()).signum();
        let along = towards.perp() * side - towards * (1.0 - offset.length() / ENEMY_CLEARANCE);
        let aside = position + along.normalize_or_zero() * ENEMY_CLEARANCE / 2.0;
        let radius = self.rules.kind(self.unit).radius;
        if is_in_the_way && land.is_clear(position, aside, radius) { aside } else { to }
    }

    /// The nearest point on the map's edge that nothing bars his way to, or else home.
    fn way_off_the_map(&mut self) -> Vec2 {
        let (Vec2 { x, y }, land) = (self.body.position, &self.rules.terrain.land);
        let far = land.size - EDGE * 0.8;
        let edges = [vec2(EDGE * 0.8, y), vec2(far.x, y), vec2(x, EDGE * 0.8), vec2(x, far.y)];
        let open = edges.into_iter().filter(|&it| land.is_clear(vec2(x, y), it, 0.0));
        let nearest = open.min_by_key(|it| it.distance(vec2(x, y)) as u32);
        nearest
            .or_else(|| self.next_point(self.unit.home_spot, true))
            .unwrap_or(self.unit.home_spot)
    }

    /// `None` means that there is nowhere to run.
    pub(super) fn run_away(&mut self) -> Option<Progress> {
        let (position, rules) = (self.body.position, self.rules);
        let (land, base) = (&rules.terrain.land, rules.terrain.base(self.unit.side));
        let is_at_the_edge = position.min(land.size - position).min_element() <= EDGE;
        if is_at_the_edge && self.mind.state == State::Routed {
            return self.stand(Some(Work::Leave), None);
        }
        if self.mind.state != State::Routed
            && let Some(to) = self.way_to_evade()
        {
            return self.walk(to, Pace::Run, false);
        }
        let is_past_home = (position - base.yard).dot(base.forward) <= 2.0 * base.radius;
        let despairs =
            self.mind.routed.is_some_and(|then| self.clock.since(then) > GIVE_UP_SECONDS);
        let leg = match despairs {
            true => Some(self.way_off_the_map()),
            false => (!is_past_home).then(|| self.next_point(self.unit.home_spot, true)).flatten(),
        };
        let homewards = leg.map_or(-base.forward, |leg| (leg - position).normalize_or_zero());
        let is_a_danger = |enemy: &&Contact| {
            enemy.fights
                && !enemy.fleeing
                && (!despairs || enemy.position.distance(position) < ENEMY_CLEARANCE)
        };
        let away = self.blackboard.in_sight().filter(is_a_danger);
        let away: Vec2 = away.map(|enemy| (position - enemy.position).normalize_or_zero()).sum();
        // Some way on from his last stride, so that he follows a shore and does not dither at it.
        let wanted = away.normalize_or_zero()
            + HOME_WEIGHT * homewards
            + 0.5 * self.body.velocity.normalize_or_zero();

        let first = wanted.normalize_or(homewards);
        let turns =
            (0..DIRECTIONS_TRIED as i32).map(|it| if it % 2 == 0 { -it / 2 } else { it / 2 + 1 });
        let mut ends = turns.map(|turn| {
            let way = match turn {
                0 => first,
                _ => Vec2::from_angle(turn as f32 * TAU / DIRECTIONS_TRIED as f32).rotate(first),
            };
            (position + way * LOOK_AHEAD).clamp(Vec2::splat(EDGE * 0.8), land.size - EDGE * 0.8)
        });
        let to =
            ends.find(|&end| land.is_clear(position, end, 0.5 * rules.kind(self.unit).radius))?;
        // Out of the enemy's sight he gets his breath, and an officer may yet rally him.
        let pace = if self.blackboard.enemies.is_empty() { Pace::Walk } else { Pace::Run };
        self.walk(to, pace, false)
    }
}
