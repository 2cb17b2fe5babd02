//! Reads batch folders and survey files, and sums them up. Its types are the keys of `--json`.

mod chart;
mod inputs;
mod metrics;
mod page;
mod plots;
mod setting_units;
mod summary;
mod tables;
mod text;

use std::io::{self, Write};

use serde::Serialize;

use summary::{CellSummary, SurveySummary};

use crate::{
    batch::{RunsCsv, Seeds},
    error::StudyError,
};

/// The version of the keys of `--json`.
const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    format: u32,
    pub studies: Vec<Study>,
    pub surveys: Vec<SurveySummary>,
    pub warnings: Vec<String>,
}

/// One experiment, as one build fought it. Nothing is pooled across studies.
#[derive(Serialize)]
pub struct Study {
    pub release: String,
    /// The fingerprint of the rules, if the folders have one.
    pub rules: Option<String>,
    pub scenario: String,
    pub scenario_hash: String,
    pub swept: Vec<String>,
    /// Those of its runs, in any cell.
    pub seeds: Seeds,
    pub folders: Vec<String>,
    /// Runs that were found more than once, and counted once.
    pub duplicates: u64,
    /// Runs that its batches were asked for, and have not fought.
    pub missing: u64,
    pub cells: Vec<CellSummary>,
}

impl Report {
    /// The one study that a single table or chart can be made of.
    pub fn only_study(&self, flag: &str) -> Result<&Study, StudyError> {
        match &self.studies[..] {
            [study] => Ok(study),
            [] => Err(StudyError::Refused(format!("{flag} needs a batch's folder"))),
            studies => Err(StudyError::Refused(format!(
                "{flag} needs the folders of one experiment, one release and one set of rules, and these are of {}",
                studies.len()
            ))),
        }
    }
}

impl Study {
    /// As one batch's `runs.csv`.
    pub fn write_runs(&self, out: &mut dyn Write) -> io::Result<()> {
        let table = RunsCsv::new(&self.swept);
        out.write_all(&table.header())?;
        let mut runs = self.cells.iter().flat_map(|cell| &cell.runs);
        runs.try_for_each(|run| out.write_all(&table.line(&run.row)))
    }
}
