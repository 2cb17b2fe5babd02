//! What a unit with a trade looks out for: a mark to shoot at, the dead to strip, or a patient.

use bevy::prelude::*;
use warhive_tactics::RngPurpose;

use super::vision::Vision;
use crate::{
    core::Body,
    knowledge::{WITHIN_CALL, WorkTargets},
    omniscient::{
        messaging::Contact,
        world::{Appearance, Site},
    },
};

/// A shooter chooses among this many of the nearest enemies.
const TARGET_CANDIDATES: usize = 24;

/// He leaves out any who are farther than the nearest by more than this factor and [`FARTHER_MARGIN`].
const FARTHER_FACTOR: f32 = 1.6;

/// In metres.
const FARTHER_MARGIN: f32 = 6.0;

impl Vision<'_> {
    pub(super) fn look_for_work_targets(
        &self,
        work_targets: &mut WorkTargets,
        body: &Body,
        remains: &[Site],
    ) {
        let kind = self.rules.kind(self.unit);
        if kind.shoots() {
            let has_shot = body.last_strike >= work_targets.mark.map(|mark| mark.seen);
            let last = work_targets.mark.filter(|_| !has_shot);
            work_targets.mark = if body.ammunition > 0 { self.missile_target(last) } else { None };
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

    /// The same enemy until he has shot at him. Then any of the nearest that has no friend to be
    /// seen close to it, so that the shots of many are spread.
    fn missile_target(&self, last: Option<Contact>) -> Option<Contact> {
        let (missile, side) = (&self.rules.kind(self.unit).missile, self.unit.side);
        let land = &self.rules.terrain.land;
        let range = land.longest_missile_range(missile.range).min(self.sight);
        let will_do = |point: Vec2| {
            let mut is_clear = self.sees(point)
                && point.distance(self.position)
                    <= land.missile_range(self.position, point, missile.range);
            if is_clear {
                self.truth.living[side].within(point, missile.clearance, |friend| {
                    is_clear &= friend.id == self.unit.id || !self.sees(friend.position);
                });
            }
            is_clear
        };
        let is_good =
            |appearance: &Appearance| appearance.fell.is_none() && will_do(appearance.position);
        let kept = last.map(|it| it.id).filter(|&id| is_good(&self.truth.appearance(id)));
        let id = kept.or_else(|| {
            let enemies = &self.truth.living[side.enemy()];
            let nearest = enemies
                .nearest::<TARGET_CANDIDATES>(self.position, 0.0, range, |it| will_do(it.position));
            let farthest = nearest.first()?.0.sqrt() * FARTHER_FACTOR + FARTHER_MARGIN;
            let marks = nearest.iter().take_while(|it| it.0 <= farthest * farthest).count();
            let lot = self.rules.rng.hash(RngPurpose::Mark, [self.unit.id.0, self.clock.now, 0]);
            let (_, target) = nearest[(lot % marks as u64) as usize];
            Some(target.id)
        })?;
        Some(Contact::of(id, &self.truth.appearance(id), self.clock.now))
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
        let kept =
            last.map(|it| it.id).filter(|&id| self.find(id).is_some_and(|it| still_needs(&it)));
        let id = kept.or_else(|| {
            let friends = &self.truth.living[self.unit.side];
            let nearest = friends.nearest::<1>(self.position, 0.0, self.sight, |it| {
                it.flags.injured
                    && it.id != self.unit.id
                    && self.find(it.id).is_some_and(|it| is_waiting(&it))
            });
            nearest.first().map(|(_, friend)| friend.id)
        })?;
        Some(Contact::of(id, &self.truth.appearance(id), self.clock.now))
    }
}
