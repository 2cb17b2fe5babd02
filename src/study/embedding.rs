//! What a program in another language needs beyond the public API: the command line's warnings, its
//! batches, and a battle as text.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use super::{
    StudyError,
    batch::{self, BatchSpec, Design, Table, assignments},
};
use crate::{
    scenario::{Scenario, ScenarioError, ScenarioSource},
    sim::Battle,
};

/// A scenario, and what in it can have no effect.
pub fn load(source: &ScenarioSource) -> Result<(Scenario, Vec<String>), ScenarioError> {
    let source = source.read()?;
    let scenario = source.load()?;
    let cautions = scenario.saved.iter().filter_map(|it| it.caution());
    let warnings = source.warnings().iter().map(ToString::to_string).chain(cautions).collect();
    Ok((scenario, warnings))
}

/// A battle that has had no inputs but its scenario's, as a saved battle's path and text. That
/// keeps the scenario's own seed, and so its hash.
pub fn as_saved_battle(battle: &Battle) -> (PathBuf, String) {
    let scenario = battle.scenario();
    let path = std::path::absolute(scenario.folder.join("pickled.ron")).unwrap_or_default();
    let inputs = scenario.saved.as_ref().map_or(Vec::new(), |it| it.inputs.clone());
    let reached = (battle.tick(), format!("{:016x}", battle.state_hash()));
    let text = scenario.to_saved_battle(&path, scenario.seed(), Some(reached), inputs);
    (path, text)
}

/// The tick at which a saved battle was saved, and the hash that it had there.
pub fn reached(scenario: &Scenario) -> Option<(u32, String)> {
    scenario.saved.as_ref()?.reached.clone()
}

/// Where a design comes from.
pub enum DesignSource {
    /// A CSV file.
    File(PathBuf),
    /// The text of one.
    Text(String),
}

/// A batch that has been checked.
pub struct Batch {
    spec: BatchSpec,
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
        let source = source.read()?;
        let scenario = source.load()?;
        let seeds = seeds.parse().map_err(|why| StudyError::Refused(format!("seeds: {why}")))?;
        let sweep = |it: &String| {
            it.parse().map_err(|why| StudyError::Refused(format!("sweep {it}: {why}")))
        };
        let sweeps = sweeps.iter().map(sweep).collect::<Result<Vec<_>, _>>()?;
        let design = design.map(|it| match it {
            DesignSource::File(path) => Design::open(&path, &scenario),
            DesignSource::Text(text) => {
                Design::parse("the design, counting its header as row 1", &text, &scenario)
            }
        });
        let design = design.transpose()?;
        let spec = BatchSpec::new(scenario, design.as_ref(), &sweeps, seeds)?;
        let warnings = source.warnings_when_swept(spec.cells.iter().map(assignments));
        Ok(Self { spec, warnings: warnings.iter().map(ToString::to_string).collect() })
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
    ) -> Result<(Table, Vec<String>), StudyError> {
        let warnings = RefCell::new(Vec::new());
        let warn = |it| warnings.borrow_mut().push(it);
        let table = batch::run_to_table(&self.spec, out, threads, is_stopped, warn)?;
        Ok((table, warnings.into_inner()))
    }
}
