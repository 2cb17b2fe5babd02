//! An officer's senses. Others notice only the few nearest; an officer counts heads.

use bevy::prelude::*;
use warhive_scenario::{Rank, Side, UnitId};

use super::vision::Vision;
use crate::{
    core::{Beliefs, Body, Clock, FactorsInForce, Identity, Rules, ThinkSchedule, Units},
    knowledge::{Blackboard, Officer, SituationMap, Superiors},
    omniscient::{
        messaging::{Contact, Outbox},
        world::{Appearance, Flags, Point, TrueState},
    },
};

/// How many of his own people a captain picks out by eye at each look.
const MOST_WATCHED: usize = 16;

/// The cosine of the angle within which an enemy faces the same way that a captain looks.
const BACK_TURNED: f32 = 0.5;

impl Vision<'_> {
    fn each_in_sight(
        &self,
        side: Side,
        centre: Vec2,
        radius: f32,
        mut visit: impl FnMut(UnitId, &Appearance),
    ) {
        self.truth.living[side].within(centre, radius, |point| {
            let appearance = self.truth.appearance(point.id);
            if appearance.fell.is_none() && self.sees(point.position) {
                visit(point.id, &appearance);
            }
        });
    }

    pub fn each_enemy(&self, mut visit: impl FnMut(Contact)) {
        self.each_in_sight(self.unit.side.enemy(), self.position, self.sight, |id, appearance| {
            visit(Contact::of(id, appearance, self.clock.now));
        });
    }

    /// How many of those in sight in a disc count, and how many of them are injured. They count if
    /// they stand so, and do not face too nearly `onwards`.
    fn count(&self, side: Side, centre: Vec2, radius: f32, stands: u8, onwards: Vec2) -> [u32; 2] {
        let (grid, most) = (&self.truth.living[side], BACK_TURNED * Flags::FULL);
        if centre.distance(self.position) + radius <= self.clear_range {
            return grid.count(centre, radius, |it| {
                let counts = it.stands(stands) & it.face_at_most(onwards, most);
                [counts, counts & it.injured()]
            });
        }
        let (mut troops, mut injured) = (0, 0);
        grid.within(centre, radius, |Point { position, flags, .. }| {
            let facing = Vec2::from(flags.facing.map(f32::from));
            let counts =
                flags.stands & stands != 0 && facing.dot(onwards) <= most && self.sees(position);
            troops += u32::from(counts);
            injured += u32::from(counts & flags.injured);
        });
        [troops, injured]
    }

    /// Whether a captain close by stands nearer to this enemy, and so has the better view.
    fn is_behind_a_captain(&self, enemy: Vec2) -> bool {
        let (own, range) =
            (enemy.distance_squared(self.position), self.rules.settings.senses.neighbourhood);
        let mut is_behind = false;
        self.each_in_sight(self.unit.side, self.position, range, |_, friend| {
            is_behind |=
                friend.rank == Rank::Captain && enemy.distance_squared(friend.position) < own;
        });
        is_behind
    }

    /// Counts both sides over one disc, centred where they meet at the nearest `enemy`. Counted
    /// around the captain himself, it would hold more of whichever side he stood deeper in.
    pub fn count_conflict(&self, enemy: Vec2) -> Option<Beliefs> {
        let side = self.unit.side;
        let range = self.rules.army(side).retreat.conflict_range;
        let distance = enemy.distance(self.position);
        if distance > range {
            return None;
        }
        let foremost = self.truth.living[side].nearest::<1>(enemy, 0.0, distance, |friend| {
            friend.flags.stands & Flags::TO_FRIENDS != 0 && self.sees(friend.position)
        });
        let friend = foremost.first().map_or(self.position, |(_, friend)| friend.position);
        let (centre, radius) = (friend.midpoint(enemy), range + friend.distance(enemy) / 2.0);
        // Enemies with their backs to him are in someone else's fight. To count them, but not the
        // friends beyond who hold them, would send home everyone who came round behind a line.
        let onwards = (enemy - self.position).normalize_or_zero();
        let [mut troops, mut troops_injured] =
            self.count(side, centre, radius, Flags::TO_FRIENDS, Vec2::ZERO);
        // He counts himself even in flight.
        let own = self.truth.appearance(self.unit.id).point(self.unit.id);
        if self.rules.kind(self.unit).fights
            && own.flags.stands & Flags::TO_FRIENDS == 0
            && own.position.distance_squared(centre) <= radius * radius
        {
            (troops, troops_injured) = (troops + 1, troops_injured + u32::from(own.flags.injured));
        }
        let [enemy_troops, enemy_injured] =
            self.count(side.enemy(), centre, radius, Flags::TO_ENEMIES, onwards);
        Some(Beliefs { troops, enemy_troops, troops_injured, enemy_injured, ..default() })
    }

    fn count_for_captain(
        &self,
        officer: &mut Officer,
        blackboard: &Blackboard,
        report_is_due: bool,
    ) {
        let enemy = blackboard.in_sight().find(|enemy| enemy.fights && !enemy.fleeing);
        officer.conflict =
            enemy.and_then(|enemy| self.count_conflict(enemy.position)).unwrap_or_default();
        officer.squad.update_all_seen(MOST_WATCHED, |id| self.find(id), self.clock.now);
        blackboard.in_sight().for_each(|enemy| officer.track(*enemy));
        officer
            .tracked
            .retain(|enemy| self.clock.since(enemy.seen) <= self.rules.settings.senses.memory);
        // Otherwise each of a deep army's captains would send word of the same thousand enemies.
        let counts = report_is_due && self.clock.now >= officer.is_counted_for_until;
        let nearest = blackboard.nearest_in_sight().filter(|_| counts);
        if nearest.is_some_and(|enemy| !self.is_behind_a_captain(enemy.position)) {
            self.each_enemy(|enemy| officer.census.push(enemy));
        }
    }

    fn count_for_commander(&self, situation: &mut SituationMap) {
        let now = self.clock.now;
        self.each_enemy(|enemy| situation.note_enemy(enemy, None, now));
        self.each_in_sight(self.unit.side, self.position, self.sight, |id, appearance| {
            situation.subordinates.update_seen(id, appearance, now)
        });
        self.truth.fallen.within(self.position, self.sight, |fallen| {
            if self.sees(fallen.position) {
                situation.note_death(fallen.id);
            }
        });
    }
}

pub fn count_heads(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    mut outbox: Outbox,
    mut officers: Units<(&ThinkSchedule, &Identity, &Body, &Blackboard, &Superiors, &mut Officer)>,
) {
    outbox.each_unit(
        &mut officers,
        |it| it.0.looks,
        |(_, unit, body, blackboard, superiors, officer), _| {
            let vision = Vision::of(&rules, &factors, &truth, *clock, unit, body.position);
            if unit.rank == Rank::Captain {
                vision.count_for_captain(
                    officer,
                    blackboard,
                    superiors.report_is_due(*clock, blackboard),
                );
            }
            if let Some(situation) = &mut officer.situation {
                vision.count_for_commander(situation);
            }
        },
    );
}
