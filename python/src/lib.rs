//! The compiled part of the Python package. `package/warhive/_native.pyi` gives its types.

mod arena;
mod batch;
mod battle;
mod fought;
mod inputs;
mod json;
mod league;
mod scenario;
mod signals;
mod tables;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arena::{Arena, ArenaSnapshot, Variant},
        batch::batch,
        battle::{Battle, Snapshot},
        fought::{task_scenario, tasks},
        league::league,
        scenario::{ScenarioError, ScenarioWarning, Source, scenarios},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
