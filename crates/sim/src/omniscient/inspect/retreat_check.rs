//! The officers' own rule for retreat, run on the true state.

use bevy::prelude::*;
use warhive_scenario::{PerSide, Rank, Side, UnitId};

use crate::{
    agent::Mind,
    command::{beliefs_on_duty, retreat_condition, retreat_order},
    core::{Beliefs, Body, Clock, Identity, Rules},
    knowledge::{Officer, Orders, SharedBlackboards, Superiors},
    omniscient::{
        sensing::Vision,
        world::{Point, TrueState},
    },
};

/// How one living officer stands at the end of a tick.
#[derive(Clone, Copy, Debug)]
pub struct RetreatCheck {
    pub id: UnitId,
    pub side: Side,
    pub rank: Rank,
    /// He has not already left, and nothing else keeps him from ordering a retreat.
    pub may_retreat: bool,
    /// Asked only of one who may.
    pub has_true_cause: bool,
}

#[derive(Clone, Copy, Default)]
struct Fighters {
    living: u32,
    injured: u32,
}

#[derive(Default)]
struct ArmyCount {
    fighters: Fighters,
    general_is_dead: bool,
    /// The living, if there have been any.
    captains: Option<u32>,
    harvesters: Option<u32>,
}

/// Everyone, counted once for all officers.
pub struct Headcount<'a> {
    rules: &'a Rules,
    truth: &'a TrueState,
    boards: &'a SharedBlackboards,
    clock: Clock,
    armies: PerSide<ArmyCount>,
    /// By their captain's id.
    squads: Vec<Fighters>,
}

impl<'a> Headcount<'a> {
    /// With nobody counted yet.
    pub fn new(world: &'a World) -> Self {
        Self {
            rules: world.resource(),
            truth: world.resource(),
            boards: world.resource(),
            clock: *world.resource(),
            armies: default(),
            squads: Vec::with_capacity(128),
        }
    }

    #[inline]
    pub fn add(&mut self, unit: &Identity, body: &Body, superiors: &Superiors) {
        let rules = self.rules;
        let (kind, army, lives) =
            (rules.kind(unit), &mut self.armies[unit.side], body.fell.is_none());
        army.general_is_dead |= unit.rank == Rank::General && !lives;
        if unit.rank == Rank::Captain {
            *army.captains.get_or_insert(0) += u32::from(lives);
        }
        if kind.gathers && !kind.fights {
            *army.harvesters.get_or_insert(0) += u32::from(lives);
        }
        let squad = superiors.captain.map(|captain| {
            if self.squads.len() <= captain.id.index() {
                self.squads.resize(captain.id.index() + 1, default());
            }
            &mut self.squads[captain.id.index()]
        });
        // A General counts men, and a captain the units that answer to him.
        let counts =
            squad.map(|it| (it, 1)).into_iter().chain([(&mut army.fighters, u32::from(body.men))]);
        for (fighters, count) in counts.filter(|_| lives && kind.fights) {
            fighters.living += count;
            fighters.injured += count * u32::from(rules.is_injured(unit, body.health));
        }
    }

    /// What an officer would believe if he saw everything.
    pub fn counts_for(&self, unit: &Identity, body: &Body) -> Beliefs {
        let Self { rules, truth, clock, .. } = *self;
        let (ours, theirs) = (&self.armies[unit.side], self.armies[unit.side.enemy()].fighters);
        if unit.rank == Rank::General {
            let himself = body.fell.is_none() && rules.kind(unit).fights;
            let is_injured = himself && rules.is_injured(unit, body.health);
            return Beliefs {
                troops: ours.fighters.living,
                enemy_troops: theirs.living,
                troops_injured: ours.fighters.injured,
                enemy_injured: theirs.injured,
                subordinates: ours.fighters.living - u32::from(himself),
                subordinates_injured: ours.fighters.injured - u32::from(is_injured),
                general_dead: false,
                captains: ours.captains,
                harvesters: ours.harvesters,
            };
        }
        let eyes = Vision::perfect(rules, truth, clock, unit, body.position);
        let stands =
            |enemy: Point| truth.appearance(enemy.id).fights && !truth.appearance(enemy.id).fleeing;
        let range = rules.army(unit.side).retreat.conflict_range;
        let nearest =
            truth.living[unit.side.enemy()].nearest::<1>(body.position, 0.0, range, stands);
        let conflict = nearest.first().and_then(|(_, enemy)| eyes.count_conflict(enemy.position));
        let squad = self.squads.get(unit.id.index()).copied().unwrap_or_default();
        Beliefs {
            subordinates: squad.living,
            subordinates_injured: squad.injured,
            general_dead: ours.general_is_dead,
            ..conflict.unwrap_or_default()
        }
    }

    pub(super) fn retreat_check(
        &self,
        (unit, body, orders, mind, officer): (&Identity, &Body, &Orders, &Mind, &Officer),
    ) -> RetreatCheck {
        let Self { rules, boards, clock, .. } = *self;
        let counts = || match officer.situation {
            Some(_) => self.counts_for(unit, body),
            None => beliefs_on_duty(self.counts_for(unit, body), mind.duty),
        };
        let may_retreat = match officer.situation {
            Some(_) => boards[unit.side].retreat_ordered().is_none(),
            None => retreat_order(officer, rules, clock, unit, orders, mind).is_some(),
        };
        let has_true_cause =
            may_retreat && retreat_condition(&counts(), &rules.army(unit.side).retreat).is_some();
        RetreatCheck { id: unit.id, side: unit.side, rank: unit.rank, may_retreat, has_true_cause }
    }
}
