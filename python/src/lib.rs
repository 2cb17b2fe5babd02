//! The compiled part of the Python package. `package/warhive/_native.pyi` gives its types.

mod arena;
mod batch;
mod battle;
mod scenario;
mod tables;

use std::time::Duration;

use pyo3::prelude::*;

/// Long work gives Python this often a chance to see a Ctrl-C.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);

/// Calls `work` without the GIL until it says that it has finished. It is to pause after
/// [`BETWEEN_SIGNALS`].
fn in_turns(py: Python, mut work: impl FnMut() -> bool + Send) -> PyResult<()> {
    while !py.detach(&mut work) {
        py.check_signals()?;
    }
    Ok(())
}

fn from_json<'py>(
    py: Python<'py>,
    text: serde_json::Result<String>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (text.expect("it is plain data"),))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arena::Arena,
        batch::batch,
        battle::{Battle, Snapshot},
        scenario::{ScenarioError, ScenarioWarning, Source, scenarios},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
