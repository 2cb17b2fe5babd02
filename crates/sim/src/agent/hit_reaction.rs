//! Tells a unit's mind and morale of the blows that its body has taken.

use bevy::prelude::*;

use super::{mind::Mind, morale::Morale};
use crate::{
    core::{Body, Clock, Identity, Roster, Rules},
    formation::Member,
    omniscient::combat::{Hit, PendingHits},
};

/// Lets each mind take in what has just befallen its body.
pub fn notice_hits(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut hits: ResMut<PendingHits>,
    mut units: Query<(&Identity, &Body, &mut Mind, &mut Morale, &mut Member)>,
) {
    for (id, hurt) in hits.0.drain(..) {
        let Ok((unit, body, mut mind, mut morale, mut member)) = units.get_mut(roster.entity(id))
        else {
            continue;
        };
        match hurt {
            // One who was told to turn his back is not surprised to be struck on it.
            Hit::Struck(_) if mind.is_leaving() => {}
            Hit::Struck(bearing) => {
                morale.feel_blow(&rules, unit.side, bearing);
                let is_from_the_side = member.place.is_some() && bearing < rules.front;
                member.side_blows = member.side_blows.saturating_add(is_from_the_side.into());
            }
            // He can tell only the bearing, and that the shooter may be beyond his sight.
            Hit::Shot(from) => {
                mind.shot_from = Some((body.position + from * rules.kind(unit).sight, clock.now));
            }
            Hit::Fell(state) => mind.end(state),
        }
    }
}
