//! What a folder's batches were asked to fight, so that a report can tell what is missing.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs, io,
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{cell::Cell, seeds::Seeds, spec::BatchSpec};
use crate::{
    batch_files::REQUESTS,
    error::StudyError,
    files::{FileKind, replace},
};

/// The version of the file's keys.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Requests {
    format: u32,
    requests: Vec<RequestedRuns>,
    /// The rows of `by_design.csv`, in order.
    #[serde(default)]
    pub design: Vec<Cell>,
}

/// Every one of these seeds, in every one of these cells.
#[derive(Serialize, Deserialize)]
struct RequestedRuns {
    seeds: Seeds,
    cells: Vec<Cell>,
}

impl Default for Requests {
    fn default() -> Self {
        Self { format: FORMAT, requests: Vec::new(), design: Vec::new() }
    }
}

impl Requests {
    /// The first release wrote no such file, so a folder may have none.
    pub fn read(folder: &Path) -> Result<Self, StudyError> {
        let path = folder.join(REQUESTS);
        let text = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            text => text.map_err(StudyError::reading(&path))?,
        };
        let name = path.display();
        let damaged =
            |error| StudyError::Refused(format!("{name} is damaged: {error}. Delete it to go on"));
        let fields: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        if fields["format"].as_u64() > Some(FORMAT.into()) {
            let why = format!("{name} needs a newer Warhive; this one reads format {FORMAT}");
            return Err(StudyError::Refused(why));
        }
        serde_json::from_value(fields).map_err(damaged)
    }

    pub fn write(&self, folder: &Path) -> Result<(), StudyError> {
        replace(&folder.join(REQUESTS), FileKind::PartOfBatch, |file| {
            serde_json::to_writer(&mut *file, self)?;
            writeln!(file)
        })
    }

    /// No earlier row is dropped. Rows that are all new follow them, and rows that are all there
    /// already, in this order, keep their numbers. Any other design is a revision, and comes first.
    fn add_design(&mut self, rows: &[Cell]) {
        let Some(first) = rows.first() else { return };
        // A design with other columns has no rows in common to keep.
        self.design.retain(|it| it.keys().eq(first.keys()));
        let new: HashSet<_> = rows.iter().collect();
        if !self.design.iter().any(|it| new.contains(it)) {
            self.design.extend_from_slice(rows);
        } else if !self.design.windows(rows.len()).any(|it| it == rows) {
            self.design.retain(|it| !new.contains(it));
            self.design.splice(..0, rows.iter().cloned());
        }
    }

    pub fn add(&mut self, spec: &BatchSpec) {
        self.add_design(&spec.design_rows);
        match self.requests.iter_mut().find(|it| it.cells == spec.cells) {
            Some(earlier) => earlier.seeds.add(&spec.seeds),
            None => self
                .requests
                .push(RequestedRuns { seeds: spec.seeds.clone(), cells: spec.cells.clone() }),
        }
    }

    /// In any cell.
    pub fn seeds(&self) -> Seeds {
        let mut all = Seeds::default();
        self.requests.iter().for_each(|it| all.add(&it.seeds));
        all
    }

    /// Takes in another shard's.
    pub fn merge(&mut self, other: Self) {
        self.requests.extend(other.requests);
    }

    /// How many of the runs that were asked for are not among these, which are by cell and seed.
    pub fn missing<T>(&self, runs: &HashMap<Cell, BTreeMap<u64, T>>) -> u64 {
        let mut wanted = HashMap::<_, Seeds>::new();
        for RequestedRuns { seeds, cells } in &self.requests {
            cells.iter().for_each(|cell| wanted.entry(cell).or_default().add(seeds));
        }
        let lacking = |(cell, seeds): (&Cell, Seeds)| {
            let done = runs.get(cell).into_iter().flat_map(BTreeMap::keys);
            seeds.count() - done.filter(|&&seed| seeds.contains(seed)).count() as u64
        };
        wanted.into_iter().map(lacking).fold(0, u64::saturating_add)
    }
}
