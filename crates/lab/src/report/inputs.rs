//! Sorts the paths that a report is given into batches, survey answers and strays, and merges them.

use std::{
    collections::{BTreeMap, HashMap, btree_map::Entry},
    path::{Path, PathBuf},
};

use super::{
    FORMAT, Report, Study, metrics,
    summary::{CellSummary, Run, SurveySummary},
};
use crate::{
    batch::{Cell, Requests, Seeds, compare_cells, idle_sweeps},
    batch_files::{FILES, Manifest, is_a_batch},
    error::StudyError,
    survey::{Answer, not_answers, read_answers},
};

enum ReportInput {
    Batch(Manifest),
    Answers(Vec<Answer>),
    /// Such as a scheduler's log. It comes with what is wrong, should there be nothing else.
    Stray(Option<StudyError>),
}

impl ReportInput {
    fn read(path: &Path) -> Result<Self, StudyError> {
        if !path.is_file() {
            return match Manifest::read(path) {
                Err(why) if path.is_dir() && !is_a_batch(path) => Ok(Self::Stray(Some(why))),
                manifest => manifest.map(Self::Batch),
            };
        }
        if FILES.iter().any(|name| path.ends_with(name)) {
            let why = format!("{} is part of a batch; name its folder", path.display());
            return Ok(Self::Stray(Some(StudyError::Refused(why))));
        }
        let is_empty = path.metadata().is_ok_and(|it| it.len() == 0);
        let stray = || Self::Stray((!is_empty).then(|| not_answers(path)));
        Ok(read_answers(path)?.map_or_else(stray, Self::Answers))
    }
}

struct Shards {
    manifest: Manifest,
    folders: Vec<String>,
    runs: HashMap<Cell, BTreeMap<u64, Run>>,
    requests: Requests,
    /// Those that each folder holds or was asked for.
    seeds: Vec<Seeds>,
    duplicates: u64,
    /// Runs that were found twice, with different results.
    conflicts: u64,
}

impl Shards {
    fn new(manifest: Manifest) -> Self {
        let (folders, runs, requests, seeds) = Default::default();
        Self { manifest, folders, runs, requests, seeds, duplicates: 0, conflicts: 0 }
    }

    fn add(&mut self, folder: &Path) -> Result<(), StudyError> {
        self.folders.push(folder.display().to_string());
        let (requests, mut held) = (Requests::read(folder)?, Vec::new());
        self.manifest.each_row(folder, |row, _| {
            held.push(row.head.seed);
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
        })?;
        let mut seeds = requests.seeds();
        seeds.add(&held.into_iter().collect());
        self.seeds.push(seeds);
        self.requests.merge(requests);
        Ok(())
    }

    /// The seeds that a shard would have had, where the folders were given their seeds by hand.
    fn seeds_between(&self) -> Seeds {
        let spans: Vec<_> = self.seeds.iter().filter_map(Seeds::span).collect();
        let mut spanned = Seeds::default();
        spans.iter().for_each(|it| spanned.add(&it.clone().into()));
        let Some(all) = spanned.span() else { return spanned };
        // Shards of one size that start a whole number of shards in have lost the first.
        let size = self.seeds[0].count();
        let are_alike = spans.len() > 1 && self.seeds.iter().all(|it| it.count() == size);
        let first = match all.start().checked_rem(size) {
            Some(0 | 1) if are_alike && size == 1 => 1.min(*all.start()),
            Some(first @ (0 | 1)) if are_alike => first,
            _ => *all.start(),
        };
        spanned.gaps(first, *all.end())
    }

    fn warnings(&self) -> Vec<String> {
        let (folders, mut warnings) = (self.folders.join(", "), Vec::new());
        if let missing @ 1.. = self.requests.missing(&self.runs) {
            let runs = if missing == 1 { "run is" } else { "runs are" };
            warnings.push(format!(
                "the batch in {folders} is incomplete: {missing} {runs} missing. The same `warhive batch` command resumes it, and if it was split, every shard must be named here"
            ));
        }
        let between = self.seeds_between();
        if between.count() > 0 {
            let seeds = between.in_brief();
            warnings.push(format!(
                "a shard seems to be missing: none of {folders} has the seeds {seeds}"
            ));
        }
        let counts = || self.runs.values().map(BTreeMap::len);
        if let (Some(least), Some(most)) = (counts().min(), counts().max())
            && least < most
            && self.folders.len() > 1
            && self.requests.missing(&self.runs) == 0
        {
            warnings.push(format!("a shard may be missing: the cells in {folders} have from {least} to {most} runs each"));
        }
        if self.conflicts > 0 {
            warnings.push(format!(
                "{} runs in {folders} were fought twice with different results, and the first of each is counted. Was the program changed?",
                self.conflicts
            ));
        }
        warnings.extend(idle_sweeps(&self.runs, |run| run.row.state_hash()));
        warnings
    }

    fn merge(self) -> Study {
        let missing = self.requests.missing(&self.runs);
        let Self { manifest, folders, runs, duplicates, .. } = self;
        let Manifest { release, rules, scenario, scenario_hash, swept, .. } = manifest;
        let seeds = runs.values().flat_map(BTreeMap::keys).copied().collect();
        let outcomes = metrics::Metric::all();
        let summary = |(cell, runs): (_, BTreeMap<_, _>)| {
            CellSummary::of(cell, runs.into_values().collect(), &outcomes)
        };
        let mut cells: Vec<_> = runs.into_iter().map(summary).collect();
        cells.sort_by(|a, b| compare_cells(&a.sweep, &b.sweep));
        Study {
            release,
            rules,
            scenario,
            scenario_hash,
            swept,
            seeds,
            folders,
            duplicates,
            missing,
            cells,
        }
    }
}

impl Report {
    /// A folder is a batch, and a file is a survey's answers.
    pub fn gather(paths: &[PathBuf]) -> Result<Self, StudyError> {
        let (mut all, mut answers) = (Vec::<Shards>::new(), Vec::new());
        let (mut warnings, mut strays) = (Vec::new(), Vec::new());
        for path in paths {
            let name = path.display();
            match ReportInput::read(path)? {
                ReportInput::Answers(more) => answers.extend(more),
                ReportInput::Stray(why) => {
                    warnings.push(format!(
                        "skipped {name}, which is neither a batch's folder nor a survey's answers"
                    ));
                    strays.push(why);
                }
                ReportInput::Batch(manifest) => {
                    if manifest.is_edited(path) {
                        warnings.push(format!(
                            "the scenario in {name} has been edited, so the runs' commands open other battles"
                        ));
                    }
                    let known = all.iter().position(|shards| shards.manifest == manifest);
                    let index = known.unwrap_or(all.len());
                    all.extend(known.is_none().then(|| Shards::new(manifest)));
                    all[index].add(path)?;
                }
            }
        }
        if strays.len() == paths.len() {
            strays.into_iter().flatten().next().map_or(Ok(()), Err)?;
            // Empty files alone are surveys that nobody has sat yet.
            warnings.clear();
        }
        warnings.extend(all.iter().flat_map(Shards::warnings));
        for (index, Shards { manifest, folders, .. }) in all.iter().enumerate() {
            let but_for_rules = |it: &&Shards| {
                Manifest { rules: manifest.rules.clone(), ..it.manifest.clone() } == *manifest
            };
            if let Some(other) = all[..index].iter().find(but_for_rules) {
                warnings.push(format!(
                    "{} and {} were fought by builds with different rules, and are not pooled",
                    other.folders[0], folders[0]
                ));
            }
        }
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
}
