//! Lays out a line of battle.

use bevy::prelude::*;
use warhive_scenario::{Army, UnitId};
use warhive_terrain::Shape;

use crate::omniscient::messaging::{BattleLine, Course};

/// A standing line, filled from its right wing to its left in the order given.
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
    let (block, spacing) =
        (army.block(Shape::Line, fighters.len().max(1) as u32, None), army.spacing());
    let corner = block.place(0).0 * spacing;
    let place = |(id, index)| {
        (id, facing.rotate(block.place(index).0 * spacing - corner.with_y(0.0)), facing)
    };
    let behind = 2.0 * corner.x + army.command.general_behind.max(spacing);
    let general = general.map(|id| (id, -facing * behind, facing));
    let mut places: Vec<_> =
        fighters.iter().map(|it| it.0).zip(0..).map(place).chain(general).collect();
    let middles =
        BattleLine::middles_of(fighters.iter().zip(&places).map(|(man, place)| (man.1, place.1)));
    places.sort_unstable_by_key(|(id, ..)| *id);
    BattleLine {
        front: Course::standing(front, facing),
        spacing,
        size: 2.0 * corner.abs(),
        places: places.into(),
        middles,
    }
}

/// An army as its scenario draws it up, by id. Its front is that of those `in_front`.
pub fn line_as_deployed(
    army: &Army,
    facing: Vec2,
    stands: &[(UnitId, Vec2, Vec2)],
    in_ranks: impl Iterator<Item = (Option<u8>, Vec2)>,
    in_front: impl Iterator<Item = Vec2>,
) -> BattleLine {
    let along = |point: Vec2| vec2(facing.dot(point), facing.perp_dot(point));
    let bounds = in_front.fold(Rect::EMPTY, |bounds, point| bounds.union_point(along(point)));
    let front = facing.rotate(vec2(bounds.max.x, bounds.center().y));
    BattleLine {
        front: Course::standing(front, facing),
        spacing: army.spacing(),
        size: bounds.size(),
        middles: BattleLine::middles_of(
            in_ranks.map(|(group, position)| (group, position - front)),
        ),
        places: stands
            .iter()
            .map(|&(id, position, facing)| (id, position - front, facing))
            .collect(),
    }
}
