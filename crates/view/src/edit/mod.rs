//! Editing a scenario as the things on its map. The text is the only state: a [`Sketch`] is read
//! from it, and each edit rewrites the few bytes that it must.

mod bodies;
mod drawn_plan;
mod elevation_overview;
mod handles;
mod names;
mod outline;
mod preview;
mod ron_text;
mod sketch;
#[cfg(test)]
mod tests;
mod things;
mod wings;

pub use bodies::BodyOutline;
pub use drawn_plan::{Cue, DrawnPlan, Tactic};
pub use elevation_overview::Overview;
pub use handles::Handle;
pub use outline::{Outline, ShapeKind};
pub use preview::Checked;
pub(crate) use ron_text::keys;
pub use ron_text::{Path, quoted, spell};
pub use sketch::{Sketch, Thing};
pub use things::Clipping;

/// What `warhive edit` starts a new file from.
pub const EMPTY_FIELD: &str = include_str!("../../../../assets/empty-field.ron");
