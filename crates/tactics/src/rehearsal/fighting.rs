//! How blocks fight, shoot and break in a rehearsal. The figures are averages of the real rules.

use arrayvec::ArrayVec;
use bevy_math::{ops, prelude::*};

use super::{
    marching::CONTACT,
    model::{Force, RehearsalRules, STEP},
};
use crate::tactical_picture::KnownBody;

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

/// With morale, a body does not outlast the loss of this share.
const BREAKING_LOSS: f32 = 0.5;

/// The same without.
const BREAKING_LOSS_WITHOUT_MORALE: f32 = 0.95;

/// A friend's rout within this many metres shocks a body.
const PANIC_RANGE: f32 = 10.0;

/// How much it adds to the body's shock.
const PANIC_SHOCK: f32 = 0.15;

const MOST_FOES: usize = 6;

/// What one step does to a body.
#[derive(Clone, Copy, Default)]
struct StepDamage {
    deaths: f32,
    kills: f32,
    side_blows: f32,
    /// The metres of its outline that are fought over.
    frontage: f32,
}

/// The metres along which two bodies touch.
fn length_of_contact(rules: RehearsalRules, a: &KnownBody, b: &KnownBody) -> f32 {
    let along = |own: &KnownBody, other: &KnownBody| {
        let clearances = own.clearances(other);
        match clearances.x >= clearances.y {
            true => (-clearances.y).min(2.0 * own.half.y),
            false => (-clearances.x).min(2.0 * own.half.x),
        }
    };
    let length = along(a, b).min(along(b, a)).max(rules.spacing);
    let is_in_it = |&(middle, _): &(Vec2, f32)| a.nearest_point(b.centre).distance(middle) < 12.0;
    rules.defile.filter(is_in_it).map_or(length, |(_, width)| length.min(width))
}

/// Adds the blows and missiles of one side to the damage that the other takes.
fn strike(
    rules: RehearsalRules,
    own: &mut Force,
    other: &Force,
    own_suffered: &mut [StepDamage],
    suffered: &mut [StepDamage],
) {
    let settings = &rules.army.formation;
    for ((body, block), own_suffered) in
        own.bodies.iter_mut().zip(&mut own.blocks).zip(own_suffered)
    {
        let (mut foes, mut mark) = (ArrayVec::<(usize, f32), MOST_FOES>::new(), None);
        for (index, foe) in other.bodies.iter().enumerate() {
            let gap = body.gap(foe);
            if gap <= CONTACT {
                let _ = foes.try_push((index, length_of_contact(rules, body, foe)));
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
            let (foe, land) = (&other.bodies[index], rules.land);
            let at = foe.nearest_point(body.centre);
            if gap + body.half.x <= land.missile_range(body.centre, at, quality.range)
                && land.is_visible(body.centre, f32::INFINITY, at)
            {
                let shield = if foe.faces(body) { foe.quality.shield } else { 0.0 };
                let damage = body.count * quality.shooters * quality.volley * ON_TARGET * STEP;
                suffered[index].deaths +=
                    damage * (1.0 - shield) * (1.0 - foe.quality.armour) / foe.quality.health;
                body.quality.quiver -= STEP;
            }
        }
        own_suffered.frontage = foes.iter().map(|it| it.1).sum();
        let spare = (2.0 * body.half.y - own_suffered.frontage).max(0.0) / foes.len().max(1) as f32;
        for &(index, length) in &foes {
            let (foe, cohesion) = (&other.bodies[index], other.blocks[index].cohesion);
            let (is_ahead, is_faced) = (body.faces(foe), foe.faces(body));
            let is_penned =
                rules.defile.is_some_and(|it| it.0.distance(foe.centre) < 12.0 + foe.half.x);
            let folded = match is_ahead && !is_penned {
                true => {
                    spare.min(4.0 * foe.half.x + ROUND_THE_REAR * spare)
                        * (block.seconds_engaged / FOLDING).min(1.0)
                }
                false => 0.0,
            };
            let [in_front, at_the_side] =
                if is_faced { [length, folded] } else { [0.0, length + folded] }
                    .map(|it| it / rules.spacing);
            let ranks = (1.0 + (quality.reach - SIDEARM).max(0.0) / rules.spacing)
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
            let slope =
                rules.land.height_damage_factor(body.centre, foe.nearest_point(body.centre));
            let deaths = damage * slope * quality.strength * (1.0 - foe.quality.armour)
                / (foe.quality.health * (1.0 - 0.4 * foe.injured));
            suffered[index].deaths += deaths;
            suffered[index].side_blows += BLOWS * STEP * at_the_side * freedom;
            own_suffered.kills += deaths;
        }
    }
}

fn apply_damage(rules: RehearsalRules, force: &mut Force, all_suffered: &[StepDamage]) {
    let (morale, wear) = (&rules.army.morale, &rules.army.formation.cohesion);
    let fading = ops::exp2(-STEP / morale.half_life);
    for ((body, block), suffered) in
        force.bodies.iter_mut().zip(&mut force.blocks).zip(all_suffered)
    {
        let deaths = suffered.deaths.min(body.count);
        block.cohesion = (block.cohesion
            - (wear.loss * deaths + wear.side_blow * suffered.side_blows) / body.count)
            .max(0.0);
        let files =
            if body.is_engaged { suffered.frontage.max(body.half.y) } else { 2.0 * body.half.y }
                / rules.spacing;
        let felt = (morale.death * deaths - morale.enemy_death * suffered.kills).max(0.0)
            * (FILES_FELT / files).min(1.0);
        block.shock = block.shock * fading
            + felt
            + morale.flank_blow * suffered.side_blows / files.max(FILES_FELT) * SIDE_BLOWS_FELT;
        block.seconds_engaged = if body.is_engaged { block.seconds_engaged + STEP } else { 0.0 };
        force.dead += deaths;
        // It keeps its front for as long as it has men for one rank.
        let kept = 1.0 - deaths / body.count;
        body.half *=
            if body.half.x > rules.spacing / 2.0 { vec2(kept, 1.0) } else { vec2(1.0, kept) };
        body.count -= deaths;
        body.centre += body.facing * body.half.x * (1.0 - kept) * f32::from(body.is_engaged);
    }
    let wear_of = |body: &KnownBody, shock: f32, first: f32| {
        let depth = ((2.0 * body.half.x / rules.spacing - 1.0) / 4.0).clamp(0.0, 1.0);
        let nerve = NERVE * body.quality.courage + morale.ranks_behind * depth / 2.0
            - morale.wounds * body.injured / 2.0;
        let spent = if morale.enabled { BREAKING_LOSS } else { BREAKING_LOSS_WITHOUT_MORALE };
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
            block.shock += f32::from(body.gap(&broken) < PANIC_RANGE)
                * PANIC_SHOCK
                * (broken.count / body.count).min(1.5);
        }
    }
}

/// Returns whether anyone was hurt.
pub(super) fn fight(rules: RehearsalRules, ours: &mut Force, theirs: &mut Force) -> bool {
    let [mut our_toll, mut their_toll] =
        [&ours, &theirs].map(|it| vec![StepDamage::default(); it.bodies.len()]);
    strike(rules, ours, theirs, &mut our_toll, &mut their_toll);
    strike(rules, theirs, ours, &mut their_toll, &mut our_toll);
    apply_damage(rules, ours, &our_toll);
    apply_damage(rules, theirs, &their_toll);
    our_toll.iter().chain(&their_toll).any(|it| it.deaths > 0.0)
}
