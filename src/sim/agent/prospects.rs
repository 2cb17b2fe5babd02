//! What a unit with a trade looks out for: a mark to shoot at, the dead to strip, or a patient.

use bevy::prelude::*;
use serde::Serialize;

use super::{
    blackboard::{Contact, SiteNote},
    sensing::Eyes,
};
use crate::{
    scenario::UnitKind,
    sim::{Site, unit::Body, world::crowd::Figure},
};

/// A nurse can call a patient out of the line from this near, in metres.
pub const WITHIN_CALL: f32 = 5.0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Prospects {
    pub mark: Option<Contact>,
    pub remains: Option<SiteNote>,
    pub patient: Option<Contact>,
}

impl Prospects {
    pub fn of(kind: &UnitKind) -> Option<Box<Self>> {
        (kind.shoots() || kind.scavenges || kind.nurses).then(default)
    }
}

impl Eyes<'_> {
    pub(super) fn look_for_prospects(
        &self,
        prospects: &mut Prospects,
        body: &Body,
        remains: &[Site],
    ) {
        let kind = self.rules.kind(self.unit);
        if kind.shoots() {
            prospects.mark = if body.ammunition > 0 { self.mark(prospects.mark) } else { None };
        }
        if kind.scavenges {
            prospects.remains = self
                .site_among(remains, self.sight, prospects.remains)
                .filter(|it| it.amount > 0.0);
        }
        if kind.nurses {
            prospects.patient = self.patient(prospects.patient);
        }
    }

    /// The same enemy while it will do, or else the nearest with no friend close to it.
    fn mark(&self, last: Option<Contact>) -> Option<Contact> {
        let (missile, side) = (&self.rules.kind(self.unit).missile, self.unit.side);
        let range = missile.range.min(self.sight);
        let will_do = |point: Vec2| {
            let mut is_clear = point.distance(self.position) <= range && self.sees(point);
            if is_clear {
                self.crowd.living[side].within(point, missile.clearance, |friend| {
                    is_clear &= friend.id == self.unit.id;
                });
            }
            is_clear
        };
        let is_good = |figure: &Figure| figure.fell.is_none() && will_do(figure.position);
        let kept = last.map(|it| it.id).filter(|&id| is_good(self.crowd.figure(id)));
        let id = kept.or_else(|| {
            let enemies = &self.crowd.living[side.enemy()];
            let nearest =
                enemies.nearest::<1>(self.position, 0.0, range, |it| will_do(it.position));
            nearest.first().map(|(_, enemy)| enemy.id)
        })?;
        Some(Contact::of(id, self.crowd.figure(id), self.clock.now))
    }

    /// Her own while he is in her care, or else the nearest who is injured and in nobody's.
    fn patient(&self, last: Option<Contact>) -> Option<Contact> {
        let is_waiting = |figure: &Figure| figure.injured && !figure.tended && !figure.routed;
        let is_hers = |figure: &Figure| {
            figure.tended && figure.position.distance(self.position) <= 2.0 * WITHIN_CALL
        };
        let still_needs =
            |figure: &Figure| figure.fell.is_none() && (is_waiting(figure) || is_hers(figure));
        let kept = last.map(|it| it.id).filter(|&id| self.find(id).is_some_and(still_needs));
        let id = kept.or_else(|| {
            let friends = &self.crowd.living[self.unit.side];
            let nearest = friends.nearest::<1>(self.position, 0.0, self.sight, |it| {
                it.marks.injured
                    && it.id != self.unit.id
                    && self.find(it.id).is_some_and(is_waiting)
            });
            nearest.first().map(|(_, friend)| friend.id)
        })?;
        Some(Contact::of(id, self.crowd.figure(id), self.clock.now))
    }
}
