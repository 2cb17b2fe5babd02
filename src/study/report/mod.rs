//! Reads batch folders and survey files, and sums them up. Its types are the keys of `--json`.

mod chart;
mod metrics;
mod page;
mod plots;
mod summary;
mod tables;
mod text;

use std::{
    collections::{BTreeMap, HashMap, btree_map::Entry},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

pub use chart::is_a_plots_csv;
pub use summary::{CellSummary, Run, SurveySummary};

use super::{
    StudyError,
    batch::{Cell, Manifest, RunsCsv, compare_cells},
    survey::read_answers,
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

/// One experiment, as one release fought it. Nothing is pooled across studies.
#[derive(Serialize)]
pub struct Study {
    pub release: String,
    pub scenario: String,
    pub scenario_hash: String,
    pub swept: Vec<String>,
    pub folders: Vec<String>,
    /// Runs that were found more than once, and counted once.
    pub duplicates: u64,
    pub cells: Vec<CellSummary>,
}

struct Shards {
    manifest: Manifest,
    folders: Vec<String>,
    runs: HashMap<Cell, BTreeMap<u64, Run>>,
    duplicates: u64,
    /// Runs that were found twice, with different results.
    conflicts: u64,
}

impl Shards {
    fn add(&mut self, folder: &Path) -> Result<(), StudyError> {
        self.folders.push(folder.display().to_string());
        let read = self.manifest.each_row(folder, |row, _| {
            let seeds = self.runs.entry(row.head.sweep.clone()).or_default();
            let run = Run::new(row, folder);
            match seeds.entry(run.row.head.seed) {
                Entry::Vacant(place) => _ = place.insert(run),
                Entry::Occupied(mut first) => {
                    self.duplicates += 1;
                    match (first.get().state_hash(), run.state_hash()) {
                        (None, Some(_)) => _ = first.insert(run),
                        (Some(first), Some(second)) => self.conflicts += u64::from(first != second),
                        (_, None) => {}
                    }
                }
            }
        });
        read.map(drop)
    }

    fn merge(self) -> Study {
        let Self { manifest, folders, runs, duplicates, .. } = self;
        let Manifest { release, scenario, scenario_hash, swept, .. } = manifest;
        let outcomes = metrics::Metric::all();
        let summary = |(cell, runs): (_, BTreeMap<_, _>)| {
            CellSummary::of(cell, runs.into_values().collect(), &outcomes)
        };
        let mut cells: Vec<_> = runs.into_iter().map(summary).collect();
        cells.sort_by(|a, b| compare_cells(&a.sweep, &b.sweep));
        Study { release, scenario, scenario_hash, swept, folders, duplicates, cells }
    }
}

impl Report {
    /// A folder is a batch, and a file is a survey's answers.
    pub fn gather(paths: &[PathBuf]) -> Result<Self, StudyError> {
        let (mut all, mut answers) = (Vec::<Shards>::new(), Vec::new());
        let mut warnings = Vec::new();
        for path in paths {
            if path.is_file() {
                if super::batch::FILES.iter().any(|name| path.ends_with(name)) {
                    return Err(StudyError::Refused(format!(
                        "{} is part of a batch; name its folder",
                        path.display()
                    )));
                }
                answers.extend(read_answers(path)?);
                continue;
            }
            let manifest = Manifest::read(path)?;
            if manifest.is_edited(path) {
                warnings.push(format!(
                    "the scenario in {} has been edited, so the runs' commands open other battles",
                    path.display()
                ));
            }
            let index =
                all.iter().position(|shards| shards.manifest == manifest).unwrap_or(all.len());
            if index == all.len() {
                all.push(Shards {
                    manifest,
                    folders: Vec::new(),
                    runs: HashMap::new(),
                    duplicates: 0,
                    conflicts: 0,
                });
            }
            all[index].add(path)?;
        }
        warnings.extend(all.iter().filter(|shards| shards.conflicts > 0).map(|shards| {
            format!(
                "{} runs in {} were fought twice with different results, and the first of each is counted. Was the program changed?",
                shards.conflicts,
                shards.folders.join(", ")
            )
        }));
        answers.sort();
        answers.dedup();
        if let Some(pair) = answers.windows(2).find(|pair| pair[0].is_of_same_showing(&pair[1])) {
            warnings.push(format!(
                "`{}` rated one showing twice, with different answers, and both are counted. Did two people share a name?",
                pair[0].participant
            ));
        }
        Ok(Self {
            format: FORMAT,
            warnings,
            studies: all.into_iter().map(Shards::merge).collect(),
            surveys: SurveySummary::of(&answers),
        })
    }

    /// The one study that a single table or chart can be made of.
    pub fn only_study(&self, flag: &str) -> Result<&Study, StudyError> {
        match &self.studies[..] {
            [study] => Ok(study),
            [] => Err(StudyError::Refused(format!("{flag} needs a batch's folder"))),
            studies => Err(StudyError::Refused(format!(
                "{flag} needs the folders of one experiment and one release, and these are of {}",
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
