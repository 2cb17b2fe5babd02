//! Reads battles for people and programs. Nothing here can change one.

mod narrative;
mod result;

pub use narrative::{Line, Narrator};
pub(crate) use narrative::{clock_time, verdict};
pub use result::RunResult;
