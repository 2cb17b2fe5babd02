//! What an environment fights: a scenario, or a set of a task's battles.

use pyo3::{exceptions::PyValueError, prelude::*};
use warhive::Side;
use warhive_learn::{Battles, Dials, TASKS, TaskBattles};

use crate::scenario::{Source, exception};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ChosenTask {
    task: String,
    split: String,
    /// For each side.
    delay: [Option<f32>; 2],
    loss: [Option<f32>; 2],
    overrides: Vec<String>,
}

#[derive(FromPyObject)]
pub enum Fought<'py> {
    Scenario(Bound<'py, Source>),
    Task(ChosenTask),
}

impl ChosenTask {
    fn battles(&self, played: &[Side]) -> PyResult<TaskBattles> {
        let (Self { task, split, delay, loss, overrides }, usual) = (self, Dials::default());
        let dials = [0, 1].map(|it| Dials {
            delay: delay[it].unwrap_or(usual.delay),
            loss: loss[it].unwrap_or(usual.loss),
        });
        TaskBattles::new(task, split, played, dials, overrides).map_err(PyValueError::new_err)
    }
}

impl Fought<'_> {
    pub fn load(&self, py: Python, played: &[Side]) -> PyResult<Battles> {
        let chosen = match self {
            Self::Scenario(source) => return Ok(Battles::One(source.get().load(py)?)),
            Self::Task(chosen) => chosen,
        };
        let battles = chosen.battles(played)?;
        // The task's own settings include some that it has no use for in this battle.
        Source(battles.source(0)).load_warning_of(py, |it| it.is_about(&chosen.overrides))?;
        Ok(Battles::Drawn(battles))
    }
}

/// The names of the benchmark's tasks, from the simplest.
#[pyfunction]
pub fn tasks() -> Vec<&'static str> {
    TASKS.iter().map(|it| it.name).collect()
}

/// The text of the scenario that a seed draws, with nobody played.
#[pyfunction]
pub fn task_scenario(py: Python, task: ChosenTask, seed: u64) -> PyResult<String> {
    let source = task.battles(&[])?.source(seed);
    Ok(py.detach(|| source.load()).map_err(|it| exception(it.into()))?.to_ron().into())
}
