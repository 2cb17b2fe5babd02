//! The report as the terminal shows it.

use std::fmt;

use super::{Report, tables::Table};

/// A name from a file must not be able to drive the terminal.
fn strip_control_characters(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.rows.len() < 2 {
            return Ok(());
        }
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..self.rows[0].len()).filter_map(width).collect();
        writeln!(out, "\n{}", self.title)?;
        for row in &self.rows {
            let cells =
                row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| match column {
                    0 => format!("  {cell:<width$}"),
                    _ => format!("  {cell:>width$}"),
                });
            writeln!(out, "{}", strip_control_characters(cells.collect::<String>().trim_end()))?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut gap = "";
        let mut heading = |out: &mut fmt::Formatter, name: &str, line: String| {
            writeln!(
                out,
                "{}{}\n{}",
                std::mem::replace(&mut gap, "\n\n"),
                strip_control_characters(name),
                strip_control_characters(&line)
            )
        };
        for study in &self.studies {
            heading(out, &study.scenario, study.heading())?;
            let tables = match &study.cells[..] {
                [cell] if study.swept.is_empty() => {
                    cell.outcome_tables().into_iter().chain(cell.papers_tables()).collect()
                }
                _ => Vec::from(study.overview()),
            };
            tables.iter().try_for_each(|table| table.fmt(out))?;
            if let Some(run) = study.cells.iter().flat_map(|cell| &cell.runs).next() {
                writeln!(
                    out,
                    "\nTo watch the first run: {}",
                    strip_control_characters(&run.command)
                )?;
            }
        }
        self.surveys.iter().try_for_each(|survey| {
            heading(out, &survey.scenario, survey.heading())?;
            survey.table().fmt(out)
        })
    }
}
