//! Looks for what bears on morale: the fallen, the fleeing, and officers close by.

use bevy::prelude::*;
use warhive_scenario::{MoraleSettings, Rank, Side};
use warhive_tactics::Tick;

use super::vision::Vision;
use crate::{
    knowledge::{Blackboard, Superiors, Surroundings},
    omniscient::world::{Flags, FourFlags},
};

impl Vision<'_> {
    /// The share of a side's units in range that are routed, and whether one of the rest leads.
    pub fn routed_share(&self, side: Side, range: f32) -> (f32, bool) {
        if range <= self.clear_range {
            let ask =
                |it: FourFlags| [it.everyone(), it.stands(Flags::ROUTED), it.stands(Flags::LEADS)];
            let [all, routed, leaders] = self.truth.living[side].count(self.position, range, ask);
            let own = (side == self.unit.side)
                .then(|| self.truth.appearance(self.unit.id).point(self.unit.id));
            let own_bit = |bit| u32::from(own.is_some_and(|it| it.flags.stands & bit != 0));
            let others = all.saturating_sub(own.is_some().into());
            return (
                routed.saturating_sub(own_bit(Flags::ROUTED)) as f32 / others.max(1) as f32,
                leaders > own_bit(Flags::LEADS),
            );
        }
        let (mut all, mut routed, mut flags) = (0u32, 0u32, 0);
        self.truth.living[side].within(self.position, range, |other| {
            if other.id != self.unit.id && self.sees(other.position) {
                all += 1;
                routed += u32::from(other.flags.stands & Flags::ROUTED != 0);
                flags |= other.flags.stands;
            }
        });
        (routed as f32 / all.max(1) as f32, flags & Flags::LEADS != 0)
    }

    pub fn has_general_near(&self, settings: &MoraleSettings, superiors: &Superiors) -> bool {
        superiors.living_commander().and_then(|id| self.find(id)).is_some_and(|it| {
            it.rank == Rank::General
                && !it.fleeing
                && it.position.distance(self.position) <= settings.general_range
        })
    }

    pub(super) fn surroundings(
        &self,
        settings: &MoraleSettings,
        last: &Surroundings,
        blackboard: &Blackboard,
        superiors: &Superiors,
        woke: Tick,
    ) -> Surroundings {
        let (side, range) = (self.unit.side, settings.range.min(self.sight));
        let is_within = |point: Vec2, range: f32| point.distance(self.position) <= range;
        let has_routed = |side| self.truth.living[side].stands & Flags::ROUTED != 0;
        let captain_is_near = || {
            let captain = superiors.captain.and_then(|it| self.find(it.id));
            captain.is_some_and(|it| {
                it.fell.is_none()
                    && !it.routed
                    && it.position.distance_squared(self.position) <= range * range
            })
        };
        // With nobody of his side routed, and an officer at hand, he knows what he would find.
        let is_known = !has_routed(side) && (self.unit.rank != Rank::Private || captain_is_near());
        let (friends_routed, has_officer) =
            if is_known { (0.0, true) } else { self.routed_share(side, range) };
        let is_close =
            blackboard.nearest_in_sight().is_some_and(|it| is_within(it.position, range));

        let mut surroundings = Surroundings {
            friends_routed,
            enemies_routed: if is_close && has_routed(side.enemy()) {
                self.routed_share(side.enemy(), range).0
            } else {
                0.0
            },
            has_officer: has_officer || self.unit.rank != Rank::Private,
            has_general: self.has_general_near(settings, superiors),
            has_lost_captain: (last.captain.and_then(|id| self.find(id)))
                .is_some_and(|it| it.fell.is_some()),
            is_in_danger: blackboard.is_pressed(self.position, settings.danger_range),
            captain: superiors.captain.map(|captain| captain.id),
            ..default()
        };
        // While he was dormant, he felt each death as it happened.
        let last_look = self.clock.now.saturating_sub(self.rules.think_period).max(woke);
        self.truth.fallen.within(self.position, range, |fallen| {
            let appearance = self.truth.appearance(fallen.id);
            if appearance.fell >= Some(last_look) && self.sees(fallen.position) {
                *if appearance.side == side {
                    &mut surroundings.friends_fallen
                } else {
                    &mut surroundings.enemies_fallen
                } += 1.0;
            }
        });
        surroundings
    }
}
