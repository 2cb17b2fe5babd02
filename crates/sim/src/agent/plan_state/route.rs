//! Resolves a `GoTo` to a `Walk`.
//!
//! A line that a boulder blocks is split at its leftmost or rightmost corner, and the first half
//! is resolved in turn. That goes round in circles in a hollow and knows nothing of slow ground, so
//! for anything else, or after a few splits without progress, the route comes from Dijkstra.

use bevy::prelude::*;
use serde::Serialize;
use warhive_tactics::Tick;
use warhive_terrain::{Boulder, Land};

use crate::core::{Clock, LazyList};

const MOST_WAYPOINTS: usize = 4;
const MOST_FRUITLESS_SPLITS: u8 = 6;

/// The room left between a body and a corner that it rounds, in metres.
const CORNER_CLEARANCE: f32 = 0.9;

/// A waypoint this near, in metres, has been reached.
const REACHED: f32 = 0.8;

/// A goal that has moved this far, in metres, needs a new route.
const GOAL_DRIFT: f32 = 4.0;

/// A unit that has not gone this many metres in [`STALL_SECONDS`] is stalled.
const STALL_DISTANCE: f32 = 1.0;

/// How long it has to go [`STALL_DISTANCE`].
const STALL_SECONDS: f32 = 2.0;

/// Slow ground that costs fewer metres than this is not worth going round.
const NOT_WORTH_A_DETOUR: f32 = 4.0;

/// A leg from Dijkstra is chosen afresh this many metres from its end.
const NEW_LEG_DISTANCE: f32 = 3.0;

/// It is also chosen afresh after this many thoughts, so someone whom a crowd has pushed aside
/// takes the way that is best from there.
const NEW_LEG_THOUGHTS: u8 = 5;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Route {
    goal: Vec2,
    /// From splitting. The next is last.
    waypoints: LazyList<Vec2, MOST_WAYPOINTS>,
    /// From Dijkstra, with its age in thoughts.
    leg: Option<(Vec2, u8)>,
    /// The nearest that it has come to the goal, and its splits since.
    nearest: f32,
    splits: u8,
    last_moved_from: Vec2,
    last_moved_at: Tick,
}

impl Route {
    pub fn restart(&mut self, position: Vec2, clock: Clock) {
        (self.last_moved_from, self.last_moved_at) = (position, clock.now);
    }

    pub fn note_progress(&mut self, position: Vec2, clock: Clock) {
        if position.distance(self.last_moved_from) > STALL_DISTANCE {
            self.restart(position, clock);
        }
    }

    pub fn is_stalled(&self, clock: Clock) -> bool {
        clock.since(self.last_moved_at) > STALL_SECONDS
    }

    /// The point to walk straight to now, or `None` if the goal cannot be reached. A way that is
    /// `known`, such as the way home, is always the shortest.
    pub fn resolve(
        &mut self,
        land: &Land,
        position: Vec2,
        radius: f32,
        goal: Vec2,
        is_known: bool,
    ) -> Option<Vec2> {
        let distance = position.distance(goal);
        let is_firm = land.level_effort(position, goal) < distance + NOT_WORTH_A_DETOUR
            && !land.is_worth_going_round(position, goal);
        if is_firm && land.is_clear(position, goal, radius) {
            self.waypoints.clear();
            self.leg = None;
            return Some(goal);
        }
        if goal.distance(self.goal) > GOAL_DRIFT {
            self.waypoints.clear();
            (self.goal, self.nearest, self.leg) = (goal, f32::MAX, None);
        }
        if distance < self.nearest - 1.0 {
            (self.nearest, self.splits) = (distance, 0);
        }
        let splits = is_firm && !is_known && self.leg.is_none();
        splits.then(|| self.split(land, position, radius, goal)).flatten().or_else(|| {
            self.waypoints.clear();
            let is_good = |&(end, age): &(Vec2, u8)| {
                age < NEW_LEG_THOUGHTS
                    && end.distance(position) > NEW_LEG_DISTANCE
                    && land.is_clear(position, end, radius)
            };
            let kept = self.leg.filter(is_good).map(|(end, age)| (end, age + 1));
            self.leg = kept.or_else(|| Some((land.next_leg(position, goal, radius)?, 0)));
            self.leg.map(|(end, _)| end)
        })
    }

