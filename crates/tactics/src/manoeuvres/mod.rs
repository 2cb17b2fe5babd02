//! Turns a manoeuvre from `assets/manoeuvres.ron` into a task for each body, and a task into the
//! next thing for that body to do.

mod assignment;
mod execution;
mod ground;
mod layout;

pub use assignment::in_reserve;
pub use execution::{COMING, Surroundings, next_call};
pub use layout::{GoodGround, Layout};
