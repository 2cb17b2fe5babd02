//! The staff map: a battle as blocks, arrows and names. The window and a plate draw the same marks.

mod drawing;
mod ground_image;
mod labels;
mod legend;
mod plate;
mod sheet;
mod svg;
mod track_map;
mod unit_image;

pub use drawing::{BlockStyle, side_rgba};
pub use ground_image::ground_pixmap;
pub use labels::LabelPositions;
pub use legend::legend;
pub use plate::{Plate, PlateFormat, USUAL_PHASES};
pub use sheet::{Label, Mark, Rgba, Sheet};
pub use track_map::TrackMap;
pub use unit_image::picture;
