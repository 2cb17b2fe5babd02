//! Many battles, on all cores, into a folder that can be resumed and extended.

mod cell;
mod design;
mod elevation_copies;
mod folder;
mod idle_sweeps;
mod prepared;
mod requests;
mod row;
mod seeds;
mod shard;
mod spec;

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use warhive_scenario::Scenario;

pub use cell::{Cell, assignments, compare_cells, compare_values, values_of};
use folder::{Folder, RunsTable};
pub use idle_sweeps::idle_sweeps;
pub use prepared::{Batch, DesignSource};
pub use requests::Requests;
pub use row::{Row, RunOutput, RunsCsv};
pub use seeds::Seeds;
pub use shard::Shard;
pub use spec::{BatchSpec, Sweep};

use crate::{error::StudyError, workers::run_in_parallel};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunCounts {
    /// Runs of this batch that the folder already held.
    pub kept: u64,
    pub due: u64,
    pub fought: u64,
    pub failed: u64,
}

/// Fights the batch's runs that the folder lacks. `tell` is called at the start, and after each.
/// Setting `is_stopped` drops the battles in hand, and is an error.
pub fn run(
    spec: &BatchSpec,
    out: &Path,
    threads: usize,
    is_stopped: &AtomicBool,
    warn: impl Fn(String),
    tell: impl FnMut(RunCounts),
) -> Result<RunCounts, StudyError> {
    run_with(spec, out, threads, is_stopped, warn, tell, row::fight).map(|(count, _)| count)
}

/// The same, but it returns the batch's runs.
pub fn run_to_table(
    spec: &BatchSpec,
    out: &Path,
    threads: usize,
    is_stopped: &AtomicBool,
    warn: impl Fn(String),
) -> Result<RunsTable, StudyError> {
    run_with(spec, out, threads, is_stopped, warn, drop, row::fight)?.1.values(spec)
}

fn run_with(
    spec: &BatchSpec,
    out: &Path,
    threads: usize,
    is_stopped: &AtomicBool,
    warn: impl Fn(String),
    mut tell: impl FnMut(RunCounts),
    fight: fn(&Scenario, u64, &AtomicBool) -> RunOutput,
) -> Result<(RunCounts, Folder), StudyError> {
    let mut folder = Folder::open(out, spec, &warn)?;
    let done: Vec<_> = spec.cells.iter().map(|cell| folder.seeds(cell)).collect();
    let runs = spec.cells.iter().zip(&done).flat_map(|(cell, done)| {
        spec.seeds.iter().map(move |seed| (cell, seed, done.binary_search(&seed).is_ok()))
    });
    let runs = spec.shard.of(runs);
    let jobs = runs.clone().filter_map(|(cell, seed, is_done)| (!is_done).then_some((cell, seed)));
    let due = jobs.clone().count() as u64;
    let mut count = RunCounts { kept: runs.count() as u64 - due, due, ..RunCounts::default() };
    tell(count);

    let mut loaded = None;
    let work = move |(cell, seed)| {
        loaded.take_if(|(last, _)| *last != cell);
        let (_, scenario) = match &loaded {
            Some(loaded) => loaded,
            None => loaded.insert((cell, spec.load(out, cell)?)),
        };
        Ok(Row::of(spec, scenario, seed, cell, |scenario, seed| fight(scenario, seed, is_stopped)))
    };
    run_in_parallel(jobs, threads.min(due as usize), work, |row: Result<Row, StudyError>| {
        let row = row?;
        if is_stopped.load(Relaxed) {
            return Err(StudyError::Io("the batch was interrupted".into()));
        }
        folder.add(&row)?;
        *(if row.fought.is_some() { &mut count.fought } else { &mut count.failed }) += 1;
        tell(count);
        Ok::<_, StudyError>(())
    })?;
    folder.write_table()?;
    folder.write_by_design()?;
    folder.idle_sweeps().into_iter().for_each(warn);
    Ok((count, folder))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Report;

    #[test]
    fn a_run_that_fails_is_recorded_and_does_not_stop_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let scenario = Scenario::parse("test", "(time_limit: 1)", &[]).unwrap();
        let spec = BatchSpec::new(scenario, None, &[], "1..4".parse().unwrap()).unwrap();
        let unlucky = |scenario: &Scenario, seed, is_stopped: &AtomicBool| {
            assert!(seed != 2, "seed {seed} is unlucky");
            row::fight(scenario, seed, is_stopped)
        };
        let count =
            run_with(&spec, folder.path(), 1, &false.into(), drop, drop, unlucky).unwrap().0;
        assert_eq!(count, RunCounts { kept: 0, due: 4, fought: 3, failed: 1 });
        assert_eq!(run(&spec, folder.path(), 1, &false.into(), drop, drop).unwrap().kept, 4);

        let table = std::fs::read_to_string(folder.path().join("runs.csv")).unwrap();
        assert!(
            table
                .lines()
                .nth(2)
                .unwrap()
                .ends_with(",,seed 2 is unlucky,warhive scenario.ron --seed 2")
        );
        let report = Report::gather(&[folder.path().into()]).unwrap();
        let cell = &report.studies[0].cells[0];
        assert_eq!((cell.fought, cell.failed), (3, 1));
    }
}