    fn split(&mut self, land: &Land, position: Vec2, radius: f32, goal: Vec2) -> Option<Vec2> {
        while let Some((&next, later)) = self.waypoints.split_last()
            && (next.distance(position) <= REACHED
                || later.last().is_some_and(|&then| land.is_clear(position, then, radius)))
        {
            self.waypoints.pop();
        }
        loop {
            let target = self.waypoints.last().copied().unwrap_or(goal);
            if land.is_clear(position, target, radius) {
                return Some(target);
            }
            if self.splits == MOST_FRUITLESS_SPLITS {
                return None;
            }
            self.splits += 1;
            let boulder = land.boulder_in_the_way(position, target, radius)?;
            self.waypoints
                .room()
                .try_push(corner_to_round(land, boulder, position, target, radius)?)
                .ok()?;
        }
    }
}

/// A point just outside the boulder's leftmost or rightmost corner, whichever is the shorter way.
fn corner_to_round(
    land: &Land,
    boulder: &Boulder,
    from: Vec2,
    to: Vec2,
    radius: f32,
) -> Option<Vec2> {
    let bearing = |corner: &&Vec2| (to - from).angle_to(**corner - from);
    let by_bearing = |a: &&Vec2, b: &&Vec2| bearing(a).total_cmp(&bearing(b));
    let leftmost = (*boulder.corners.iter().max_by(by_bearing)?, 1.0);
    let rightmost = (*boulder.corners.iter().min_by(by_bearing)?, -1.0);
    let outside = |(corner, hand): (Vec2, f32)| {
        let sideways = (corner - from).normalize_or_zero().perp() * hand;
        let outwards = (corner - boulder.centre).normalize_or_zero();
        corner + (sideways + outwards).normalize_or_zero() * (radius + CORNER_CLEARANCE)
    };
    let detour = |point: &Vec2| from.distance(*point) + point.distance(to);
    let usable = [leftmost, rightmost].map(outside).into_iter();
    let usable =
        usable.filter(|&point| point.distance(from) > REACHED && land.is_open(point, radius));
    usable.min_by(|a, b| detour(a).total_cmp(&detour(b)))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::omniscient::tests::scenario;

    /// A map of 200 by 100 metres. The bases are out of the way, in the north-east.
    fn land(terrain: &str) -> Arc<Land> {
        let text = format!(
            "(map: (size: (200, 100), terrain: [{terrain}]),
              defenders: (base: (140, 85)), aggressors: (base: (170, 85)))"
        );
        scenario(&text).field.land.clone()
    }

    /// The metres of open grass that the walk was worth, and where it went.
    fn walk(land: &Land, mut position: Vec2, goal: Vec2, radius: f32) -> (f32, Vec<Vec2>) {
        let (mut route, mut effort, mut trail) = (Route::default(), 0.0, Vec::new());
        while position.distance(goal) > 0.3 {
            let to = route.resolve(land, position, radius, goal, false).expect("there is a way");
            effort += 0.5 / land.speed_factor_along(position, to - position);
            position = land.nearest_open(position.move_towards(to, 0.5), radius);
            trail.push(position);
            assert!(effort < 1_000.0, "lost at {position}");
        }
        (effort, trail)
    }

    #[test]
    fn a_clear_line_is_one_walk_and_a_blocked_one_splits_at_the_nearer_side() {
        let land = land("Rock(Rectangle((45, 30), (55, 55)))");
        let resolve = |from, to| Route::default().resolve(&land, from, 0.6, to, false);
        assert_eq!(resolve(vec2(20.0, 70.0), vec2(80.0, 70.0)), Some(vec2(80.0, 70.0)));
        let split = resolve(vec2(20.0, 50.0), vec2(80.0, 50.0)).unwrap();
        assert!(split.distance(vec2(45.0, 55.0)) < 2.0, "{split}");
        assert!(walk(&land, vec2(20.0, 50.0), vec2(80.0, 50.0), 0.6).0 < 64.0);
    }

    #[test]
    fn a_unit_finds_its_way_out_of_a_hollow_and_into_one() {
        let land = land("Wall(Strip([(30, 32), (60, 32), (60, 68), (30, 68)], 4))");
        let (inside, behind) = (vec2(54.0, 50.0), vec2(80.0, 50.0));
        for (from, to) in [(inside, behind), (behind, inside)] {
            // A string drawn tight round the wall is 91 m long.
            let metres = walk(&land, from, to, 0.6).0;
            assert!((91.0..100.0).contains(&metres), "{from}: {metres}");
        }
    }

    #[test]
    fn a_route_goes_round_a_small_marsh_and_through_a_long_one() {
        let (from, to) = (vec2(20.0, 40.0), vec2(100.0, 40.0));
        let effort = |terrain| walk(&land(terrain), from, to, 0.6).0;
        // Straight through is worth 125 m, and round it 86.
        assert!((85.0..92.0).contains(&effort("Marsh(Circle((60, 40), 15))")));
        // Straight through is worth 92 m, and round it 130.
        assert!((90.0..94.0).contains(&effort("Marsh(Rectangle((56, 0), (64, 90)))")));
    }

    #[test]
    fn a_route_goes_round_a_steep_knoll_over_a_long_ridge_and_through_a_gap_in_a_cliff() {
        let (from, to) = (vec2(15.0, 40.0), vec2(105.0, 40.0));
        let walked =
            |terrain| (land(terrain).effort(from, to), walk(&land(terrain), from, to, 0.6));
        let (straight, (effort, _)) = walked("Hill(Circle((60, 40), 24), 13)");
        assert!(straight > 175.0 && effort < 120.0, "{straight} {effort}");
        let (straight, (effort, _)) = walked("Hill(Strip([(60, -300), (60, 400)], 50))");
        assert!(straight > 110.0 && (effort / straight - 1.0).abs() < 0.04, "{straight} {effort}");
        let (_, (_, trail)) = walked(
            "Hill(Strip([(60, -300), (60, 66)], 20), 30), Hill(Strip([(60, 76), (60, 400)], 20), 30)",
        );
        let crossing = trail.into_iter().find(|point| point.x > 60.0).unwrap().y;
        assert!((66.0..76.0).contains(&crossing), "{crossing}");
    }

    #[test]
    fn a_route_takes_a_near_ford_before_a_far_bridge_and_a_near_bridge_before_the_ford() {
        let crossing = |bridge: f32| {
            let land = land(&format!(
                "Water(Rectangle((50, 0), (70, 100))), Ford(Rectangle((50, 16), (70, 24))),
                 Bridge(Strip([(48, {bridge}), (72, {bridge})], 4))"
            ));
            let (_, trail) = walk(&land, vec2(20.0, 20.0), vec2(100.0, 20.0), 0.6);
            trail.into_iter().find(|point| point.x > 60.0).unwrap().y
        };
        assert!((crossing(90.0) - 20.0).abs() < 4.0 && (crossing(35.0) - 35.0).abs() < 2.0);
    }

    #[test]
    fn a_small_body_takes_a_gap_that_a_large_one_must_go_round() {
        let land =
            land("Wall(Strip([(60, 0), (60, 38.9)], 1)), Wall(Strip([(60, 41.1), (60, 80)], 1))");
        let metres = |radius| walk(&land, vec2(40.0, 30.0), vec2(80.0, 30.0), radius).0;
        assert!(metres(0.6) < 50.0 && (108.0..120.0).contains(&metres(1.4)), "{}", metres(1.4));
    }
}
