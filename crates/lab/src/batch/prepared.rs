//! A batch from what a user gives: checked, and ready to be fought.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use warhive_scenario::{OpenSource, Scenario, ScenarioSource};

use super::{
    cell::assignments,
    design::{Author, Design},
    folder::RunsTable,
    seeds::Seeds,
    spec::{BatchSpec, Sweep},
};
use crate::error::StudyError;

use super as batch;

/// Where a design comes from.
pub enum DesignSource {
    /// A CSV file.
    File(PathBuf),
    /// The text of one.
    Text(String),
}

/// A batch that has been checked.
pub struct Batch {
    pub spec: BatchSpec,
    /// What in it can have no effect.
    pub warnings: Vec<String>,
}

impl Batch {
    /// The seeds and each sweep are as the command line takes them.
    pub fn new(
        source: &ScenarioSource,
        seeds: &str,
        sweeps: &[String],
        design: Option<DesignSource>,
    ) -> Result<Self, StudyError> {
        let source = source.open()?;
        let scenario = source.load()?;
        let seeds = seeds.parse().map_err(|why| StudyError::Refused(format!("seeds: {why}")))?;
        let sweep = |it: &String| {
            it.parse().map_err(|why| StudyError::Refused(format!("sweep {it}: {why}")))
        };
        let sweeps = sweeps.iter().map(sweep).collect::<Result<Vec<_>, _>>()?;
        Self::of(&source, scenario, seeds, &sweeps, design)
    }

    /// The same from parts that have been read. `scenario` is the one that `source` loads.
    pub fn of(
        source: &OpenSource,
        scenario: Scenario,
        seeds: Seeds,
        sweeps: &[Sweep],
        design: Option<DesignSource>,
    ) -> Result<Self, StudyError> {
        let design = design.map(|it| match it {
            DesignSource::File(path) => Design::open(&path, &scenario),
            DesignSource::Text(text) => Design::parse(
                "the design, counting its header as row 1",
                &text,
                Author::Program,
                &scenario,
            ),
        });
        let design = design.transpose()?;
        let spec = BatchSpec::new(scenario, design.as_ref(), sweeps, seeds)?;
        let warnings = source.warnings_when_swept(spec.cells.iter().map(assignments));
        let caution = warhive_story::recording_ignored_warning(&spec.scenario)
            .map(|it| format!("warning: {it}"));
        Ok(Self {
            spec,
            warnings: warnings.iter().map(ToString::to_string).chain(caution).collect(),
        })
    }

    /// The most units that one of its battles could come to hold.
    pub fn most_units(&self) -> u64 {
        self.spec.most_units
    }

    /// Fights it into a folder, and returns its rows with any further warnings.
    pub fn fight(
        &self,
        out: &Path,
        threads: usize,
        is_stopped: &AtomicBool,
    ) -> Result<(RunsTable, Vec<String>), StudyError> {
        let warnings = RefCell::new(Vec::new());
        let warn = |it| warnings.borrow_mut().push(it);
        let table = batch::run_to_table(&self.spec, out, threads, is_stopped, warn)?;
        Ok((table, warnings.into_inner()))
    }
}
