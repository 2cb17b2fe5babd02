//! Bodies of troops: their shapes, the slots in them, and drill. It has no state of its own, since
//! a unit learns its slot from an order. The geometry of shapes and drills is in `geometry::formation`.

mod line;
mod slots;

pub use line::{draw_up_line, line_as_deployed};
pub use slots::{change_formation, slot_as_deployed, slots_for_party};
