//! Who backs off when friends meet head on with no room to pass, as on a bridge.
//!
//! Those bound for home have the right of way. Whoever yields presses back on those behind him,
//! who yield in turn, so the way clears from its far end and nobody waits for ever.

use bevy::prelude::*;
use warhive_terrain::Land;

use crate::{
    core::{Body, Push},
    knowledge::{Blackboard, Neighbour},
};

/// An obstacle this near to one side, in metres, makes a place narrow.
const NARROW: f32 = 5.0;

/// The gap, in metres, within which a unit begins to yield.
const GAP_TO_YIELD: f32 = 0.5;

/// The gap within which it goes on yielding.
const GAP_TO_KEEP_YIELDING: f32 = 1.5;

/// The speed at which it backs off, in metres a second.
const BACKING_SPEED: f32 = 2.6;

/// How much it edges aside as it backs off.
const BACKING_SIDESTEP: f32 = 0.7;

/// Headings whose cosine is below this are opposed.
const OPPOSED: f32 = -0.2;

/// Turns "home" a little, so that a way that runs square across it has a right of way too.
const TILT: Vec2 = vec2(0.94, 0.342);

/// The velocity to back off at, and the press that this makes, if a friend has the right of way.
/// `own` is the heading that the unit wants, unless it is standing.
pub fn make_way(
    land: &Land,
    body: &Body,
    radius: f32,
    blackboard: &Blackboard,
    own: Option<Vec2>,
    homewards: Vec2,
    was_yielding: bool,
) -> Option<(Vec2, Push)> {
    let yields = |friend: &Neighbour| friend.push.is_some_and(|push| push.is_yielding);
    let is_spreading =
        blackboard.neighbours.iter().fold(was_yielding, |any, friend| any | yields(friend));
    if !is_spreading && land.is_far_from_obstacles(body.position, 3.0 * NARROW) {
        return None;
    }
    blackboard.neighbours.iter().find_map(|friend| {
        let Push { heading, is_yielding } = friend.push?;
        let (offset, touching) = (body.position - friend.position, radius + friend.radius);
        let aside = heading.perp_dot(offset);
        let is_in_the_way = offset.dot(heading) > 0.2
            && aside.abs() < touching + 0.2
            && offset.length()
                < touching + if was_yielding { GAP_TO_KEEP_YIELDING } else { GAP_TO_YIELD };
        let must_yield = own.is_none_or(|own| {
            own.dot(heading) < OPPOSED
                && (is_yielding || (heading - own).dot(TILT.rotate(homewards)) > 0.0)
        });
        let is_jam = || {
            // A crowd at the mouth of a bridge is held up by the narrows behind the friend.
            let probes =
                [0.0, 1.0, 2.5].into_iter().flat_map(|back| [vec2(-back, 1.0), vec2(-back, -1.0)]);
            let mut ends = probes.map(|probe| body.position + heading.rotate(probe) * NARROW);
            friend.velocity.dot(heading) < 0.5
                && ends.any(|end| !land.is_clear(body.position, end, 0.0))
        };
        (is_in_the_way && must_yield && (is_yielding || was_yielding || is_jam())).then(|| {
            let way = heading + heading.perp() * aside.signum() * BACKING_SIDESTEP;
            (way.normalize() * BACKING_SPEED, Push { heading, is_yielding: true })
        })
    })
}
