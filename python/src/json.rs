//! Turns JSON text into Python values.

use pyo3::prelude::*;

pub fn from_json<'py>(
    py: Python<'py>,
    text: serde_json::Result<String>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (text.expect("it is plain data"),))
}
