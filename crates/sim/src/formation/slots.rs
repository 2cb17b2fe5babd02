//! Gives units their slots in a formation, and changes them when it wheels or changes shape.

use bevy::prelude::*;
use warhive_scenario::{Rank, Side, UnitId};
use warhive_terrain::{Block, Shape, assign, centre_of};

use crate::{
    core::{Clock, Rules},
    omniscient::messaging::{FormationSlot, Status},
};

/// A new formation waits for this share of its units to reach their places.
const SHARE_AWAITED: f32 = 0.8;

/// It waits at most this many seconds.
const LONGEST_WAIT: f32 = 10.0;

/// A generous guess, since the last metres to a place are the slowest.
fn seconds_to_go(rules: &Rules, side: Side, metres: f32) -> f32 {
    (metres + metres.min(3.0)) / rules.army(side).formation.charge_speed
}

/// A unit's place as its group was first drawn up.
pub fn slot_as_deployed(rules: &Rules, side: Side, id: UnitId) -> Option<FormationSlot> {
    let order = &rules.scenario.orders_of_battle[side];
    let deployed_unit = order.deployed_unit(id)?;
    let deployed_group = &order.groups[usize::from(deployed_unit.group?)];
    Some(FormationSlot {
        block: deployed_group.block,
        place: deployed_unit.place?,
        spacing: rules.spacing[side],
        leads: id == deployed_group.leader,
        group: deployed_unit.group,
        ..FormationSlot::alone(deployed_group.centre, deployed_group.facing)
    })
}

/// Places for a party, about where their officer believes them to be, in the order given.
/// They form as `group` was drawn up, or else in line, and face `towards` or as they stand.
pub fn slots_for_party(
    rules: &Rules,
    clock: Clock,
    side: Side,
    party: &[Status],
    group: Option<u8>,
    towards: Option<Vec2>,
) -> Vec<(UnitId, FormationSlot)> {
    let positions: Vec<_> = party.iter().map(|status| status.position).collect();
    let Some(centre) = centre_of(positions.iter().copied()) else { return Vec::new() };
    let (army, order) = (rules.army(side), &rules.scenario.orders_of_battle[side]);
    let deployed_group = group.map(|group| &order.groups[usize::from(group)]);
    let count = party.len() as u32;
    let block = deployed_group
        .map_or(army.block(Shape::Line, count, None), |it| Block { count, ..it.block });
    let as_they_stand = party.iter().map(|status| status.facing).sum::<Vec2>();
    let facing =
        towards.map_or(as_they_stand, |towards| towards - centre).normalize_or(order.facing);

    let points: Vec<_> =
        block.offsets(facing).iter().map(|it| centre + it * rules.spacing[side]).collect();
    let places = assign(&positions, &points);
    let mut walks: Vec<_> =
        positions.iter().zip(&places).map(|(at, &to)| at.distance(points[to as usize])).collect();
    walks.sort_by(f32::total_cmp);
    let walk = walks[(SHARE_AWAITED * count as f32) as usize];
    let ready = clock.after(seconds_to_go(rules, side, walk).min(LONGEST_WAIT));

    let seniority = |it: &&Status| {
        (
            deployed_group.is_none_or(|deployed_group| deployed_group.leader != it.id),
            it.rank == Rank::Private,
            it.id,
        )
    };
    let leader = party.iter().min_by_key(seniority).map(|status| status.id);
    let kinds = party.iter().filter_map(|status| order.deployed_unit(status.id));
    let pace = kinds.map(|it| rules.kinds[side][usize::from(it.kind)].pace).reduce(f32::min);
    let slot = |(status, place): (&Status, u32)| {
        (
            status.id,
            FormationSlot {
                block,
                place,
                spacing: rules.spacing[side],
                ready,
                leads: Some(status.id) == leader,
                group,
                pace,
                ..FormationSlot::alone(centre, facing)
            },
        )
    };
    party.iter().zip(places).map(slot).collect()
}

/// Moves a slot to another shape or facing, and allows time for the drill.
pub fn change_formation(
    slot: &mut FormationSlot,
    rules: &Rules,
    clock: Clock,
    side: Side,
    block: Block,
    facing: Vec2,
) {
    let (place, spacings) =
        rules.drill.change(slot.block, block, slot.facing.angle_to(facing), slot.place);
    let seconds = seconds_to_go(rules, side, spacings * rules.spacing[side]);
    let ready = slot.ready.max(clock.now).saturating_add(clock.ticks(seconds));
    *slot = FormationSlot { block, place, facing, ready, ..*slot };
}
