//! Editing a scenario as the things on its map. The text is the only state: an [`EditedScenario`] is read
//! from it, and each edit rewrites the few bytes that it must.

mod bodies;
mod drawn_plan;
mod drawn_up_units;
mod edited_scenario;
mod elevation_overview;
mod handles;
mod map_items;
mod names;
mod outline;
mod preview;
mod ron_text;
#[cfg(test)]
mod tests;
mod wings;

pub use bodies::BodyOutline;
pub use drawn_plan::{Cue, DrawnPlan, Tactic};
pub use edited_scenario::{EditedScenario, MapItem};
pub use elevation_overview::Overview;
pub use handles::Handle;
pub use map_items::CopiedItem;
pub use outline::{Outline, ShapeKind};
pub use preview::CheckResult;
pub(crate) use ron_text::keys;
pub use ron_text::{Path, point_to_ron, quoted};

/// What `warhive edit` starts a new file from.
pub const EMPTY_FIELD: &str = include_str!("../../../../assets/empty-field.ron");
