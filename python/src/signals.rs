//! Lets Python see a Ctrl-C during long work.

use std::time::Duration;

use pyo3::prelude::*;

/// Long work gives Python this often a chance to see a Ctrl-C.
pub const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);

/// Calls `work` without the GIL until it says that it has finished. It is to pause after
/// [`BETWEEN_SIGNALS`].
pub fn in_turns(py: Python, mut work: impl FnMut() -> bool + Send) -> PyResult<()> {
    while !py.detach(&mut work) {
        py.check_signals()?;
    }
    Ok(())
}
