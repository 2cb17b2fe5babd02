//! Cohesion, and what it is worth to each man: the cover of his neighbours and the weight behind him.

use super::{living_members::LivingMembers, ranks::Files};
use crate::core::RankSupport;

/// A neighbour covers a man from this many spacings away.
const SHOULDER_TO_SHOULDER: f32 = 1.6;

/// Ranks behind a man beyond this many do nothing more for him.
const MOST_SUPPORTING_RANKS: usize = 4;

/// The share of its recovery that a body keeps on the march.
const RECOVERY_ON_THE_MARCH: f32 = 0.25;

/// What a body has been through since its last move.
#[derive(Default)]
pub struct CohesionLoss {
    pub lost: usize,
    pub is_moving: bool,
    pub is_running: bool,
    pub is_fighting: bool,
    /// The share of its speed that the ground leaves it.
    pub speed_factor: f32,
}

pub fn next_cohesion(
    cohesion: f32,
    wear: &CohesionLoss,
    count: usize,
    living: &mut LivingMembers,
) -> f32 {
    let side_blows: u32 = living
        .men
        .iter_mut()
        .map(|man| u32::from(std::mem::take(&mut man.member.side_blows)))
        .sum();
    let settings = &living.settings().cohesion;
    let shocks = settings.loss * wear.lost as f32 + settings.side_blow * side_blows as f32;
    let strain = f32::from(wear.is_running) * settings.running
        + f32::from(wear.is_moving) * (1.0 - wear.speed_factor) * settings.rough_ground;
    let ease = match wear {
        CohesionLoss { is_fighting: true, .. } | CohesionLoss { is_running: true, .. } => 0.0,
        CohesionLoss { is_moving: true, .. } => RECOVERY_ON_THE_MARCH * wear.speed_factor,
        _ => 1.0,
    };
    let drift = (ease * settings.recovery - strain) * living.seconds();
    (cohesion + drift - shocks / count.max(1) as f32).clamp(0.0, 1.0)
}

/// What the ranks do for one man, in a body that is in so good an order.
pub fn rank_support(
    files: &Files,
    file: usize,
    rank: usize,
    order: f32,
    living: &LivingMembers,
) -> RankSupport {
    let (own, all) = (&files.files[file], files.files.len());
    let near = SHOULDER_TO_SHOULDER * living.spacing();
    let position = living.position(own.men[rank]);
    let is_there = |file: usize, rank: usize| {
        let man = files.files.get(file).and_then(|file| file.men.get(rank));
        man.is_some_and(|&id| living.position(id).distance_squared(position) <= near * near)
    };
    let beside = match files.block.shape.is_closed() {
        true => [(file + all - 1) % all, (file + 1) % all],
        false => [file.wrapping_sub(1), file + 1],
    };
    let neighbours = beside.into_iter().filter(|&file| is_there(file, rank)).count();
    let behind = if is_there(file, rank + 1) { own.men.len() - 1 - rank } else { 0 };
    RankSupport {
        front: own.front,
        is_close: files.step < near,
        cover: order * neighbours as f32 / 2.0,
        depth: backing(order, behind),
    }
}

/// From 0 to 1: what so many ranks behind a man do for him.
pub fn backing(order: f32, ranks_behind: usize) -> f32 {
    order * ranks_behind.min(MOST_SUPPORTING_RANKS) as f32 / MOST_SUPPORTING_RANKS as f32
}
