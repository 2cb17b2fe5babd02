//! Reads battles for people and programs. Nothing here changes how one goes.

pub(crate) mod batch;
#[cfg(feature = "window")]
mod draft;
pub(crate) mod embedding;
mod error;
pub(crate) mod files;
mod history;
pub(crate) mod learning;
pub(crate) mod measures;
mod narrative;
#[cfg(feature = "window")]
mod odds;
pub(crate) mod report;
mod result;
mod spreadsheet;
pub(crate) mod staff_map;
mod statistics;
pub(crate) mod survey;
mod track;
mod track_map;
pub(crate) mod validation;
mod workers;

#[cfg(feature = "window")]
pub(crate) use draft::Draft;
pub use error::StudyError;
pub use history::{Entry, History};
#[cfg(feature = "window")]
pub(crate) use narrative::{LARGE_BATTLE, causes_in_words, note_of};
pub use narrative::{Line, Narrator};
pub(crate) use narrative::{
    afterword, capitalised, clock_time, cut_off, has_strayed, result_in_words, result_in_words_for,
    side_title,
};
#[cfg(feature = "window")]
pub(crate) use odds::{Odds, PRECISION, Wins};
pub use result::{GroupTally, RunResult};
pub(crate) use track::TrackFile;
pub(crate) use track_map::TrackMap;
