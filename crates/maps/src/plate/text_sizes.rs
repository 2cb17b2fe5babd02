//! The sizes of a plate's text.

pub const LABEL: f32 = 11.5;
pub const TEXT: f32 = 13.0;
pub const HEADING: f32 = 15.5;
