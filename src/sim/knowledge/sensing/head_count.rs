//! An officer's senses. Others notice only the few nearest; an officer counts heads.

use bevy::prelude::*;

use super::eyes::Eyes;
use crate::{
    scenario::{Rank, Side, UnitId},
    sim::{
        core::{Beliefs, Body, Clock, Identity, Rules, Sides, ThinkSchedule},
        knowledge::{Blackboard, Officer, SituationMap, Superiors},
        messaging::{Contact, Outbox},
        world::{Appearance, Flags, Point, TrueState},
    },
};

/// How many of his own people a captain picks out by eye at each look.
const MOST_WATCHED: usize = 16;

/// The cosine of the angle within which an enemy faces the same way that a captain looks.
const BACK_TURNED: f32 = 0.5;

impl Eyes<'_> {
    fn each_in_sight(
        &self,
        side: Side,
        centre: Vec2,
        radius: f32,
        mut visit: impl FnMut(UnitId, &Appearance),
    ) {
        self.truth.living[side].within(centre, radius, |point| {
            if self.sees(point.position) {
                visit(point.id, self.truth.appearance(point.id));
            }
        });
    }

    fn each_enemy(&self, mut visit: impl FnMut(Contact)) {
        self.each_in_sight(self.unit.side.enemy(), self.position, self.sight, |id, appearance| {
            visit(Contact::of(id, appearance, self.clock.now));
        });
    }

    /// How many of those in sight in a disc count, and how many of them are injured.
    fn count(
        &self,
        side: Side,
        centre: Vec2,
        radius: f32,
        counts: impl Fn(&Point) -> bool,
    ) -> (u32, u32) {
        let (mut troops, mut injured) = (0, 0);
        let sees_all = centre.distance(self.position) + radius <= self.clear_range;
        self.truth.living[side].within(centre, radius, |point| {
            let mut is_counted = counts(&point);
            if !sees_all && is_counted {
                is_counted = self.sees(point.position);
            }
            troops += u32::from(is_counted);
            injured += u32::from(is_counted & point.flags.injured);
        });
        (troops, injured)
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
        let fights = self.rules.kind(self.unit).fights;
        let (troops, troops_injured) = self.count(side, centre, radius, |friend| {
            (friend.flags.stands & Flags::TO_FRIENDS != 0) | ((friend.id == self.unit.id) & fights)
        });
        let (enemy_troops, enemy_injured) = self.count(side.enemy(), centre, radius, |enemy| {
            let facing = Vec2::from(enemy.flags.facing.map(f32::from));
            (enemy.flags.stands & Flags::TO_ENEMIES != 0)
                & (facing.dot(onwards) <= BACK_TURNED * Flags::FULL)
        });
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
        officer.squad.look_over(MOST_WATCHED, |id| self.find(id), self.clock.now);
        blackboard.in_sight().for_each(|enemy| officer.track(*enemy));
        officer
            .tracked
            .retain(|enemy| self.clock.since(enemy.seen) <= self.rules.settings.senses.memory);
        // Otherwise each of a deep army's captains would send word of the same thousand enemies.
        let nearest = blackboard.nearest_in_sight().filter(|_| report_is_due);
        if nearest.is_some_and(|enemy| !self.is_behind_a_captain(enemy.position)) {
            self.each_enemy(|enemy| officer.census.push(enemy));
        }
    }

    fn count_for_commander(&self, situation: &mut SituationMap) {
        let now = self.clock.now;
        self.each_enemy(|enemy| situation.note_enemy(enemy, None, now));
        self.each_in_sight(self.unit.side, self.position, self.sight, |id, appearance| {
            situation.subordinates.see(id, appearance, now)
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
    clock: Res<Clock>,
    truth: Res<TrueState>,
    mut outbox: Outbox,
    mut officers: Sides<(&ThinkSchedule, &Identity, &Body, &Blackboard, &Superiors, &mut Officer)>,
) {
    outbox.each_unit(
        &mut officers,
        |it| it.0.looks,
        |(_, unit, body, blackboard, superiors, mut officer), _| {
            let eyes = Eyes::of(&rules, &truth, *clock, unit, body);
            if unit.rank == Rank::Captain {
                eyes.count_for_captain(
                    &mut officer,
                    blackboard,
                    superiors.report_is_due(*clock, blackboard),
                );
            }
            if let Some(situation) = &mut officer.situation {
                eyes.count_for_commander(situation);
            }
        },
    );
}
