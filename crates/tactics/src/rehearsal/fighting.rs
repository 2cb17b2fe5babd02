//! How blocks fight, shoot and break in a rehearsal. The figures are averages of the real rules.

use arrayvec::ArrayVec;
use bevy_math::{ops, prelude::*};

use super::{
    marching::CONTACT,
    model::{Force, STEP, Stage},
};
use crate::picture::KnownBody;

/// The damage that a man of strength 1 deals in a second, and the blows that it comes in.
const DAMAGE: f32 = 7.0;
const BLOWS: f32 = 0.8;

/// The share of its chance that a parry keeps, since it needs time to recover.
const READY: f32 = 0.75;

/// The reach of a sidearm, in metres. Each spacing beyond it brings one more rank into the fight.
const SIDEARM: f32 = 1.3;

/// The seconds that a wing takes to fold round a flank.
const FOLDING: f32 = 5.0;

/// The share of a wing's spare length that gets beyond the flank, to the rear.
const ROUND_THE_REAR: f32 = 0.5;

/// The share of the blows from the side that tell on a body's nerve as a whole.
const SIDE_BLOWS_FELT: f32 = 0.35;

/// The damage of one body's extra mass in a charge, for each file.
const IMPACT: f32 = 9.0;

/// The share of the missiles that come down on a man, in a body that is four ranks deep or more.
const ON_TARGET: f32 = 0.3;

/// A man feels the deaths in about this many files.
const FILES_FELT: f32 = 9.0;

/// The share of its courage that a body's bravest and its most afraid leave it, as one.
const NERVE: f32 = 0.9;

/// A body does not outlast the loss of this share, with morale and without.
const SPENT: (f32, f32) = (0.5, 0.95);

/// A friend's rout within this many metres adds this much to a body's shock.
const PANIC: (f32, f32) = (10.0, 0.15);

const MOST_FOES: usize = 6;

/// What one step does to a body.
#[derive(Clone, Copy, Default)]
struct Toll {
    deaths: f32,
    kills: f32,
    side_blows: f32,
    /// The metres of its outline that are fought over.
    frontage: f32,
}

/// The metres along which two bodies touch.
fn length_of_contact(stage: Stage, a: &KnownBody, b: &KnownBody) -> f32 {
    let along = |own: &KnownBody, other: &KnownBody| {
        let clearances = own.clearances(other);
        match clearances.x >= clearances.y {
            true => (-clearances.y).min(2.0 * own.half.y),
            false => (-clearances.x).min(2.0 * own.half.x),
        }
    };
    let length = along(a, b).min(along(b, a)).max(stage.spacing);
    let is_in_it = |&(middle, _): &(Vec2, f32)| a.nearest_point(b.centre).distance(middle) < 12.0;
    stage.defile.filter(is_in_it).map_or(length, |(_, width)| length.min(width))
}

/// Adds the blows and missiles of one side to the other's toll.
fn strike(stage: Stage, own: &mut Force, other: &Force, own_toll: &mut [Toll], toll: &mut [Toll]) {
    let settings = &stage.army.formation;
    for ((body, block), own_toll) in own.bodies.iter_mut().zip(&mut own.blocks).zip(own_toll) {
        let (mut foes, mut mark) = (ArrayVec::<(usize, f32), MOST_FOES>::new(), None);
        for (index, foe) in other.bodies.iter().enumerate() {
            let gap = body.gap(foe);
            if gap <= CONTACT {
                let _ = foes.try_push((index, length_of_contact(stage, body, foe)));
            } else if body.shoots()
                && !foe.is_engaged
                && mark.is_none_or(|(_, nearest)| gap < nearest)
            {
                mark = Some((index, gap));
            }
        }
        let quality = body.quality;
        body.is_engaged = !foes.is_empty();
        if let Some((index, gap)) = mark.filter(|_| !body.is_engaged) {
            let (foe, land) = (&other.bodies[index], stage.land);
            let at = foe.nearest_point(body.centre);
            if gap + body.half.x <= land.missile_range(body.centre, at, quality.range)
                && land.is_visible(body.centre, f32::INFINITY, at)
            {
                let shield = if foe.faces(body) { foe.quality.shield } else { 0.0 };
                let damage = body.count * quality.shooters * quality.volley * ON_TARGET * STEP;
                toll[index].deaths +=
                    damage * (1.0 - shield) * (1.0 - foe.quality.armour) / foe.quality.health;
                body.quality.quiver -= STEP;
            }
        }
        own_toll.frontage = foes.iter().map(|it| it.1).sum();
        let spare = (2.0 * body.half.y - own_toll.frontage).max(0.0) / foes.len().max(1) as f32;
        for &(index, length) in &foes {
            let (foe, cohesion) = (&other.bodies[index], other.blocks[index].cohesion);
            let (is_ahead, is_faced) = (body.faces(foe), foe.faces(body));
            let is_penned =
                stage.defile.is_some_and(|it| it.0.distance(foe.centre) < 12.0 + foe.half.x);
            let folded = match is_ahead && !is_penned {
                true => {
                    spare.min(4.0 * foe.half.x + ROUND_THE_REAR * spare)
                        * (block.seconds_engaged / FOLDING).min(1.0)
                }
                false => 0.0,
            };
            let [in_front, at_the_side] =
                if is_faced { [length, folded] } else { [0.0, length + folded] }
                    .map(|it| it / stage.spacing);
            let ranks = (1.0 + (quality.reach - SIDEARM).max(0.0) / stage.spacing)
                .min(body.count / (in_front + at_the_side));
            let freedom = if is_ahead {
                1.0
            } else {
                ops::powf(1.0 - settings.cramp, quality.reach / SIDEARM)
            };
            let cover = settings.cover * cohesion / foe.quality.mass;
            let opening =
                ops::powf(1.0 - cover, (foe.quality.reach / quality.reach).max(1.0).sqrt());
            let parry = READY * foe.quality.parry;
            let files = in_front * opening * (1.0 - parry) + at_the_side * (1.0 - parry / 2.0);
            let mut damage = DAMAGE * STEP * files * ranks * freedom;
            if block.seconds_engaged == 0.0 {
                let weight =
                    |a: &KnownBody, b: &KnownBody| (a.quality.mass / b.quality.mass - 1.0).max(0.0);
                let is_kept_off = is_faced && foe.quality.reach > quality.reach;
                let charge = if block.was_running && !is_kept_off {
                    weight(body, foe) / if is_faced { 1.0 + settings.brace / 2.0 } else { 1.0 }
                } else {
                    0.0
                };
                let is_set = is_ahead
                    && quality.reach > foe.quality.reach
                    && other.blocks[index].was_running;
                damage += IMPACT
                    * (in_front + at_the_side)
                    * (charge + if is_set { weight(foe, body) } else { 0.0 });
            }
            let slope = stage.land.advantage(body.centre, foe.nearest_point(body.centre));
            let deaths = damage * slope * quality.strength * (1.0 - foe.quality.armour)
                / (foe.quality.health * (1.0 - 0.4 * foe.injured));
            toll[index].deaths += deaths;
            toll[index].side_blows += BLOWS * STEP * at_the_side * freedom;
            own_toll.kills += deaths;
        }
    }
}

