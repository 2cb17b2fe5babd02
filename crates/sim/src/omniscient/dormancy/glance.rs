//! A dormant man's senses. Once a second he glances round him, and his morale follows what he sees.
//! Anything that calls for a decision wakes him.

use bevy::prelude::*;
use warhive_scenario::{PerSide, Rank, Side, State, UnitId};

use super::{
    alertness::{
        WARNING, answers_generals_death, mourns_general, range_of_concern, range_when_loose,
    },
    body_minds::BodyMinds,
};
use crate::{
    agent::{Morale, MoraleRates, MoraleState},
    core::{
        Clock, DormantMen, DormantTroops, EventKind, Events, FactorsInForce, Identity, Roster,
        Rules, ThinkSchedule, TickThreads, Units,
    },
    knowledge::{Superiors, Surroundings},
    omniscient::{
        sensing::Vision,
        world::{Flags, TrueState},
    },
};

/// This many men with ids in a row glance at once, since they are stored and mostly stand together.
const TOGETHER: u32 = 1_024;

struct Glance<'a> {
    vision: Vision<'a>,
    men: &'a DormantMen,
    row: usize,
    /// His own, and what his body has heard of its commander.
    superiors: &'a Superiors,
    heard: &'a Superiors,
}

impl Glance<'_> {
    fn is_routed(&self) -> bool {
        self.men.posture_of(self.row).state == State::Routed
    }

    /// Whether he sees an enemy within this range, or one who soon will be.
    fn is_concerned(&self, range: f32) -> bool {
        let Vision { truth, unit, position, sight, .. } = self.vision;
        let (side, velocity) = (unit.side.enemy(), self.men.velocity(self.row));
        let limit = sight.min(range + WARNING * (velocity.length() + truth.fastest[side]));
        let mut is_concerned = false;
        truth.living[side].within(position, limit, |enemy| {
            is_concerned = is_concerned || {
                let offset = enemy.position - position;
                let relative = velocity - truth.appearance(enemy.id).velocity;
                let closing = relative.dot(offset.normalize_or_zero()).max(0.0);
                offset.length() <= range + WARNING * closing && self.vision.sees(enemy.position)
            };
        });
        is_concerned
    }

    fn sees_a_standing_enemy(&self, range: f32) -> bool {
        let Vision { truth, unit, position, sight, .. } = self.vision;
        let is_one =
            |flags: Flags, at| flags.stands & Flags::TO_ENEMIES != 0 && self.vision.sees(at);
        let enemies = &truth.living[unit.side.enemy()];
        let range = range.min(sight);
        match range <= self.vision.clear_range {
            true => enemies.count(position, range, |it| [it.stands(Flags::TO_ENEMIES)]) != [0],
            false => !enemies
                .nearest::<1>(position, 0.0, range, |it| is_one(it.flags, it.position))
                .is_empty(),
        }
    }

    fn has_something_to_decide(&self) -> bool {
        let Vision { rules, clock, unit, position, sight, .. } = self.vision;
        let (man, kind) = (&self.men.men[self.row], rules.kind(unit));
        let velocity = self.men.velocity(self.row);
        let (ahead, range) = match self.men.are_loose {
            true if clock.now >= man.wakes => return true,
            // One who has slowed to a walk runs again at the sight of the enemy.
            true if self.is_routed() && velocity.length() <= kind.walk_speed => {
                (position + velocity * WARNING, sight)
            }
            true => (
                position + velocity * WARNING,
                range_when_loose(rules, unit, self.is_routed(), man.ammunition > 0),
            ),
            false => {
                let (place, pace) = self.men.place(self.row);
                let range = range_of_concern(rules, unit, man.exposure, man.ammunition > 0);
                (place + pace * (clock.since(self.men.placed) + WARNING), range)
            }
        };
        let has_lost_captain = || {
            let captain = self.superiors.captain.and_then(|it| self.vision.find(it.id));
            !self.is_routed() && captain.is_some_and(|it| it.fell.is_some())
        };
        (range > 0.0 && self.is_concerned(range))
            || !rules.terrain.land.is_clear(position, ahead, kind.radius)
            || has_lost_captain()
            || (answers_generals_death(rules, unit)
                && !self.is_routed()
                && mourns_general(rules, clock, unit, self.heard))
    }

    /// Deaths are not among these. He feels each as it happens.
    fn surroundings(&self) -> Surroundings {
        let Vision { rules, truth, unit, sight, .. } = self.vision;
        let settings = &rules.army(unit.side).morale;
        let (range, is_officer) = (settings.range.min(sight), unit.rank != Rank::Private);
        let routed = |side: Side| {
            let has_routed = truth.living[side].stands & Flags::ROUTED != 0;
            has_routed.then(|| self.vision.routed_share(side, range))
        };
        let (friends_routed, has_officer) =
            routed(unit.side).unwrap_or((0.0, self.superiors.captain.is_some()));
        // It bears only on how he takes the sight of flight, and on a rally.
        let is_in_danger =
            friends_routed > 0.0 && self.sees_a_standing_enemy(settings.danger_range);
        Surroundings {
            friends_routed,
            enemies_routed: routed(unit.side.enemy()).map_or(0.0, |it| it.0),
            has_officer: has_officer || is_officer,
            has_general: self.vision.has_general_near(settings, self.heard),
            is_in_danger,
            ..default()
        }
    }

    /// Returns whether he would now waver, run or rally.
    fn update_morale(
        &self,
        morale: &mut Morale,
        rates: MoraleRates,
        factors: &FactorsInForce,
    ) -> bool {
        let Vision { rules, clock, unit, .. } = self.vision;
        let (settings, man) = (&rules.army(unit.side).morale, &self.men.men[self.row]);
        let state = if self.is_routed() { MoraleState::Routed } else { MoraleState::Steady };
        let surroundings = self.surroundings();
        morale.apply_surroundings(settings, &surroundings, state, man.depth, rates);
        let (stamina, mourns) =
            (self.men.stamina(self.row), mourns_general(rules, clock, unit, self.heard));
        morale.feel_condition(settings, rules.kind(unit), man.health, stamina, mourns);
        state.next(settings, morale.review(rules, factors, unit), &surroundings) != state
    }
}

