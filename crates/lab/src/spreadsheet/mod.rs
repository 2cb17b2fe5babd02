//! CSV, as spreadsheets save it and open it.

mod numbers;
mod read;
mod write;

pub use numbers::DecimalMarks;
pub use read::{
    MOST_TITLE_ROWS, RequiredColumns, SEPARATORS, SpreadsheetRow, records, text_of, unclosed_quote,
};
pub use write::{csv_line, csv_line_with};
