//! Reads battles for people and programs. Nothing here can change one.

mod dispatches;
mod narrative;
mod result;

#[cfg(feature = "window")]
pub(crate) use dispatches::note_of;
pub use narrative::{Line, Narrator};
pub(crate) use narrative::{clock_time, cut_off, verdict};
pub use result::RunResult;
