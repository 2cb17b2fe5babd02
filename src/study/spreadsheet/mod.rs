//! CSV, as spreadsheets save it and open it.

mod read;
mod write;

pub use read::{Columns, Row};
pub use write::{csv_line, csv_line_with};
