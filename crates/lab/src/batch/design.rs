//! A design: a table with a `--set` path at the head of each column, and a cell in each row.

use std::{fs::File, io::Read, path::Path};

use csv::StringRecord;
use warhive_scenario::{
    Scenario, ScenarioError, canonical_value, is_a_path, is_same_name, paths_overlap,
};

use super::cell::Cell;
use crate::{
    error::StudyError,
    spreadsheet::{DecimalMarks, MOST_TITLE_ROWS, SEPARATORS, records, text_of, unclosed_quote},
};

pub const MOST_ROWS: usize = 100_000;
const LARGEST_FILE: u64 = 64 << 20;

/// Who wrote a design. A program's points are decimal.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Program,
    Unknown,
}

pub struct DesignRow {
    pub line: usize,
    pub cell: Cell,
}

/// A column that has a path at its head.
struct PathColumn {
    /// Among the columns of the file.
    place: usize,
    path: String,
    /// Whether its 1 and 0 stand for `true` and `false`.
    holds_truths: bool,
}

pub struct Design {
    name: String,
    header_line: usize,
    columns: Vec<PathColumn>,
    pub rows: Vec<DesignRow>,
}

/// Those of a spreadsheet, and the spaces of `numpy.savetxt`.
fn separators() -> impl Iterator<Item = u8> {
    SEPARATORS.into_iter().chain(*b" ")
}

/// Without the `#` that `numpy.savetxt` puts before a header.
fn uncommented(cells: &StringRecord) -> StringRecord {
    let first = cells.get(0).unwrap_or_default().trim_start_matches(['#', ' ']);
    let is_kept = !first.is_empty() || !is_comment(cells);
    is_kept.then_some(first).into_iter().chain(cells.iter().skip(1)).collect()
}

fn is_comment(cells: &StringRecord) -> bool {
    cells.get(0).is_some_and(|it| it.starts_with('#'))
}

struct Header {
    separator: u8,
    line: usize,
    cells: StringRecord,
    /// A comment is written as it was typed, so the rows under it may have another separator.
    is_comment: bool,
}

/// The row near the top with the most paths in it.
fn find_header(text: &str) -> Option<Header> {
    let rows = separators().flat_map(|separator| {
        records(text, separator).take(MOST_TITLE_ROWS).map(move |(line, cells)| Header {
            separator,
            line,
            is_comment: is_comment(&cells),
            cells: uncommented(&cells),
        })
    });
    let paths = |it: &Header| {
        let is_one_path = |cell: &&str| is_a_path(cell) && !cell.contains([',', ';', '\t', '|']);
        let count = it.cells.iter().filter(is_one_path).count();
        // A title is words with spaces between, and some of them may be paths.
        if it.separator == b' ' && count < it.cells.len() { 0 } else { count }
    };
    rows.filter(|it| paths(it) > 0).min_by_key(|it| (usize::MAX - paths(it), it.line))
}

impl Header {
    /// `None` with a single column, where a comma can only be part of a value.
    fn separator_of_rows(&self, text: &str) -> Option<u8> {
        let splits = |&separator: &u8| {
            self.rows(text, separator)
                .next()
                .is_some_and(|(_, cells)| cells.len() == self.cells.len())
        };
        let others = separators().filter(|_| self.is_comment);
        let separator = [self.separator].into_iter().chain(others).find(splits);
        (self.cells.len() > 1).then(|| separator.unwrap_or(self.separator))
    }

    fn rows(&self, text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
        // Files that were joined repeat their header. A cell such as `#N/A` is a mistake, and no comment.
        let is_remark = |cells: &StringRecord| self.is_comment && is_comment(cells);
        records(text, separator).filter(move |(line, cells)| {
            *line > self.line && *cells != self.cells && !is_remark(cells)
        })
    }
}

/// Whether a field takes `true`, and not a number.
fn takes_a_truth(scenario: &Scenario, path: &str) -> bool {
    let takes = |value: &str| {
        let loaded = Scenario::parse("design", scenario.to_ron(), &[format!("{path}={value}")]);
        !loaded.is_err_and(|error| error.remarks().iter().any(|it| paths_overlap(&it.path, path)))
    };
    !takes("1") && takes("true")
}

