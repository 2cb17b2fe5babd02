//! Scenarios, with their errors as exceptions and their warnings as warnings.

use std::path::PathBuf;

use pyo3::{
    create_exception,
    exceptions::{PyOSError, PyUserWarning, PyValueError},
    prelude::*,
};
use warhive::{Scenario, ScenarioSource};
use warhive_lab::StudyError;

create_exception!(warhive, ScenarioError, PyValueError, "A scenario or a design cannot be used.");
create_exception!(
    warhive,
    ScenarioWarning,
    PyUserWarning,
    "Something in a scenario has no effect."
);

pub fn exception(error: StudyError) -> PyErr {
    match error {
        StudyError::Refused(why) => ScenarioError::new_err(format!("error: {why}")),
        StudyError::Scenario(error) => ScenarioError::new_err(error.to_string()),
        StudyError::Io(why) => PyOSError::new_err(why),
    }
}

pub fn warn(py: Python, warnings: &[String]) -> PyResult<()> {
    let warn = py.import("warnings")?.getattr("warn")?;
    // The third argument points it at whoever called the package.
    warnings
        .iter()
        .try_for_each(|it| warn.call1((it, py.get_type::<ScenarioWarning>(), 2)).map(drop))
}

/// A file, a built-in or some text, with overrides.
#[pyclass(frozen, module = "warhive._native")]
pub struct Source(pub ScenarioSource);

#[pymethods]
impl Source {
    #[new]
    fn new(
        location: PathBuf,
        text: Option<String>,
        overrides: Vec<String>,
        what_if: Option<&str>,
    ) -> Self {
        let source = match text {
            Some(text) => ScenarioSource::from_text(&location.to_string_lossy(), text),
            None => ScenarioSource::new(location),
        };
        Self(what_if.into_iter().fold(source.with(overrides), ScenarioSource::with_what_if))
    }
}

impl Source {
    pub fn load(&self, py: Python) -> PyResult<Scenario> {
        self.load_warning_of(py, |_| true)
    }

    pub fn load_warning_of(
        &self,
        py: Python,
        is_wanted: impl Fn(&warhive::ScenarioWarning) -> bool + Send,
    ) -> PyResult<Scenario> {
        let loaded = py.detach(|| load_with_warnings(&self.0, is_wanted));
        let (scenario, warnings) = loaded.map_err(|error| exception(error.into()))?;
        warn(py, &warnings)?;
        Ok(scenario)
    }
}

/// A scenario, and what in it can have no effect.
fn load_with_warnings(
    source: &ScenarioSource,
    is_wanted: impl Fn(&warhive::ScenarioWarning) -> bool,
) -> Result<(Scenario, Vec<String>), warhive::ScenarioError> {
    let source = source.open()?;
    let scenario = source.load()?;
    let cautions = warhive_story::recording_ignored_warning(&scenario);
    let warnings = source.warnings().into_iter().filter(is_wanted).map(|it| it.to_string());
    Ok((scenario, warnings.chain(cautions).collect()))
}

/// The names of the built-in scenarios.
#[pyfunction]
pub fn scenarios() -> Vec<&'static str> {
    ScenarioSource::built_in_names()
}
