//! Reads a table that a person may have saved from a spreadsheet: with any of the usual separators,
//! a title above the header, columns moved, added or re-cased, empty rows, or several files joined.

use std::{path::Path, rc::Rc};

use csv::StringRecord;
use warhive_scenario::decode;

use crate::error::StudyError;

pub const SEPARATORS: [u8; 4] = *b",;\t|";

/// The header is looked for in this many rows that are not empty.
pub const MOST_TITLE_ROWS: usize = 50;

/// The columns that a table must have, named in lower case with underscores.
#[derive(Clone, Copy)]
pub struct RequiredColumns<'a>(pub &'a [&'a str]);

pub struct Spreadsheet {
    pub separator: u8,
    /// The last header's names, spelt as [`RequiredColumns`] are. A row that is added must follow it.
    pub header: Rc<[String]>,
    pub rows: Vec<SpreadsheetRow>,
}

pub struct SpreadsheetRow {
    /// The file and the line.
    place: String,
    header: Rc<[String]>,
    cells: StringRecord,
}

/// `Visual Impact` and `visual-impact` are both `visual_impact`.
fn plain_name(cell: &str) -> String {
    let words = cell.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// A file's text, with one kind of line ending.
pub fn text_of(path: &Path, bytes: &[u8]) -> Result<String, StudyError> {
    let text = decode(bytes).map_err(|(line, encoding)| {
        StudyError::Refused(format!(
            "{}:{line}: this is not {encoding} text; save it as \"CSV UTF-8\"",
            path.display()
        ))
    })?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The rows that hold anything, each with the line that it starts on.
pub fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Flexible reading of valid text from memory cannot fail.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let (mut line, mut counted) = (1, 0);
    // Columns are lined up with runs of spaces, so those make no empty cells.
    let filled = move |record: StringRecord| match separator {
        b' ' => record.iter().filter(|cell| !cell.is_empty()).collect(),
        _ => record,
    };
    records.filter(|record| record.iter().any(|cell| !cell.is_empty())).map(move |record| {
        // The reader counts the empty lines before a row as part of it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        (line, filled(record))
    })
}

/// What is wrong with the last row, which starts on this line, if it has swallowed others.
pub fn unclosed_quote(text: &str, line: usize) -> Option<&'static str> {
    let last = text.splitn(line, '\n').last()?.trim_end();
    (last.contains('\n') && last.matches('"').count() % 2 == 1)
        .then_some("a quotation mark is never closed, and hides the rows after it")
}

impl RequiredColumns<'_> {
    /// Half will do, so that a header with a column missing is known, and can be told what it lacks.
    fn is_header(self, record: &StringRecord) -> bool {
        let known = record.iter().filter(|cell| self.0.contains(&plain_name(cell).as_str()));
        2 * known.count() >= self.0.len()
    }

    /// The separator under which the text has such a header near its top, if there is one.
    pub fn separator_in(self, text: &str) -> Option<u8> {
        SEPARATORS.into_iter().find(|&separator| {
            records(text, separator).take(MOST_TITLE_ROWS).any(|(_, cells)| self.is_header(&cells))
        })
    }

    fn fault_in(self, header: &[String]) -> Option<String> {
        self.0.iter().find_map(|column| match header.iter().filter(|it| it == column).count() {
            0 => Some(format!("the column `{column}` is missing")),
            1 => None,
            _ => Some(format!("there is more than one column `{column}`")),
        })
    }

    /// `None` if the file has no such header.
    pub fn read(self, path: &Path, bytes: &[u8]) -> Result<Option<Spreadsheet>, StudyError> {
        let refuse =
            |line, why: &str| StudyError::Refused(format!("{}:{line}: {why}", path.display()));
        let text = text_of(path, bytes)?;
        let Some(separator) = self.separator_in(&text) else { return Ok(None) };

        let mut sheet = Spreadsheet { separator, header: Rc::new([]), rows: Vec::new() };
        let mut last = 1;
        for (line, cells) in
            records(&text, separator).skip_while(|(_, cells)| !self.is_header(cells))
        {
            last = line;
            if self.is_header(&cells) {
                sheet.header = cells.iter().map(plain_name).collect();
                self.fault_in(&sheet.header).map_or(Ok(()), |why| Err(refuse(line, &why)))?;
                continue;
            }
            // With too few or too many, the cells may have slid under the wrong names.
            let needed = sheet.header.iter().rposition(|it| self.0.contains(&it.as_str()));
            let has_spilt = cells.iter().skip(sheet.header.len()).any(|cell| !cell.is_empty());
            if has_spilt || Some(cells.len()) <= needed {
                let (wanted, found) = (sheet.header.len(), cells.len());
                return Err(refuse(line, &format!("expected {wanted} columns, found {found}")));
            }
            let place = format!("{}:{line}", path.display());
            sheet.rows.push(SpreadsheetRow { place, header: sheet.header.clone(), cells });
        }
        unclosed_quote(&text, last).map_or(Ok(Some(sheet)), |why| Err(refuse(last, why)))
    }
}

impl SpreadsheetRow {
    /// `column` must be one of those that the table was read for.
    pub fn text(&self, column: &str) -> &str {
        let index = self.header.iter().position(|name| name == column);
        &self.cells[index.expect("the header has every column that was asked for")]
    }

    /// A name, with any run of spaces, no-break spaces and line breaks as one space.
    pub fn name(&self, column: &str) -> String {
        self.text(column).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// `4`, or `4.0`, `4,00` or `4E+00` as a formatted cell has it. `4,000` could be either of two.
    pub fn whole_number(&self, column: &str) -> Option<u64> {
        let text = self.text(column).replace(',', ".");
        let is_whole =
            |it: &f64| it.fract() == 0.0 && (0.0..1e15).contains(it) && !text.ends_with(".000");
        text.parse().ok().or_else(|| text.parse().ok().filter(is_whole).map(|it| it as u64))
    }

    pub fn refusal(&self, why: &str) -> StudyError {
        StudyError::Refused(format!("{}: {why}", self.place))
    }
}