impl Design {
    pub fn open(path: &Path, scenario: &Scenario) -> Result<Self, StudyError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(StudyError::reading(path))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(StudyError::Refused(format!(
                "{}: a design may be at most 64 MiB",
                path.display()
            )));
        }
        Self::parse(&path.to_string_lossy(), &text_of(path, &bytes)?, Author::Unknown, scenario)
    }

    pub fn parse(
        name: &str,
        text: &str,
        author: Author,
        scenario: &Scenario,
    ) -> Result<Self, StudyError> {
        let refuse = |why: &str| StudyError::Refused(format!("{name}: {why}"));
        let header = find_header(text).ok_or_else(|| {
            refuse("it has no header. Each column needs a path at its head, as --set takes it, such as messages.delay")
        })?;
        let mut design = Self {
            name: name.into(),
            header_line: header.line,
            columns: Vec::new(),
            rows: Vec::new(),
        };
        design.read_header(header.line, &header.cells, scenario)?;

        let separator = header.separator_of_rows(text);
        let rows: Vec<_> =
            header.rows(text, separator.unwrap_or(b';')).take(MOST_ROWS + 1).collect();
        let &(last, _) = rows.last().ok_or_else(|| refuse("it has no rows under its header"))?;
        if rows.len() > MOST_ROWS {
            return Err(refuse(&format!("a design may have {MOST_ROWS} rows")));
        }
        unclosed_quote(text, last).map_or(Ok(()), |why| Err(design.refusal(last, None, why)))?;
        let separator =
            if author == Author::Program || header.is_comment { Some(b',') } else { separator };
        let marks = DecimalMarks::of(rows.iter().flat_map(|(_, cells)| cells), separator);
        for column in &mut design.columns {
            let mut numbers =
                rows.iter().filter_map(|(_, cells)| marks.read(cells.get(column.place)?)?.ok());
            column.holds_truths =
                numbers.any(|it| it == "0" || it == "1") && takes_a_truth(scenario, &column.path);
        }
        for (line, cells) in rows {
            let cell = design.read_row(line, &cells, marks)?;
            design.rows.push(DesignRow { line, cell });
        }
        Ok(design)
    }

    fn read_header(
        &mut self,
        line: usize,
        header: &StringRecord,
        scenario: &Scenario,
    ) -> Result<(), StudyError> {
        // pandas and R number the rows in a first column, which has no name or this one.
        let is_named =
            |&(place, name): &(usize, &str)| !name.is_empty() && (place, name) != (0, "Unnamed: 0");
        for (place, written) in header.iter().enumerate().filter(is_named) {
            let path = scenario.canonical_path(written);
            let is_repeated = self.columns.iter().any(|it| is_same_name(&it.path, &path));
            self.columns.push(PathColumn { place, path: path.clone(), holds_truths: false });
            let why = match () {
                _ if is_repeated => "an earlier column has this path too",
                _ if path == "seed" => "seeds are given with --seeds",
                _ if path.contains('=') => "expected a path, such as messages.delay",
                _ => continue,
            };
            return Err(self.refusal(line, self.columns.last(), why));
        }
        Ok(())
    }

    fn read_row(
        &self,
        line: usize,
        cells: &StringRecord,
        marks: DecimalMarks,
    ) -> Result<Cell, StudyError> {
        let has_no_head = |place| place > 0 && self.columns.iter().all(|it| it.place != place);
        if let Some(place) = (0..cells.len()).find(|&it| has_no_head(it) && !cells[it].is_empty()) {
            let why = format!(
                "column {} has a value, but no path at its head. A value with a comma in it needs quotation marks",
                place + 1
            );
            return Err(self.refusal(line, None, &why));
        }
        let value = |column @ PathColumn { place, path, holds_truths }: &PathColumn| {
            let refuse = |why: &str| self.refusal(line, Some(column), why);
            let written = cells.get(*place).filter(|it| !it.is_empty());
            let written = written.ok_or_else(|| refuse("this is empty"))?;
            let plain = match marks.read(written) {
                Some(Ok(number)) if *holds_truths && (number == "0" || number == "1") => {
                    (number == "1").to_string()
                }
                Some(number) => number.map_err(|why| refuse(&why))?,
                None if ["true", "false"].iter().any(|it| is_same_name(it, written)) => {
                    written.to_lowercase()
                }
                None => written.into(),
            };
            let value = canonical_value(path, &plain);
            Ok((path.clone(), value.map_err(|error| refuse(&error.remarks()[0].message))?))
        };
        self.columns.iter().map(value).collect()
    }

    fn refusal(&self, line: usize, column: Option<&PathColumn>, why: &str) -> StudyError {
        let column = column.map_or(String::new(), |PathColumn { place, path, .. }| {
            format!(", column {} (`{path}`)", place + 1)
        });
        StudyError::Refused(format!("{}: row {line}{column}: {why}", self.name))
    }

    /// Places the error that came of loading a row.
    pub fn locate_error(&self, line: usize, error: &ScenarioError) -> StudyError {
        let with_column = |path: &str| self.columns.iter().find(|it| paths_overlap(path, &it.path));
        let remarks = error.remarks();
        let placed = remarks.iter().find_map(|it| Some((with_column(&it.path)?, it)));
        match placed {
            Some((column, remark)) if remark.message.starts_with("unknown field") => {
                self.refusal(self.header_line, Some(column), &remark.message)
            }
            Some((column, remark)) => self.refusal(line, Some(column), &remark.message),
            None => {
                self.refusal(line, None, &format!("{}: {}", remarks[0].path, remarks[0].message))
            }
        }
    }
}
