//! CSV, as spreadsheets save it and open it.

mod numbers;
mod read;
mod write;

pub use numbers::Numerals;
pub use read::{Columns, MOST_TITLE_ROWS, Row, SEPARATORS, records, text_of, unclosed_quote};
pub use write::{csv_line, csv_line_with};
