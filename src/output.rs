//! Messages on standard error, and JSON on standard output.

use std::io::{self, Write};

use crate::failure::Failure;

/// Writes to standard error, and does not panic if that is closed.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warning: impl std::fmt::Display) {
    tell(&format!("warning: {warning}"));
}

pub fn tell_warnings(warnings: &[impl std::fmt::Display]) {
    warnings.iter().for_each(|warning| tell(&format!("{warning}\n")));
}

pub fn print_json(result: &impl serde::Serialize, out: &mut impl Write) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, result).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
