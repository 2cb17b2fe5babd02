//! What a unit with a trade looks out for: a mark to shoot at, the dead to strip, or a patient.

use bevy::prelude::*;

use super::eyes::Eyes;
use crate::sim::{
    core::Body,
    knowledge::{WITHIN_CALL, WorkTargets},
    messaging::Contact,
    world::{Appearance, Site},
};

impl Eyes<'_> {
    pub(super) fn look_for_work_targets(
        &self,
        work_targets: &mut WorkTargets,
        body: &Body,
        remains: &[Site],
    ) {
        let kind = self.rules.kind(self.unit);
        if kind.shoots() {
            work_targets.mark =
                if body.ammunition > 0 { self.mark(work_targets.mark) } else { None };
        }
        if kind.scavenges {
            work_targets.remains = self
                .site_among(remains, self.sight, work_targets.remains)
                .filter(|it| it.amount > 0.0);
        }
        if kind.nurses {
            work_targets.patient = self.patient(work_targets.patient);
        }
    }

    /// The same enemy while it will do, or else the nearest with no friend to be seen close to it.
    fn mark(&self, last: Option<Contact>) -> Option<Contact> {
        let (missile, side) = (&self.rules.kind(self.unit).missile, self.unit.side);
        let range = missile.range.min(self.sight);
        let will_do = |point: Vec2| {
            let mut is_clear = point.distance(self.position) <= range && self.sees(point);
            if is_clear {
                self.truth.living[side].within(point, missile.clearance, |friend| {
                    is_clear &= friend.id == self.unit.id || !self.sees(friend.position);
                });
            }
            is_clear
        };
        let is_good =
            |appearance: &Appearance| appearance.fell.is_none() && will_do(appearance.position);
        let kept = last.map(|it| it.id).filter(|&id| is_good(self.truth.appearance(id)));
        let id = kept.or_else(|| {
            let enemies = &self.truth.living[side.enemy()];
            let nearest =
                enemies.nearest::<1>(self.position, 0.0, range, |it| will_do(it.position));
            nearest.first().map(|(_, enemy)| enemy.id)
        })?;
        Some(Contact::of(id, self.truth.appearance(id), self.clock.now))
    }

    /// Her own while he is in her care, or else the nearest who is injured and in nobody's.
    fn patient(&self, last: Option<Contact>) -> Option<Contact> {
        let is_waiting = |appearance: &Appearance| {
            appearance.injured && !appearance.tended && !appearance.routed
        };
        let is_hers = |appearance: &Appearance| {
            appearance.tended && appearance.position.distance(self.position) <= 2.0 * WITHIN_CALL
        };
        let still_needs = |appearance: &Appearance| {
            appearance.fell.is_none() && (is_waiting(appearance) || is_hers(appearance))
        };
        let kept = last.map(|it| it.id).filter(|&id| self.find(id).is_some_and(still_needs));
        let id = kept.or_else(|| {
            let friends = &self.truth.living[self.unit.side];
            let nearest = friends.nearest::<1>(self.position, 0.0, self.sight, |it| {
                it.flags.injured
                    && it.id != self.unit.id
                    && self.find(it.id).is_some_and(is_waiting)
            });
            nearest.first().map(|(_, friend)| friend.id)
        })?;
        Some(Contact::of(id, self.truth.appearance(id), self.clock.now))
    }
}
