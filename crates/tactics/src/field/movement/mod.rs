//! How a body does what it is told, and what it does of its own accord.

mod attacking;
mod closing;
mod filing;
mod flight;
mod marching;
mod mover;
mod orders;
mod second_line;

pub use attacking::{ABREAST, BAULKED, CHARGING, CLOSING, DRAWS_OFF, RESTS};
pub use closing::ORDER_TO_WHEEL;
pub use filing::IN_COLUMN;
pub use flight::BREATHING_SPACE;
pub use marching::{BACKWARDS, RESHAPED, TOO_LATE};
pub use mover::Mover;
