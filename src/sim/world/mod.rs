//! The world as it truly is: the ground, the bodies on it, and the resources.

pub mod crowd;
pub mod economy;
pub mod generate;
pub mod grid;
pub mod movement;
pub mod terrain;
