//! Reads battles for people and programs. Nothing here changes how one goes.

mod dispatches;
mod history;
mod narrative;
#[cfg(feature = "window")]
mod odds;
mod result;

#[cfg(feature = "window")]
pub(crate) use dispatches::note_of;
pub use history::{Entry, History};
#[cfg(feature = "window")]
pub(crate) use narrative::capitalised;
pub use narrative::{Line, Narrator};
pub(crate) use narrative::{clock_time, cut_off, verdict};
#[cfg(feature = "window")]
pub(crate) use odds::{Odds, PRECISION, Wins};
pub use result::RunResult;
