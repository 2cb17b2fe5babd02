//! Lays out a line of battle, as a row of blocks.

use std::collections::BTreeMap;

use bevy::prelude::*;
use warhive_scenario::{Army, OrderOfBattle, UnitId};
use warhive_terrain::{Block, Shape};

use crate::omniscient::messaging::{BattleLine, BlockInLine, Course, ManInLine};

fn alone(offset: Vec2, facing: Vec2) -> BlockInLine {
    BlockInLine { block: Block::ALONE, offset, facing, body: None }
}

/// Each group's men in the order given, and the groups in the order of their middle men.
fn by_body(fighters: &[(UnitId, Option<u8>)]) -> Vec<(Option<u8>, Vec<UnitId>)> {
    let mut bodies = BTreeMap::<_, Vec<_>>::new();
    for (index, &(_, group)) in fighters.iter().enumerate() {
        bodies.entry(group).or_default().push(index);
    }
    let mut bodies = Vec::from_iter(bodies);
    bodies.sort_by_key(|(_, men)| men[men.len() / 2]);
    let ids = |men: Vec<usize>| men.into_iter().map(|index| fighters[index].0).collect();
    bodies.into_iter().map(|(group, men)| (group, ids(men))).collect()
}

/// A standing line of one depth, filled from its right wing to its left in the order given.
pub fn draw_up_line(
    army: &Army,
    front: Vec2,
    facing: Vec2,
    mut fighters: Vec<(UnitId, Option<u8>)>,
    general: Option<UnitId>,
) -> BattleLine {
    let has_troops = fighters.iter().any(|&(id, _)| Some(id) != general);
    let general = general.filter(|_| has_troops && !army.command.general_leads);
    fighters.retain(|&(id, _)| Some(id) != general);
    let (spacing, (_, ranks)) = (army.spacing(), army.formation.shape(fighters.len() as u32));
    let (mut blocks, mut men, mut depth, mut left) = (Vec::new(), Vec::new(), 0f32, 0.0);
    for ((group, ids), index) in by_body(&fighters).into_iter().zip(0..) {
        let count = ids.len() as u32;
        let block = Block { shape: Shape::Line, count, files: count.div_ceil(ranks) };
        let half = block.place(0).0.abs() * spacing;
        let offset = facing.rotate(vec2(-half.x, left + half.y));
        blocks.push(BlockInLine { block, offset, facing, body: Some(group) });
        men.extend(ids.into_iter().zip(0..).map(|(id, place)| ManInLine {
            id,
            block: index,
            place,
        }));
        (depth, left) = (depth.max(2.0 * half.x), left + 2.0 * half.y + spacing);
    }
    let width = (left - spacing).max(0.0);
    blocks.iter_mut().for_each(|it| it.offset -= facing.perp() * width / 2.0);
    if let Some(id) = general {
        men.push(ManInLine { id, block: blocks.len() as u32, place: 0 });
        blocks.push(alone(-facing * (depth + army.command.general_behind.max(spacing)), facing));
    }
    men.sort_unstable_by_key(|man| man.id);
    let (front, size) = (Course::standing(front), vec2(depth, width));
    BattleLine { front, facing, spacing, size, blocks: blocks.into(), men: men.into() }
}

/// An army as its scenario draws it up. `stand_of` gives where a unit stands and how it faces, by
/// its index. Its front is that of those `in_front`.
pub fn line_as_deployed(
    army: &Army,
    deployed: &OrderOfBattle,
    stand_of: impl Fn(usize) -> (Vec2, Vec2),
    in_front: impl Iterator<Item = Vec2>,
) -> BattleLine {
    let facing = deployed.facing;
    let along = |point: Vec2| vec2(facing.dot(point), facing.perp_dot(point));
    let bounds = in_front.fold(Rect::EMPTY, |bounds, point| bounds.union_point(along(point)));
    let front = facing.rotate(vec2(bounds.max.x, bounds.center().y));
    let (mut blocks, mut bodies) = (Vec::new(), BTreeMap::new());
    let mut add = |block| {
        blocks.push(block);
        blocks.len() as u32 - 1
    };
    let men = deployed.units.iter().enumerate().map(|(index, unit)| {
        let (block, place) = match deployed.body(unit.group).zip(unit.place) {
            Some((body, place)) => {
                let (block, offset, facing) = (body.block, body.centre - front, body.facing);
                let in_line = BlockInLine { block, offset, facing, body: Some(unit.group) };
                (*bodies.entry(unit.group).or_insert_with(|| add(in_line)), place)
            }
            None => {
                let (position, facing) = stand_of(index);
                (add(alone(position - front, facing)), 0)
            }
        };
        ManInLine { id: deployed.id(index), block, place }
    });
    let (men, front, spacing) = (men.collect(), Course::standing(front), army.spacing());
    BattleLine { front, facing, spacing, size: bounds.size(), blocks: blocks.into(), men }
}

#[cfg(test)]
mod tests {
    use warhive_scenario::{Scenario, Side};

    use super::*;

    #[test]
    fn bodies_stand_side_by_side_in_a_line_however_their_men_were_mingled() {
        let scenario = Scenario::parse("test.ron", "()", &[]).unwrap();
        let army = scenario.settings.army(Side::Defenders);
        let group = |id: u32| (id.is_multiple_of(3) || id > 60).then_some(0);
        let fighters = (0..100).map(|id| (UnitId(id), group(id))).collect();
        let line = draw_up_line(army, Vec2::ZERO, Vec2::X, fighters, None);
        let place = |id| line.slot_of(UnitId(id), group(id)).course().to;
        let ground = |body| {
            let men = (0..100).filter(|&id| group(id) == body);
            men.fold(Rect::EMPTY, |all, id| all.union_point(place(id)))
        };
        let (right, left) = (ground(None), ground(Some(0)));
        assert!((left.min.y - right.max.y - army.spacing()).abs() < 1e-3);
        assert!(
            (left.max.y + right.min.y).abs() < 1e-3
                && left.max.x.abs().max(right.max.x.abs()) < 1e-3
        );

        let latecomer = place(101);
        assert!(latecomer.x < left.min.x && (left.min.y..=left.max.y).contains(&latecomer.y));
        assert!(line.slot_of(UnitId(102), Some(7)).course().to.x < -line.depth());
    }
}
