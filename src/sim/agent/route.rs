//! Resolves a `GoTo` to a `Walk`.
//!
//! A blocked line is split at the obstacle's leftmost or rightmost corner, and the first half is
//! resolved in turn. That can go round in circles in a hollow, so after a few splits without
//! progress the route comes from Dijkstra instead. Routes to bases and sites always do.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;

use crate::sim::{
    Obstacle, Terrain,
    clock::{Clock, Tick},
    world::navigation::{Landmark, Navigation},
};

const MOST_WAYPOINTS: usize = 6;
const MOST_FRUITLESS_SPLITS: u8 = 6;

/// The radius, in metres, of the largest obstacle that a unit goes round by eye.
const LARGEST_TO_ROUND: f32 = 15.0;

/// The room left between a body and a corner that it rounds, in metres.
const BERTH: f32 = 0.9;

/// A waypoint this near, in metres, has been reached.
const REACHED: f32 = 0.8;

/// A goal that has moved this far, in metres, needs a new route.
const GOAL_DRIFT: f32 = 4.0;

/// A unit that has not gone this many metres in this many seconds is stalled.
const STALL: (f32, f32) = (1.0, 2.0);

/// How many cells of a Dijkstra route are looked over for one straight leg.
const LEG_CELLS: usize = 24;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Route {
    goal: Vec2,
    /// The next is last.
    waypoints: ArrayVec<Vec2, MOST_WAYPOINTS>,
    /// The nearest that it has come to the goal, and its splits since.
    nearest: f32,
    splits: u8,
    last_moved: (Vec2, Tick),
}

impl Route {
    pub fn restart(&mut self, position: Vec2, clock: Clock) {
        self.last_moved = (position, clock.now);
    }

    pub fn is_stalled(&mut self, position: Vec2, clock: Clock) -> bool {
        if position.distance(self.last_moved.0) > STALL.0 {
            self.restart(position, clock);
        }
        clock.since(self.last_moved.1) > STALL.1
    }

    /// The point to walk straight to now, or `None` if the goal cannot be reached.
    pub fn resolve(
        &mut self,
        terrain: &Terrain,
        navigation: &Navigation,
        position: Vec2,
        radius: f32,
        goal: Vec2,
        landmark: Option<Landmark>,
    ) -> Option<Vec2> {
        // A little under the radius, so that a body touching a rock can still see its way off.
        let clearance = 0.85 * radius;
        let is_clear = |from: Vec2, to: Vec2| terrain.is_clear(from, to, clearance);
        if is_clear(position, goal) {
            self.waypoints.clear();
            return Some(goal);
        }
        let distance = position.distance(goal);
        if goal.distance(self.goal) > GOAL_DRIFT {
            self.waypoints.clear();
            (self.goal, self.nearest) = (goal, f32::MAX);
        }
        if distance < self.nearest - 1.0 {
            (self.nearest, self.splits) = (distance, 0);
        }
        while let Some((&next, later)) = self.waypoints.split_last()
            && (next.distance(position) <= REACHED
                || later.last().is_some_and(|&then| is_clear(position, then)))
        {
            self.waypoints.pop();
        }

        while landmark.is_none() && self.splits < MOST_FRUITLESS_SPLITS && !self.waypoints.is_full()
        {
            let target = self.waypoints.last().copied().unwrap_or(goal);
            let Some(obstacle) = terrain.obstacle_between(position, target, clearance) else {
                return Some(target);
            };
            self.splits += 1;
            let corner = corner_to_round(terrain, obstacle, position, target, radius);
            match corner.filter(|_| obstacle.radius <= LARGEST_TO_ROUND) {
                Some(corner) => self.waypoints.push(corner),
                None => self.splits = MOST_FRUITLESS_SPLITS,
            }
        }

        if !self.waypoints.last().is_some_and(|&next| is_clear(position, next)) {
            self.waypoints = match landmark {
                Some(landmark) => {
                    let cells: ArrayVec<_, LEG_CELLS> =
                        navigation.way_to(landmark, position).take(LEG_CELLS).collect();
                    straighten(position, &cells, 1, is_clear)
                }
                None => straighten(
                    position,
                    &navigation.way_between(position, goal)?,
                    MOST_WAYPOINTS,
                    is_clear,
                ),
            };
        } else if landmark.is_none() {
            // Until it has made progress, more splitting would only lead it back.
            self.splits = MOST_FRUITLESS_SPLITS;
        }
        self.waypoints.last().copied()
    }
}

