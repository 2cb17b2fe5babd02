//! A unit's place in a formation that is under a plan, and so moves without further orders.

use bevy::prelude::*;
use serde::Serialize;
use warhive_tactics::Tick;
use warhive_terrain::Block;

use super::course::Course;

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
            centre,
            bound_for: centre,
            facing,
            ready: 0,
            leads: true,
            group: None,
            pace: None,
            files: None,
        }
    }

    pub fn offset(&self, spacing: f32) -> Vec2 {
        self.facing.rotate(self.block.place(self.place).0) * spacing
    }

    pub fn course(&self, spacing: f32) -> Course {
        let (_, turn) = self.block.place(self.place);
        let facing = self.facing.rotate(turn);
        Course::standing(self.centre + self.offset(spacing), facing)
    }

    /// On the move, a unit takes the block to be around it. So a halt finds it in place.
    pub fn move_with(&mut self, position: Vec2, spacing: f32) {
        self.centre = position - self.offset(spacing);
    }
}
