//! The system sets that order one frame.

use bevy::prelude::*;

/// The order of one frame. The overlay comes after these, in egui's own pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameSet {
    Step,
    Aim,
    Draw,
}
