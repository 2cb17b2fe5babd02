//! Where to search next: a Dijkstra route to the nearest place not lately visited.
//!
//! Each search gives the steps costs of its own, so routes wander as a bee's do.

use bevy::prelude::*;
use pathfinding::directed::dijkstra::dijkstra;
use serde::Serialize;
use warhive_tactics::RngPurpose;

use crate::core::{Clock, Identity, LazyList, Rules};

/// The most steps in a trail.
const LONGEST: usize = 6;

/// Steps between one searched place and the next.
const STEPS_APART: f32 = 2.5;

/// What a scout adds to the cost of a step straight towards home, as a share.
const HOMEWARD_COST: f32 = 1.0;

/// A spot, and the points on the way to it, last first.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SearchTrail(LazyList<Vec2, LONGEST>);

impl SearchTrail {
    pub fn set(&mut self, points: impl IntoIterator<Item = Vec2>) {
        *self.0.room() = points.into_iter().take(LONGEST).collect();
    }

    pub fn end(&self) -> Option<Vec2> {
        self.0.first().copied()
    }

    /// The point to head for, dropping any on the way that is within `passing`.
    pub fn next(&mut self, position: Vec2, passing: f32) -> Option<Vec2> {
        while self.0.len() > 1 && self.0[self.0.len() - 1].distance(position) <= passing {
            self.0.pop();
        }
        self.0.last().copied()
    }
}

pub fn trail_to_unvisited(
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    start: Vec2,
    range: f32,
    visited: &[Vec2],
) -> Option<Vec<Vec2>> {
    let kind = rules.kind(unit);
    let terrain = &rules.terrain;
    let home = terrain.base(unit.side).yard;
    let sweep = match kind.gathers {
        true => 1.3 * rules.settings.senses.site_sight,
        false => 0.7 * kind.sight,
    };
    let apart = sweep.min(kind.range / 2.0).min(terrain.size().min_element() / 3.0).max(5.0);
    let margin = Vec2::splat(apart / 3.0);
    let inland = Rect::from_corners(margin, terrain.size() - margin);
    let point = |node: IVec2| start + node.as_vec2() * apart / STEPS_APART;

    let steps = |&node: &IVec2| {
        let around = (0..9).map(|index| ivec2(index % 3 - 1, index / 3 - 1));
        around.filter(|&step| step != IVec2::ZERO).filter_map(move |step| {
            let next = node + step;
            let is_usable = next.abs().max_element() <= LONGEST as i32
                && terrain.land.is_open(point(next), kind.radius);
            let key = ((next.x + 64) * 128 + next.y + 64) as u32;
            let jitter = 2.0 * rules.rng.share(RngPurpose::SearchCost, [unit.id.0, clock.now, key]);
            let homeward = step.as_vec2().normalize().dot((home - point(node)).normalize_or_zero());
            let reluctance = if kind.scouts { HOMEWARD_COST * (homeward + 1.0) / 2.0 } else { 0.0 };
            let cost = step.as_vec2().length() * (1.0 + jitter) * (1.0 + reluctance);
            is_usable.then_some((next, (100.0 * cost) as u32))
        })
    };
    let is_new = |&node: &IVec2| {
        let place = point(node);
        inland.contains(place)
            && place.distance(home) <= range
            && visited.iter().all(|old| old.distance(place) >= apart)
    };
    // Dijkstra would visit every node to learn that none will do.
    let reach = -(LONGEST as i32)..=LONGEST as i32;
    reach.clone().flat_map(|y| reach.clone().map(move |x| ivec2(x, y))).find(is_new)?;
    let (nodes, _) = dijkstra(&IVec2::ZERO, steps, is_new)?;
    (nodes.len() > 1).then(|| nodes[1..].iter().rev().map(|&node| point(node)).collect())
}