fn suffer(stage: Stage, force: &mut Force, tolls: &[Toll]) {
    let (morale, wear) = (&stage.army.morale, &stage.army.formation.cohesion);
    let fading = ops::exp2(-STEP / morale.half_life);
    for ((body, block), toll) in force.bodies.iter_mut().zip(&mut force.blocks).zip(tolls) {
        let deaths = toll.deaths.min(body.count);
        block.cohesion = (block.cohesion
            - (wear.loss * deaths + wear.side_blow * toll.side_blows) / body.count)
            .max(0.0);
        let files =
            if body.is_engaged { toll.frontage.max(body.half.y) } else { 2.0 * body.half.y }
                / stage.spacing;
        let felt = (morale.death * deaths - morale.enemy_death * toll.kills).max(0.0)
            * (FILES_FELT / files).min(1.0);
        block.shock = block.shock * fading
            + felt
            + morale.flank_blow * toll.side_blows / files.max(FILES_FELT) * SIDE_BLOWS_FELT;
        block.seconds_engaged = if body.is_engaged { block.seconds_engaged + STEP } else { 0.0 };
        force.dead += deaths;
        // It keeps its front for as long as it has men for one rank.
        let kept = 1.0 - deaths / body.count;
        body.half *=
            if body.half.x > stage.spacing / 2.0 { vec2(kept, 1.0) } else { vec2(1.0, kept) };
        body.count -= deaths;
        body.centre += body.facing * body.half.x * (1.0 - kept) * f32::from(body.is_engaged);
    }
    let wear_of = |body: &KnownBody, shock: f32, first: f32| {
        let depth = ((2.0 * body.half.x / stage.spacing - 1.0) / 4.0).clamp(0.0, 1.0);
        let nerve = NERVE * body.quality.courage + morale.ranks_behind * depth / 2.0
            - morale.wounds * body.injured / 2.0;
        let spent = if morale.enabled { SPENT.0 } else { SPENT.1 };
        let losses = if body.count < 1.0 { 1.0 } else { (1.0 - body.count / first) / spent };
        if morale.enabled { losses.max(shock / nerve.max(0.01)) } else { losses }
    };
    loop {
        for (body, block) in force.bodies.iter().zip(&mut force.blocks) {
            block.wear = wear_of(body, block.shock, block.first_count);
        }
        let Some(index) = force.blocks.iter().position(|it| it.wear >= 1.0) else { return };
        let (broken, _) = (force.bodies.remove(index), force.blocks.remove(index));
        for (body, block) in force.bodies.iter().zip(&mut force.blocks) {
            block.shock += f32::from(body.gap(&broken) < PANIC.0)
                * PANIC.1
                * (broken.count / body.count).min(1.5);
        }
    }
}

/// Returns whether anyone was hurt.
pub(super) fn fight(stage: Stage, ours: &mut Force, theirs: &mut Force) -> bool {
    let [mut our_toll, mut their_toll] =
        [&ours, &theirs].map(|it| vec![Toll::default(); it.bodies.len()]);
    strike(stage, ours, theirs, &mut our_toll, &mut their_toll);
    strike(stage, theirs, ours, &mut their_toll, &mut our_toll);
    suffer(stage, ours, &our_toll);
    suffer(stage, theirs, &their_toll);
    our_toll.iter().chain(&their_toll).any(|it| it.deaths > 0.0)
}