/// A point just outside the obstacle's leftmost or rightmost corner, whichever is the shorter way.
fn corner_to_round(
    terrain: &Terrain,
    obstacle: &Obstacle,
    from: Vec2,
    to: Vec2,
    radius: f32,
) -> Option<Vec2> {
    let bearing = |corner: &&Vec2| (to - from).angle_to(**corner - from);
    let by_bearing = |a: &&Vec2, b: &&Vec2| bearing(a).total_cmp(&bearing(b));
    let leftmost = (*obstacle.outline.iter().max_by(by_bearing)?, 1.0);
    let rightmost = (*obstacle.outline.iter().min_by(by_bearing)?, -1.0);
    let outside = |(corner, hand): (Vec2, f32)| {
        let sideways = (corner - from).normalize_or_zero().perp() * hand;
        let outwards = (corner - obstacle.centre).normalize_or_zero();
        corner + (sideways + outwards).normalize_or_zero() * (radius + BERTH)
    };
    let detour = |point: &Vec2| from.distance(*point) + point.distance(to);
    let usable = [leftmost, rightmost].map(outside).into_iter();
    let usable =
        usable.filter(|&point| point.distance(from) > REACHED && terrain.is_open(point, radius));
    usable.min_by(|a, b| detour(a).total_cmp(&detour(b)))
}

/// Pulls a cell-by-cell route tight, into at most `legs` straight legs, last first.
fn straighten(
    start: Vec2,
    mut cells: &[Vec2],
    legs: usize,
    is_clear: impl Fn(Vec2, Vec2) -> bool,
) -> ArrayVec<Vec2, MOST_WAYPOINTS> {
    let mut waypoints = ArrayVec::new();
    while !cells.is_empty() && waypoints.len() < legs {
        let from = waypoints.last().copied().unwrap_or(start);
        let ahead = &cells[..cells.len().min(LEG_CELLS)];
        let farthest = ahead.iter().rposition(|&cell| is_clear(from, cell)).unwrap_or(0);
        waypoints.push(cells[farthest]);
        cells = &cells[farthest + 1..];
    }
    waypoints.reverse();
    waypoints
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        scenario::PerSide,
        sim::{Base, ObstacleKind},
    };

    const RADIUS: f32 = 0.6;

    fn ground(outline: &[(f32, f32)], home: Vec2) -> (Terrain, Navigation) {
        let base = |_| Base { yard: home, radius: 5.0, building: home };
        let outline = outline.iter().map(|&corner| Vec2::from(corner)).collect();
        let obstacles = vec![Obstacle::new(ObstacleKind::Rock, outline)];
        let terrain = Terrain::new(Vec2::splat(100.0), PerSide::from_fn(base), obstacles);
        let navigation = Navigation::new(&terrain, RADIUS, &[]);
        (terrain, navigation)
    }

    /// Metres walked to the goal, or `None` if it is not reached within 400.
    fn walk(
        outline: &[(f32, f32)],
        mut position: Vec2,
        goal: Vec2,
        landmark: Option<Landmark>,
    ) -> Option<f32> {
        let (terrain, navigation) = ground(outline, goal);
        let mut route = Route::default();
        for stride in 0..800 {
            if position.distance(goal) < 0.5 {
                return Some(stride as f32 * 0.5);
            }
            let to = route.resolve(&terrain, &navigation, position, RADIUS, goal, landmark)?;
            position = terrain.nearest_open(position.move_towards(to, 0.5), RADIUS);
        }
        None
    }

    const BLOCK: [(f32, f32); 4] = [(45.0, 30.0), (55.0, 30.0), (55.0, 55.0), (45.0, 55.0)];
    const HOLLOW: [(f32, f32); 8] = [
        (30.0, 30.0),
        (62.0, 30.0),
        (62.0, 70.0),
        (30.0, 70.0),
        (30.0, 66.0),
        (58.0, 66.0),
        (58.0, 34.0),
        (30.0, 34.0),
    ];

    #[test]
    fn a_clear_line_is_one_walk_and_a_blocked_one_splits_at_the_nearer_side() {
        let (terrain, navigation) = ground(&BLOCK, Vec2::ZERO);
        let resolve =
            |from, to| Route::default().resolve(&terrain, &navigation, from, RADIUS, to, None);
        assert_eq!(resolve(vec2(20.0, 70.0), vec2(80.0, 70.0)), Some(vec2(80.0, 70.0)));
        let split = resolve(vec2(20.0, 50.0), vec2(80.0, 50.0)).unwrap();
        assert!(split.distance(vec2(45.0, 55.0)) < 2.0, "{split}");
        assert!(walk(&BLOCK, vec2(20.0, 50.0), vec2(80.0, 50.0), None).unwrap() < 64.0);
    }

    #[test]
    fn a_unit_finds_its_way_out_of_a_hollow_and_into_one() {
        let (inside, behind) = (vec2(54.0, 50.0), vec2(80.0, 50.0));
        for (from, to) in [(inside, behind), (behind, inside)] {
            // The shortest way is about 95 m.
            let split = walk(&HOLLOW, from, to, None);
            assert!(split.is_some_and(|metres| metres < 220.0), "{from}: {split:?}");
            let by_field = walk(&HOLLOW, from, to, Some(Landmark::Base(crate::Side::Defenders)));
            assert!(by_field.is_some_and(|metres| metres < 105.0), "{from}: {by_field:?}");
        }
    }
}
