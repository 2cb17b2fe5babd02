//! Reads battles for people and programs. Nothing here changes how one goes.

pub(crate) mod batch;
mod dispatches;
mod error;
pub(crate) mod files;
mod history;
pub(crate) mod measures;
mod narrative;
#[cfg(feature = "window")]
mod odds;
pub(crate) mod report;
mod result;
mod routs;
mod statistics;
pub(crate) mod survey;
pub(crate) mod validation;
mod workers;

#[cfg(feature = "window")]
pub(crate) use dispatches::note_of;
pub(crate) use error::StudyError;
pub use history::{Entry, History};
#[cfg(feature = "window")]
pub(crate) use narrative::{LARGE_BATTLE, capitalised};
pub use narrative::{Line, Narrator};
pub(crate) use narrative::{afterword, clock_time, cut_off, side_title, verdict, verdict_for};
#[cfg(feature = "window")]
pub(crate) use odds::{Odds, PRECISION, Wins};
pub use result::RunResult;
#[cfg(feature = "window")]
pub(crate) use routs::causes_in_words;
