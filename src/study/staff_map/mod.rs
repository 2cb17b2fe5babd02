//! The staff map: a battle as blocks, arrows and names. The window and a plate draw the same marks.

mod aims;
mod causes;
mod drawing;
mod ground;
mod labels;
mod legend;
mod phases;
mod plate;
mod record;
mod sheet;
mod svg;

pub use ground::{paper, paper_picture};
pub use plate::{Plate, PlateFormat, USUAL_PHASES};
pub use record::StaffRecord;
#[cfg(feature = "window")]
pub use {
    aims::{arm_in_words, body_name, title, weight},
    causes::why_it_broke,
    drawing::{BlockStyle, side_ink},
    labels::{Label, Placings},
    legend::legend,
    record::Frame,
    sheet::{Ink, Mark, Sheet},
};
