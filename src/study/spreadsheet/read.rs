//! Reads a table that a person may have saved from a spreadsheet: with any of the usual separators,
//! a title above the header, columns moved, added or re-cased, empty rows, or several files joined.

use std::{path::Path, rc::Rc};

use csv::StringRecord;

use crate::{scenario::decode, study::StudyError};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// The header is looked for in this many rows that are not empty.
const MOST_TITLE_ROWS: usize = 50;

/// The columns that a table must have, named in lower case with underscores.
#[derive(Clone, Copy)]
pub struct Columns<'a>(pub &'a [&'a str]);

pub struct Sheet {
    pub separator: u8,
    /// The last header's names, spelt as [`Columns`] are. A row that is added must follow it.
    pub header: Rc<[String]>,
    pub rows: Vec<Row>,
}

pub struct Row {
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

/// The rows that hold anything.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Flexible reading of valid text from memory cannot fail.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.filter(|record| record.iter().any(|cell| !cell.is_empty()))
}

fn start_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

impl Columns<'_> {
    /// Half will do, so that a header with a column missing is known, and can be told what it lacks.
    fn is_header(self, record: &StringRecord) -> bool {
        let known = record.iter().filter(|cell| self.0.contains(&plain_name(cell).as_str()));
        2 * known.count() >= self.0.len()
    }

    /// The separator under which the text has such a header near its top, if there is one.
    pub fn separator_in(self, text: &str) -> Option<u8> {
        SEPARATORS.into_iter().find(|&separator| {
            records(text, separator).take(MOST_TITLE_ROWS).any(|it| self.is_header(&it))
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
    pub fn read(self, path: &Path, bytes: &[u8]) -> Result<Option<Sheet>, StudyError> {
        let refuse =
            |line, why: &str| StudyError::Refused(format!("{}:{line}: {why}", path.display()));
        let text = decode(bytes).map_err(|(line, encoding)| {
            refuse(line, &format!("this is not {encoding} text; save it as \"CSV UTF-8\""))
        })?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let Some(separator) = self.separator_in(&text) else { return Ok(None) };

        let mut sheet = Sheet { separator, header: Rc::new([]), rows: Vec::new() };
        let (mut line, mut counted) = (1, 0);
        for cells in records(&text, separator).skip_while(|it| !self.is_header(it)) {
            // The reader counts the empty lines before a row as part of it.
            let start = text.len() - text[start_of(&cells)..].trim_start_matches('\n').len();
            line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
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
            sheet.rows.push(Row { place, header: sheet.header.clone(), cells });
        }
        let last = text[counted..].trim_end();
        if last.contains('\n') && last.matches('"').count() % 2 == 1 {
            return Err(refuse(
                line,
                "a quotation mark is never closed, and hides the rows after it",
            ));
        }
        Ok(Some(sheet))
    }
}

impl Row {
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
