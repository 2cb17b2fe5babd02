//! The true state: what each unit looks like from outside, as the last tick left it.
//!
//! Senses and physics read this and write a unit's own components, so neither side moves first.

use bevy::prelude::*;

use super::grid::{Batch, Flags, Grid, Point};
use crate::{
    scenario::{PerSide, Rank, Side, State, UnitId},
    sim::core::{
        Body, Clock, Columns, Controller, Identity, Posture, Push, Roster, Rules, ThinkSchedule,
        Tick, TickThreads, Units, runs,
    },
};

/// What can be seen of a unit.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub position: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    /// The same, scaled by [`Flags::FULL`].
    pub rough_facing: [i8; 2],
    pub push: Option<Push>,
    pub off_place: Option<Vec2>,
    pub slips: bool,
    pub radius: f32,
    pub fell: Option<Tick>,
    pub side: Side,
    pub rank: Rank,
    /// Its entry in its army's `units`, which its equipment shows.
    pub kind: u8,
    pub fights: bool,
    pub injured: bool,
    pub is_fighting: bool,
    pub fleeing: bool,
    /// Its flight is by plan. Only its own side can tell.
    pub feigning: bool,
    pub routed: bool,
    /// It has run off the map, and so left no body.
    pub fled: bool,
    /// A nurse has it in hand.
    pub tended: bool,
    /// These two cannot be seen. They are for counting the side's strength.
    withdrawn: bool,
    detached: bool,
}

/// A side's living units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    pub living: u32,
    pub officers: u32,
    pub fighters: u32,
    pub injured: u32,
    /// Fighters that have been ordered out of the battle, and those that have run from it.
    pub withdrawn: u32,
    pub routed: u32,
    /// Fighters under a scenario's plan.
    pub detached: u32,
}

/// The true state of everyone. It is for senses and physics only: nothing may decide from it.
#[derive(Resource, Default)]
pub struct TrueState {
    appearances: Vec<Appearance>,
    pub living: PerSide<Grid>,
    /// Those of both sides that fell too lately for everyone near to have noticed.
    pub fallen: Grid,
    pub strength: PerSide<Strength>,
}

impl Strength {
    fn and(self, other: Self) -> Self {
        Self {
            living: self.living + other.living,
            officers: self.officers + other.officers,
            fighters: self.fighters + other.fighters,
            injured: self.injured + other.injured,
            withdrawn: self.withdrawn + other.withdrawn,
            routed: self.routed + other.routed,
            detached: self.detached + other.detached,
        }
    }

    fn add(&mut self, appearance: &Appearance) {
        self.living += 1;
        self.officers += u32::from(appearance.rank != Rank::Private);
        self.fighters += u32::from(appearance.fights);
        self.injured += u32::from(appearance.injured);
        self.withdrawn += u32::from(appearance.fights & appearance.withdrawn & !appearance.routed);
        self.routed += u32::from(appearance.fights & appearance.routed);
        self.detached += u32::from(appearance.fights & appearance.detached);
    }
}

impl Appearance {
    const UNKNOWN: Self = Self {
        position: Vec2::ZERO,
        velocity: Vec2::ZERO,
        facing: Vec2::ZERO,
        rough_facing: [0; 2],
        push: None,
        off_place: None,
        slips: false,
        radius: 0.0,
        fell: None,
        side: Side::Defenders,
        rank: Rank::Private,
        kind: 0,
        fights: false,
        injured: false,
        is_fighting: false,
        fleeing: false,
        feigning: false,
        routed: false,
        fled: false,
        tended: false,
        withdrawn: false,
        detached: false,
    };

    #[inline]
    pub(in crate::sim::omniscient) fn point(&self, id: UnitId) -> Point {
        let stands = u8::from(self.fights & (!self.fleeing | self.feigning)) * Flags::TO_FRIENDS
            + u8::from(self.fights & !self.fleeing) * Flags::TO_ENEMIES
            + u8::from(self.routed) * Flags::ROUTED
            + u8::from((self.rank != Rank::Private) & !self.routed) * Flags::LEADS;
        Point {
            position: self.position,
            id,
            flags: Flags { facing: self.rough_facing, stands, injured: self.injured },
        }
    }
}

impl TrueState {
    #[cfg(feature = "window")]
    pub fn appearances(&self) -> &[Appearance] {
        &self.appearances
    }

    pub fn appearance(&self, id: UnitId) -> &Appearance {
        &self.appearances[id.index()]
    }
}

/// The units of this many ids are published together, and a grid has a band for this many points.
const BATCH: usize = 512;
const BAND: usize = 8_192;

type Seen = (
    &'static ThinkSchedule,
    &'static Identity,
    &'static Body,
    &'static Posture,
    &'static Controller,
);

