//! Messages on standard error, and JSON on standard output.

use std::io::{self, Write};

use crate::failure::Failure;

/// Writes to standard error, and does not panic if that is closed.
pub fn print_to_stderr(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warning: impl std::fmt::Display) {
    print_to_stderr(&format!("warning: {warning}"));
}

pub fn print_warnings(warnings: &[impl std::fmt::Display]) {
    warnings.iter().for_each(|warning| print_to_stderr(&format!("{warning}\n")));
}

pub fn print_json(result: &impl serde::Serialize, out: &mut impl Write) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, result).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
