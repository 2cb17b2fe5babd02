//! A battle as blocks, arrows and names: the staff map of the window, plates and lessons.

mod drawing;
mod ground_image;
mod inks;
mod labels;
mod legend;
mod lesson;
mod plate;
mod scenes;
mod sheet;
mod svg;
mod text_column;
mod track_map;
mod unit_image;

pub use drawing::{BlockStyle, side_rgba};
pub use ground_image::ground_pixmap;
pub use labels::LabelPositions;
pub use legend::legend;
pub use lesson::{LessonVersion, SeedsWon, lesson};
pub use plate::{Plate, PlateFormat, USUAL_PHASES};
pub use sheet::{Label, Mark, Rgba, Sheet};
pub use track_map::TrackMap;
pub use unit_image::picture;
