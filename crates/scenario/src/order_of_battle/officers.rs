//! The names, places and plans that a file gives to officers.

use std::ops::Range;

use super::Deployer;
use crate::{ranks::Rank, settings::OfficerSettings};

impl Deployer<'_> {
    /// Names a body's captains from its middle outwards, and returns them in that order.
    pub(super) fn appoint_captains(
        &mut self,
        body: Range<usize>,
        commanders: &[OfficerSettings],
    ) -> Vec<usize> {
        let middle = body.start.midpoint(body.end);
        let mut captains: Vec<_> =
            body.filter(|&index| self.order.units[index].rank == Rank::Captain).collect();
        captains.sort_by_key(|index| index.abs_diff(middle));
        for (&index, commander) in captains.iter().zip(commanders) {
            self.appoint(index, commander);
        }
        if let Some(OfficerSettings { node: extra, .. }) = commanders.get(captains.len()) {
            self.diagnostics.0.push(extra.error(format!(
                "there are only enough troops here for {} of these captains; add some, or lower `troops_per_captain`",
                captains.len()
            )));
        }
        captains
    }

    pub(super) fn appoint(
        &mut self,
        index: usize,
        OfficerSettings { fields: commander, .. }: &OfficerSettings,
    ) {
        let id = self.order.id(index);
        self.order.names.extend(commander.name.clone().map(|name| (id, name)));
        self.order.plans.extend(commander.plan.clone().map(|plan| (id, plan)));
        let Some(at) = &commander.at else { return };
        let Some(position) = self.places.point(at, self.diagnostics) else { return };
        let stand = &mut self.order.units[index].stand;
        *stand = Some((position, stand.map_or(self.order.facing, |(_, facing)| facing)));
        if !self.field.land.is_open(position, self.kind(index).radius) {
            let building = self.field.unseen_obstacle(&[position]);
            self.diagnostics
                .0
                .push(at.error(format!("this officer would stand in an obstacle{building}")));
        } else if !self.can_get_home(index) {
            self.diagnostics.0.push(at.error("this officer would have no way to his base"));
        }
    }

    /// Behind his troops may be across a river from them.
    pub(super) fn check_general(
        &mut self,
        OfficerSettings { fields: general, .. }: &OfficerSettings,
    ) {
        if general.at.is_none() && !self.can_get_home(0) {
            self.order.units[0].stand = None;
        }
    }
}
