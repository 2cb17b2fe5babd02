//! Where an order sends a unit.

use bevy::prelude::*;
use serde::Serialize;

use super::{course::Course, formation_slot::FormationSlot};

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Destination {
    /// Somewhere to make for, such as where an enemy was seen.
    Point(Vec2),
    /// A place to take up and keep.
    Slot(FormationSlot),
}

impl Destination {
    /// A place for one man.
    pub fn post(position: Vec2, facing: Vec2) -> Self {
        Self::Slot(FormationSlot::alone(position, facing))
    }

    pub fn course(&self) -> Course {
        match self {
            Self::Point(point) => Course::standing(*point),
            Self::Slot(slot) => slot.course(),
        }
    }

    pub fn slot(&self) -> Option<&FormationSlot> {
        match self {
            Self::Point(_) => None,
            Self::Slot(slot) => Some(slot),
        }
    }

    pub fn shifted(self, by: Vec2) -> Self {
        match self {
            Self::Point(point) => Self::Point(point + by),
            Self::Slot(slot) => {
                Self::Slot(FormationSlot { centre: slot.centre.shifted(by), ..slot })
            }
        }
    }
}
