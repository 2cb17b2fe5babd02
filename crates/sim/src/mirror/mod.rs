//! A battle's units, bodies and missiles, as entities of your own app.

mod bodies;
mod entities;
mod missiles;
mod plugin;
mod pose;
mod units;

pub use bodies::MirroredBody;
pub use entities::{Aggressor, Defender};
pub use missiles::MirroredMissile;
pub use plugin::{MirrorBattle, MirrorPlugin};
pub use pose::Plane;
pub use units::{Fallen, MirroredUnit, Officer};
