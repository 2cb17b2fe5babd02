//! Writes CSV in which a spreadsheet finds nothing to run.

use std::borrow::Cow;

/// An apostrophe keeps a spreadsheet from taking a user's text for a formula.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    let is_number = cell.parse().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{cell}").into() } else { cell.into() }
}

/// One line of CSV, with its line ending.
pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    csv_line_with(b',', cells)
}

pub fn csv_line_with(separator: u8, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    let cells = cells.into_iter().map(|cell| as_text(cell.as_ref()).into_owned());
    writer.write_record(cells).expect("it writes to memory");
    writer.into_inner().expect("it writes to memory")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let line = csv_line(["=1+1", "@a", " +b", "-0.5", "a \"b\", c", "-x"]);
        assert_eq!(
            String::from_utf8(line).unwrap(),
            "'=1+1,'@a,' +b,-0.5,\"a \"\"b\"\", c\",'-x\n"
        );
    }
}
