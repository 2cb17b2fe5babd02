//! A batch, fought on other threads while this one watches for Ctrl-C.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use pyo3::prelude::*;
use warhive_lab::{
    batch::{Batch, DesignSource},
    machine::battles_at_once,
};

use crate::{
    json::from_json,
    scenario::{Source, exception, warn},
    signals::{BETWEEN_SIGNALS, in_turns},
};

/// Returns the names of the columns, and the rows.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are the command's flags")]
pub fn batch<'py>(
    py: Python<'py>,
    source: &Source,
    seeds: &str,
    sweeps: Vec<String>,
    design_file: Option<PathBuf>,
    design_text: Option<String>,
    out: PathBuf,
    threads: Option<u16>,
) -> PyResult<Bound<'py, PyAny>> {
    let design = design_file.map(DesignSource::File).or(design_text.map(DesignSource::Text));
    let batch = py.detach(|| Batch::new(&source.0, seeds, &sweeps, design)).map_err(exception)?;
    warn(py, &batch.warnings)?;
    let (threads, is_stopped, caller) = (
        battles_at_once(threads, batch.most_units(), |note| eprintln!("{note}")),
        AtomicBool::new(false),
        thread::current(),
    );
    let (waited, fought) = thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let fought = batch.fight(&out, threads, &is_stopped);
            caller.unpark();
            fought
        });
        let waited = in_turns(py, || {
            thread::park_timeout(BETWEEN_SIGNALS);
            worker.is_finished()
        });
        is_stopped.store(true, Relaxed);
        (waited, py.detach(|| worker.join()))
    });
    waited?;
    let (table, warnings) =
        fought.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(exception)?;
    warn(py, &warnings)?;
    from_json(py, serde_json::to_string(&table))
}
