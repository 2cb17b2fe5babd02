//! Studies of many battles: batches, reports, surveys, the paper's measures and validation.

pub mod batch;
mod batch_files;
mod error;
pub mod files;
#[cfg(not(target_family = "wasm"))]
pub mod machine;
pub mod measures;
mod odds;
pub mod report;
mod spreadsheet;
mod statistics;
pub mod survey;
mod survey_columns;
mod track;
pub mod validation;
mod workers;

pub use batch_files::is_a_batch;
pub use error::StudyError;
pub use odds::{Odds, PRECISION, Wins};
pub use survey_columns::QUESTIONS;
pub use track::TrackFile;