pub fn glance(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    minds: Res<BodyMinds>,
    threads: Res<TickThreads>,
    mut dormant: ResMut<DormantTroops>,
    mut units: Units<(&Identity, &Superiors, &mut Morale), Without<ThinkSchedule>>,
) {
    if !clock.now.is_multiple_of(rules.think_period) {
        return;
    }
    let turns = (clock.rate / rules.think_period).max(1);
    let (turn, seconds) = (
        clock.now / rules.think_period % turns,
        (turns * rules.think_period) as f32 * clock.step(),
    );
    let rates = PerSide::from_fn(|side| MoraleRates::over(&rules.army(side).morale, seconds));
    let heard = Vec::from_iter(dormant.lists.iter().map(|it| minds.get(&(it.side, it.group))));
    let mut to_wake = vec![Vec::<UnitId>::new(); threads.size()];
    threads.each_unit(
        &mut units,
        &mut to_wake,
        // At the start, everyone does.
        |it| it.0.id.0 / TOGETHER % turns == turn || clock.now == rules.think_period,
        |(unit, superiors, morale), to_wake| {
            let Some(found) = dormant.rows.get(unit.id) else { return };
            let (men, row) = (&dormant.lists[found.list as usize], found.row as usize);
            let vision = Vision::of(
                &rules,
                &factors,
                &truth,
                *clock,
                unit,
                men.position(row, clock.previous()),
            );
            let is_on_his_own = men.are_loose && men.posture_of(row).state != State::Routed;
            let heard = heard[found.list as usize]
                .filter(|_| !is_on_his_own)
                .map_or(superiors, |it| &it.superiors);
            let glance = Glance { vision, men, row, superiors, heard };
            let is_moved = rules.army(unit.side).morale.enabled
                && glance.update_morale(morale, rates[unit.side], &factors);
            if is_moved || glance.has_something_to_decide() {
                to_wake.push(unit.id);
            }
        },
    );
    dormant.wake_soon(to_wake.into_iter().flatten());
}

/// Each death is felt by the dormant who see it.
pub fn feel_deaths(
    rules: Res<Rules>,
    truth: Res<TrueState>,
    events: Res<Events>,
    roster: Res<Roster>,
    mut morales: Query<&mut Morale>,
) {
    let falls = events.list.iter();
    let falls =
        falls.filter(|it| matches!(it.kind, EventKind::Death { .. } | EventKind::Capture { .. }));
    for fallen in falls.filter_map(|event| event.unit).map(|id| truth.appearance(id)) {
        for side in Side::BOTH.into_iter().filter(|&side| rules.army(side).morale.enabled) {
            let (settings, is_friend) = (&rules.army(side).morale, side == fallen.side);
            truth.living[side].within(fallen.position, settings.range, |witness| {
                if truth.appearance(witness.id).is_dormant
                    && rules.terrain.land.is_visible(
                        witness.position,
                        settings.range,
                        fallen.position,
                    )
                    && let Ok(mut morale) = morales.get_mut(roster.entity(witness.id))
                {
                    morale.feel_deaths(settings, is_friend.into(), (!is_friend).into());
                }
            });
        }
    }
}
