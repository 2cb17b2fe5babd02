//! The staff map: a battle as blocks, arrows and names. The window and a plate draw the same marks.

mod drawing;
mod ground;
mod labels;
mod legend;
mod plate;
mod sheet;
mod svg;
mod track_map;
mod unit_picture;

pub use drawing::{BlockStyle, side_ink};
pub use ground::paper_picture;
pub use labels::Placings;
pub use legend::legend;
pub use plate::{Plate, PlateFormat, USUAL_PHASES};
pub use sheet::{Ink, Label, Mark, Sheet};
pub use track_map::TrackMap;
pub use unit_picture::picture;
