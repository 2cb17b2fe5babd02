//! Where a soldier belongs: a numbered place in a block. The General's line, a plan and an
//! officer's post all place him by one, and drilled ranks keep his up to date.

use bevy::prelude::*;
use serde::Serialize;
use warhive_tactics::Tick;
use warhive_terrain::Block;

use super::course::Course;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct FormationSlot {
    pub block: Block,
    /// One that the block does not have is in the two ranks behind it.
    pub place: u32,
    pub spacing: f32,
    /// Where the unit believes the block's centre to be, and where his plan is taking that.
    pub centre: Course,
    pub bound_for: Vec2,
    pub facing: Vec2,
    /// When the last change of formation should be over.
    pub ready: Tick,
    /// Whether this is the one unit that speaks for the block.
    pub leads: bool,
    /// The group that the block is, if it is one.
    pub group: Option<u8>,
    /// That of the slowest in a party.
    pub pace: Option<f32>,
    /// The files that its officer calls for, if he does.
    pub files: Option<u32>,
}

impl FormationSlot {
    pub fn alone(centre: Vec2, facing: Vec2) -> Self {
        Self {
            block: Block::ALONE,
            place: 0,
            spacing: 0.0,
            centre: Course::standing(centre),
            bound_for: centre,
            facing,
            ready: 0,
            leads: true,
            group: None,
            pace: None,
            files: None,
        }
    }

    /// From the block's centre.
    pub fn offset(&self) -> Vec2 {
        self.facing.rotate(self.in_block().0) * self.spacing
    }

    /// The way that he should face, which in a ring is not the block's.
    pub fn front(&self) -> Vec2 {
        self.facing.rotate(self.in_block().1)
    }

    fn in_block(&self) -> (Vec2, Vec2) {
        let Some(extra) = self.place.checked_sub(self.block.count) else {
            return self.block.place(self.place);
        };
        let files = self.block.files.clamp(1, self.block.count);
        let rear = (self.block.count.div_ceil(files) - 1) as f32 / 2.0;
        let back = rear + (1 + extra / files % 2) as f32;
        let left = (extra % files) as f32 - (files - 1) as f32 / 2.0;
        (vec2(-back, left) * self.block.shape.step(), Vec2::X)
    }

    pub fn course(&self) -> Course {
        self.centre.shifted(self.offset())
    }

    pub fn stand_at(&mut self, centre: Vec2) {
        self.centre = Course::standing(centre);
    }

    /// On the move, a unit takes the block to be around it. So a halt finds it in place.
    pub fn move_with(&mut self, position: Vec2) {
        self.stand_at(position - self.offset());
    }

    /// Makes it that of another man of the block.
    pub fn hand_to(&mut self, place: u32) {
        (self.place, self.leads) = (place, false);
    }
}

#[cfg(test)]
mod tests {
    use warhive_terrain::Shape;

    use super::*;

    #[test]
    fn those_for_whom_a_block_has_no_place_stand_apart_behind_it() {
        let block = Block { shape: Shape::Line, count: 12, files: 4 };
        let first =
            FormationSlot { block, spacing: 2.0, ..FormationSlot::alone(Vec2::ZERO, Vec2::Y) };
        let offsets: Vec<_> =
            (0..20).map(|place| FormationSlot { place, ..first }.offset()).collect();
        let (inside, behind) = offsets.split_at(12);
        assert!(inside.iter().all(|it| it.y >= -2.0));
        assert!(behind.iter().all(|it| (-6.0..=-4.0).contains(&it.y) && it.x.abs() <= 3.0));
        for (index, offset) in offsets.iter().enumerate() {
            assert!(offsets[..index].iter().all(|it| it.distance(*offset) >= 2.0));
        }
    }
}
