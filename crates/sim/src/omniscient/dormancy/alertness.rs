//! How near an enemy may come before a man must be a full agent.

use warhive_scenario::{Rank, UnitKind};

use crate::{
    agent::LUNGE,
    core::{Clock, Exposure, Identity, Rules},
    knowledge::Superiors,
};

/// A man who was woken at some range is not dormant again until the enemy is this much farther, in metres.
pub const HYSTERESIS: f32 = 2.0;
/// The gap beyond his reach at which a man in front, and one on another edge, must be ready, in metres.
const FRONT_GAP: f32 = 8.0;
const EDGE_GAP: f32 = 3.0;
/// A man out of the ranks thinks for himself while an enemy is this near, in metres.
const PURSUED: f32 = 12.0;
/// The seconds from one of a dormant man's glances to the next, with some to spare.
pub const WARNING: f32 = 1.2;

/// The gap between bodies within which anyone must be a full agent, wherever he stands.
pub fn within_arms_length(kind: &UnitKind) -> f32 {
    kind.reach + LUNGE + 0.3
}

/// The metres within which an enemy who stands still concerns a man in the ranks. It is 0 if
/// only one at arm's length does.
pub fn range_of_concern(
    rules: &Rules,
    unit: &Identity,
    exposure: Exposure,
    can_shoot: bool,
) -> f32 {
    let (kind, retreat) = (rules.kind(unit), &rules.army(unit.side).retreat);
    let touching = kind.radius + rules.widest_radius;
    let to_strike =
        |gap: f32| touching + (kind.reach + gap).max(rules.settings.flocking.hold_range);
    let as_soldier = match exposure {
        Exposure::Front => to_strike(FRONT_GAP),
        Exposure::Edge => to_strike(EDGE_GAP),
        Exposure::Inside => 0.0,
    };
    let missile = &kind.missile;
    let as_shooter = rules.terrain.land.longest_missile_range(missile.range).max(missile.keeps_off);
    let counts_heads = weighs_retreat(rules, unit) && (retreat.c1 || retreat.c2);
    as_soldier.max(if can_shoot { as_shooter } else { 0.0 }).max(if counts_heads {
        retreat.conflict_range
    } else {
        0.0
    })
}

/// The same for a man out of the ranks.
pub fn range_when_loose(rules: &Rules, unit: &Identity, is_routed: bool, can_shoot: bool) -> f32 {
    match is_routed {
        true => PURSUED,
        false => PURSUED.max(range_of_concern(rules, unit, Exposure::Front, can_shoot)),
    }
}

/// Under a General who plans, a captain leaves that to him.
fn weighs_retreat(rules: &Rules, unit: &Identity) -> bool {
    unit.rank == Rank::Captain && rules.doctrine(unit.side).is_none()
}

pub fn mourns_general(rules: &Rules, clock: Clock, unit: &Identity, superiors: &Superiors) -> bool {
    rules.settings.has_officers(unit.side)
        && superiors.believes_general_dead(clock, rules.army(unit.side).messages.silence)
}

/// Whether the General's death is for him to act on.
pub fn answers_generals_death(rules: &Rules, unit: &Identity) -> bool {
    weighs_retreat(rules, unit) && rules.army(unit.side).retreat.c3
}
