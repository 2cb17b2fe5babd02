//! Where the armies and bases go, and so how much ground a scenario needs.

use bevy::math::{Vec2, vec2};

use super::{Army, Opening, Settings, Side};

/// The side of a castle's or a camp's square footprint, in metres.
pub const BUILDING_SIZE: f32 = 16.0;

/// Open ground between a building and the map's edge, in metres.
const MARGIN: f32 = 5.0;

/// The sizes that follow from the armies. They are the same for both sides, to keep the ground fair.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub size: Vec2,
    /// The radius of the open yard in front of each building.
    pub yard: f32,
    /// The least map that holds both armies.
    pub least_size: Vec2,
}

impl Layout {
    pub fn of(settings: &Settings) -> Self {
        let most = |measure: &dyn Fn(&Army) -> f32| {
            f32::max(measure(&settings.defenders), measure(&settings.aggressors))
        };
        let yard = most(&|army| (0.7 * army.spacing() * (army.size() as f32).sqrt()).max(9.0));
        let depth = most(&|army| army.line_size().x + army.command.general_behind);
        let front = most(&|army| army.line_size().y).max(2.0 * yard);
        let base = MARGIN + BUILDING_SIZE + 2.0 * yard;

        let (least_size, room) = match settings.opening {
            Opening::Forage => (vec2(2.0 * base + 10.0, 2.0 * yard), vec2(170.0, 0.0)),
            Opening::Pitched => {
                (vec2(2.0 * (base + depth) + settings.map.line_gap, front), vec2(30.0, 0.0))
            }
        };
        let least_size = (least_size + Vec2::Y * 2.0 * MARGIN).ceil();
        let width = least_size.x + room.x;
        let fitted = vec2(width, (0.6 * width).max(front + 50.0)).ceil();
        Self { size: settings.map.size.unwrap_or(fitted), yard, least_size }
    }

    /// The direction from a side's base towards the other's.
    pub fn forward(side: Side) -> Vec2 {
        match side {
            Side::Defenders => Vec2::X,
            Side::Aggressors => Vec2::NEG_X,
        }
    }

    /// The centre of a side's yard when it lies on the map's middle line.
    pub fn home(&self, side: Side) -> Vec2 {
        let from_centre = self.size.x / 2.0 - MARGIN - BUILDING_SIZE - self.yard;
        self.size / 2.0 - Self::forward(side) * from_centre
    }
}
