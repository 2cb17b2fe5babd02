//! Shapes on the ground, the ways between them, and the shapes that troops stand in.
//!
//! Nothing here knows of sides or units, so both the scenario's checks and the battle use it.

mod area;
mod assignment;
mod averages;
mod cells;
mod crossing;
mod elevation;
mod footprint;
mod formation_shape;
mod friends;
mod ground;
mod height_grid;
mod hills;
mod land;
mod layout;
mod line_of_sight;
mod navigation;
mod passage;
mod region;
mod relief;

pub use area::Area;
pub use assignment::assign;
pub use averages::{TrimmedBox, centre_of, quantile};
pub use cells::{cell_of, cells_of};
pub use crossing::Passage;
pub use elevation::{
    Coordinates, ElevationError, ElevationFile, ElevationOptions, FOOT, MeasuredRaster,
    Orientation, Window, holds_elevation,
};
pub use footprint::Footprint;
pub use formation_shape::{Block, Drill, Shape};
pub use friends::{Friend, Neighbourhood};
pub use ground::Ground;
pub use height_grid::HeightGrid;
pub use hills::{Hill, raise};
pub use land::{Feature, Going, GroundEffects, Land};
pub use layout::{Layout, MOST_STRETCHES, Stretch, stretches_in_a_line};
pub use passage::{STRIDE, centred, measure, narrowest_on_the_way, one_mans_way};
pub use region::{Boulder, nearest_on_segment};
pub use relief::{Contour, Relief, Slopes};
