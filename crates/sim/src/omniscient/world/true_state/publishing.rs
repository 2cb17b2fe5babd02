//! Makes the true state afresh from the units, at the end of each tick.

use bevy::prelude::*;
use warhive_scenario::{PerSide, State, UnitId};

use super::{Appearance, Strength, TrueState};
use crate::{
    core::{
        Body, Clock, Columns, Controller, Identity, Posture, Roster, Rules, ThinkSchedule,
        TickThreads, Units, runs,
    },
    omniscient::world::grid::{Flags, Grid, PointBatch},
};

/// The units of this many ids are published together, and a grid has a band for this many points.
const BATCH: usize = 512;
const BAND: usize = 8_192;

type PublishedComponents = (
    &'static ThinkSchedule,
    &'static Identity,
    &'static Body,
    &'static Posture,
    &'static Controller,
);

/// What some units add to the true state, besides their appearances.
#[derive(Default)]
pub struct PartialState {
    living: PerSide<PointBatch>,
    fallen: PointBatch,
    strength: PerSide<Strength>,
    /// Room to list those whose bearing may have changed.
    changed: Vec<u16>,
}

impl PartialState {
    /// In the order of the grids.
    fn batches(&mut self) -> [&mut PointBatch; 3] {
        let [defenders, aggressors] = self.living.each_mut();
        [defenders, aggressors, &mut self.fallen]
    }
}

/// Where each unit is stored. Only another program's system can move one that is enrolled.
#[derive(Default)]
pub struct Storage {
    tables: Vec<Vec<Entity>>,
    /// By id, its table and row.
    rows: Vec<(u32, u32)>,
}

impl Storage {
    fn update(&mut self, units: &Units<PublishedComponents>, count: usize) {
        let tables = || units.contiguous_iter().into_iter().flatten();
        if !tables().map(|it| it.0).eq(&self.tables) {
            self.tables = tables().map(|it| it.0.to_vec()).collect();
            self.rows.resize(count, (0, 0));
            for ((.., (_, units, ..)), table) in tables().filter(|it| !it.0.is_empty()).zip(0..) {
                units
                    .iter()
                    .zip(0..)
                    .for_each(|(unit, row)| self.rows[unit.id.index()] = (table, row));
            }
        }
    }
}

impl Appearance {
    /// What changes only when a unit thinks or falls, and is slow to fetch.
    #[inline]
    fn update_bearing(
        &mut self,
        rules: &Rules,
        (_, unit, _, posture, controller): <PublishedComponents as Columns>::Row<'_>,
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
    mut units: Units<PublishedComponents>,
    mut storage: Local<Storage>,
    mut parts: Local<Vec<PartialState>>,
) {
    let (truth, count, known) = (truth.into_inner(), roster.0.len(), storage.rows.len());
    storage.update(&units, count);
    let rows = &storage.rows;
    let tables: Vec<_> = runs(&mut units, usize::MAX).map(|(_, run)| run.1).collect();
    truth.appearances.resize(count, Appearance::UNKNOWN);
    parts.resize_with(count.div_ceil(BATCH), default);
    let batches =
        truth.appearances.chunks_mut(BATCH).zip(rows.chunks(BATCH)).zip(&mut *parts).enumerate();
    threads.each(
        batches.map(|it| (it.1.0.0[0].side, it)),
        |(number, ((appearances, rows), part))| {
            part.batches().into_iter().for_each(PointBatch::clear);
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
                    PublishedComponents::row(&mut { tables[table as usize] }, row as usize),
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
    for part in &mut *parts {
        grids.iter_mut().zip(part.batches()).for_each(|((_, batches), batch)| batches.push(batch));
    }
    Grid::rebuild(&threads, grids, BAND);
}
