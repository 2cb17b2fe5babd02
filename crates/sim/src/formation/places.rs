//! Gives each man of a body his place, until its next move.

use bevy::prelude::*;
use warhive_terrain::centre_of;

use super::{
    cohesion::{backing, rank_support},
    lifecycle::Formation,
    living_members::LivingMembers,
    member::RankPlace,
};
use crate::core::{Exposure, RankSupport};

impl Formation {
    /// `before` are its places as they were before this move, which they now set off from.
    pub(super) fn hand_out_places(
        &mut self,
        living: &mut LivingMembers,
        before: &[Vec2],
        is_in_step: bool,
        order: f32,
    ) {
        self.nearest_enemy =
            living.in_ranks().filter_map(|man| man.member.nearest_enemy).reduce(f32::min);
        let shooters =
            living.in_ranks().filter(|man| man.kind.shoots()).count() + living.dormant_shooters();
        (self.spacing, self.is_light) = (living.spacing(), 2 * shooters > self.files.count());
        let (files, per_second, dated) = (&self.files, living.seconds().recip(), living.clock.now);
        let order = order * self.cohesion;
        // With no enemy near, nothing hangs on the ranks behind.
        let comfort = if self.nearest_enemy.is_some() { order } else { 0.0 };
        let mut from = before.iter();
        for (at, file) in files.files.iter().enumerate() {
            for ((rank, &id), &position) in file.men.iter().enumerate().zip(&mut from) {
                let next = files.place(file, rank);
                let next = self.defile.as_ref().map_or(next, |it| it.place(id, next));
                let (velocity, exposure) =
                    ((next - position) * per_second, files.exposure(at, rank));
                // In a defile, each man picks his own way.
                let is_lookout = self.defile.is_some()
                    || (exposure != Exposure::Inside && files.has_lookout(at, rank));
                if let Some(dormant) = &mut living.dormant
                    && let Some(row) = dormant.row(id)
                {
                    dormant.men.set_place(row, position, velocity);
                    let man = &mut dormant.men.men[row];
                    let steps_up = exposure == Exposure::Front && man.exposure != exposure;
                    (man.front, man.exposure) = (file.front, exposure);
                    man.depth = backing(comfort, file.men.len() - 1 - rank);
                    if is_lookout || (steps_up && self.is_engaged) {
                        dormant.to_wake.push(id);
                    }
                    continue;
                }
                let index = living.index(id).expect("those who left were struck off the ranks");
                let ranks = match self.defile {
                    Some(_) => {
                        RankSupport { front: velocity.normalize_or(file.front), ..default() }
                    }
                    None if living.men[index].member.nearest_enemy.is_none() => {
                        RankSupport { front: file.front, ..default() }
                    }
                    None => rank_support(files, at, rank, order, living),
                };
                living.men[index].member.place = Some(RankPlace {
                    position,
                    dated,
                    velocity,
                    is_in_step,
                    exposure,
                    is_lookout,
                    ranks,
                });
            }
        }
        if let Some(dormant) = &mut living.dormant {
            let men = &mut *dormant.men;
            (men.placed, men.period, men.is_in_step) = (dated, living.period, is_in_step);
        }
        self.post = match self.defile {
            Some(_) => centre_of(before.iter().copied()).unwrap_or(files.centre),
            None => files.centre,
        };
    }
}
