//! The time and the view that one frame is drawn for.

use bevy::prelude::*;

/// What the drawing of one frame needs to know.
pub struct DrawContext {
    /// Simulated seconds, between two ticks.
    pub(super) seconds: f32,
    /// How far from the tick before last to the last.
    pub(super) blend: f32,
    /// Real seconds, for flags and flames, which move even when the battle does not.
    pub(super) breeze: f32,
    /// Logical pixels for each metre.
    pub(super) zoom: f32,
    pub(super) view: Rect,
}
