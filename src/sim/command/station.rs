//! A unit's place in a formation that is under a plan, and so moves without further orders.

use bevy::prelude::*;
use serde::Serialize;

use super::{line::Course, roll::Status};
use crate::{
    geometry::{Block, Shape, assign, centre_of},
    scenario::{OrderOfBattle, Side},
    sim::{
        Rank, UnitId,
        clock::{Clock, Tick},
        rules::Rules,
    },
};

/// A new formation waits for this share of its units to reach their places, for at most this
/// many seconds.
const WAIT_TO_FORM: (f32, f32) = (0.8, 10.0);

#[derive(Clone, Copy, Debug, Serialize)]
pub struct FormationSlot {
    pub block: Block,
    pub place: u32,
    /// Where the unit believes the block's middle to be, and where that is going.
    pub centre: Vec2,
    pub bound_for: Vec2,
    pub facing: Vec2,
    /// When the last change of formation should be over.
    pub ready: Tick,
    /// Whether this is the one unit that speaks for the block.
    pub leads: bool,
}

/// A generous guess, since the last metres to a place are the slowest.
fn seconds_to_go(rules: &Rules, side: Side, metres: f32) -> f32 {
    (metres + metres.min(3.0)) / rules.army(side).formation.charge_speed
}

impl FormationSlot {
    pub fn alone(centre: Vec2, facing: Vec2) -> Self {
        Self {
            block: Block::ALONE,
            place: 0,
            centre,
            bound_for: centre,
            facing,
            ready: 0,
            leads: true,
        }
    }

    /// A unit's place as its group was first drawn up.
    pub fn as_deployed(order: &OrderOfBattle, id: UnitId) -> Option<Self> {
        let deployed_unit = order.deployed_unit(id)?;
        let deployed_group = &order.groups[usize::from(deployed_unit.group?)];
        Some(Self {
            block: deployed_group.block,
            place: deployed_unit.place?,
            leads: id == deployed_group.leader,
            ..Self::alone(deployed_group.centre, deployed_group.facing)
        })
    }

    /// Places for a party, about where their officer believes them to be, in the order given.
    /// They form as `group` was drawn up, or else in line, and face `towards` or as they stand.
    pub fn for_party(
        rules: &Rules,
        clock: Clock,
        side: Side,
        party: &[Status],
        group: Option<u8>,
        towards: Option<Vec2>,
    ) -> Vec<(UnitId, Self)> {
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
        let mut walks: Vec<_> = positions
            .iter()
            .zip(&places)
            .map(|(at, &to)| at.distance(points[to as usize]))
            .collect();
        walks.sort_by(f32::total_cmp);
        let walk = walks[(WAIT_TO_FORM.0 * count as f32) as usize];
        let ready = clock.after(seconds_to_go(rules, side, walk).min(WAIT_TO_FORM.1));

        let seniority = |it: &&Status| {
            (
                deployed_group.is_none_or(|deployed_group| deployed_group.leader != it.id),
                it.rank == Rank::Private,
                it.id,
            )
        };
        let leader = party.iter().min_by_key(seniority).map(|status| status.id);
        let slot = |(status, place): (&Status, u32)| {
            (
                status.id,
                Self {
                    block,
                    place,
                    ready,
                    leads: Some(status.id) == leader,
                    ..Self::alone(centre, facing)
                },
            )
        };
        party.iter().zip(places).map(slot).collect()
    }

    pub fn offset(&self, spacing: f32) -> Vec2 {
        self.facing.rotate(self.block.place(self.place).0) * spacing
    }

    pub fn course(&self, spacing: f32) -> Course {
        let facing = self.facing.rotate(self.block.place(self.place).1);
        Course::standing(self.centre + self.offset(spacing), facing)
    }

    /// On the move, a unit takes the block to be around it. So a halt finds it in place.
    pub fn move_with(&mut self, position: Vec2, spacing: f32) {
        self.centre = position - self.offset(spacing);
    }

    pub fn change(&mut self, rules: &Rules, clock: Clock, side: Side, block: Block, facing: Vec2) {
        let (place, spacings) =
            rules.drill.change(self.block, block, self.facing.angle_to(facing), self.place);
        let seconds = seconds_to_go(rules, side, spacings * rules.spacing[side]);
        let ready = self.ready.max(clock.now).saturating_add(clock.ticks(seconds));
        *self = Self { block, place, facing, ready, ..*self };
    }
}