/// What some units add to the true state, besides their appearances.
#[derive(Default)]
pub struct Part {
    living: PerSide<Batch>,
    fallen: Batch,
    strength: PerSide<Strength>,
    /// Room to list those whose bearing may have changed.
    changed: Vec<u16>,
}

impl Appearance {
    /// What changes only when a unit thinks or falls, and is slow to fetch.
    #[inline]
    fn update_bearing(
        &mut self,
        rules: &Rules,
        (_, unit, _, posture, controller): <Seen as Columns>::Row<'_>,
    ) {
        let kind = rules.kind(unit);
        *self = Self {
            push: controller.push,
            off_place: controller.off_place,
            slips: controller.slips,
            is_fighting: matches!(posture.state, State::Attack | State::Defend),
            radius: kind.radius,
            side: unit.side,
            rank: unit.rank,
            kind: unit.kind,
            fights: kind.fights,
            fleeing: posture.state.is_flight(),
            feigning: posture.state == State::Withdraw,
            routed: posture.state == State::Routed,
            fled: posture.state == State::Fled,
            tended: posture.state == State::Convalesce,
            withdrawn: posture.withdrawn,
            detached: posture.detached,
            ..*self
        };
    }
}

/// Goes in the order of ids, so that the grids do not depend on how units are stored.
pub fn publish(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    threads: Res<TickThreads>,
    truth: ResMut<TrueState>,
    mut units: Units<Seen>,
    // By id, each unit's table and row. Nothing moves a unit once it is enrolled.
    mut rows: Local<Vec<(u32, u32)>>,
    mut parts: Local<Vec<Part>>,
) {
    let (truth, count, known) = (truth.into_inner(), roster.0.len(), rows.len());
    let tables: Vec<_> = runs(&mut units, usize::MAX).map(|(_, run)| run.1).collect();
    if known < count {
        rows.resize(count, (0, 0));
        for (table, number) in tables.iter().zip(0..) {
            table.1.iter().zip(0..).for_each(|(unit, row)| rows[unit.id.index()] = (number, row));
        }
    }
    truth.appearances.resize(count, Appearance::UNKNOWN);
    parts.resize_with(count.div_ceil(BATCH), default);
    let batches =
        truth.appearances.chunks_mut(BATCH).zip(rows.chunks(BATCH)).zip(&mut *parts).enumerate();
    threads.each(
        batches.map(|it| (it.1.0.0[0].side, it)),
        |(number, ((appearances, rows), part))| {
            part.living.each_mut().into_iter().chain([&mut part.fallen]).for_each(Batch::clear);
            part.strength = default();
            // These reads are scattered, and overlap only if no branch between them is a toss-up.
            let (changed, mut count) = (&mut part.changed, 0);
            changed.resize(appearances.len(), 0u16);
            for (index, (appearance, &(table, row))) in appearances.iter_mut().zip(rows).enumerate()
            {
                let is_new = number * BATCH + index >= known;
                if appearance.fell.is_none() || is_new {
                    let (schedules, units, bodies, ..) = &tables[table as usize];
                    let (schedule, body) = (&schedules[row as usize], &bodies[row as usize]);
                    (appearance.position, appearance.velocity, appearance.facing) =
                        (body.position, body.velocity, body.facing);
                    (appearance.fell, appearance.injured) =
                        (body.fell, rules.is_injured(&units[row as usize], body.health));
                    changed[count] = index as u16;
                    count += usize::from(
                        schedule.thinks | schedule.steers | body.fell.is_some() | is_new,
                    );
                }
            }
            for index in changed[..count].iter().map(|&it| usize::from(it)) {
                let (table, row) = rows[index];
                appearances[index].update_bearing(
                    &rules,
                    Seen::row(&mut { tables[table as usize] }, row as usize),
                );
            }
            for (appearance, id) in appearances.iter_mut().zip(number * BATCH..) {
                appearance.rough_facing = Flags::scaled(appearance.facing);
                match appearance.fell {
                    None => {
                        part.strength[appearance.side].add(appearance);
                        part.living[appearance.side].push(appearance.point(UnitId(id as u32)));
                    }
                    Some(fell) if clock.now - fell <= rules.think_period && !appearance.fled => {
                        part.fallen.push(appearance.point(UnitId(id as u32)));
                    }
                    Some(_) => {}
                }
            }
        },
    );
    truth.strength = PerSide::from_fn(|side| {
        parts.iter().map(|it| it.strength[side]).fold(default(), Strength::and)
    });

    let [defenders, aggressors] = truth.living.each_mut();
    let mut grids = [defenders, aggressors, &mut truth.fallen].map(|grid| (grid, Vec::new()));
    for Part { living, fallen, .. } in &mut *parts {
        let batches = living.each_mut().into_iter().chain([fallen]);
        grids.iter_mut().zip(batches).for_each(|(grid, batch)| grid.1.push(batch));
    }
    Grid::rebuild(&threads, grids, BAND);
}
