//! One battle, stepped without the GIL.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::{
    exceptions::{PyIndexError, PyRuntimeError, PyValueError},
    prelude::*,
    types::PyDict,
};
use warhive::{Event, RunResult, UnitId};

use crate::{
    inputs::{NamedInput, Settled},
    json::from_json,
    scenario::{self, Source},
    signals::{BETWEEN_SIGNALS, in_turns},
    tables,
};

pub fn picture<'py>(
    py: Python<'py>,
    battle: &warhive::Battle,
    size: u32,
) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let ([height, width], bytes) =
        py.detach(|| warhive_maps::picture(battle, size)).map_err(PyValueError::new_err)?;
    PyArray1::from_vec(py, bytes).reshape([height, width, 3])
}

#[pyclass(frozen, module = "warhive._native")]
pub struct Snapshot(warhive::Snapshot, Settled);

#[pyclass(module = "warhive._native")]
pub struct Battle {
    battle: warhive::Battle,
    /// Those of the last call to `step`.
    events: Vec<Event>,
    settled: Settled,
    stepping: Duration,
}

impl From<warhive::Battle> for Battle {
    fn from(battle: warhive::Battle) -> Self {
        Self { battle, events: Vec::new(), settled: Settled::default(), stepping: Duration::ZERO }
    }
}

impl Battle {
    fn id_of(&self, unit: i64) -> PyResult<UnitId> {
        let id = u32::try_from(unit).ok().filter(|&it| (it as usize) < self.battle.units().len());
        id.map(UnitId).ok_or_else(|| PyIndexError::new_err(format!("there is no unit {unit}")))
    }
}

#[pymethods]
impl Battle {
    #[new]
    fn new(py: Python, source: &Source, seed: Option<u64>) -> PyResult<Self> {
        let scenario = source.load(py)?;
        Ok(py.detach(|| warhive::Battle::new(&scenario, seed.unwrap_or(scenario.seed()))).into())
    }

    /// Fights a saved battle as far as it had gone. Also returns whether it went the same way.
    #[staticmethod]
    fn replay(
        py: Python,
        source: &Source,
        seed: u64,
        threads: Option<u16>,
    ) -> PyResult<(Self, bool)> {
        let scenario = source.0.load().map_err(|error| scenario::exception(error.into()))?;
        let mut battle = Self::from(py.detach(|| warhive::Battle::new(&scenario, seed)));
        battle.use_threads(threads);
        let (tick, hash) = scenario
            .saved
            .as_ref()
            .and_then(|it| it.reached.clone())
            .ok_or_else(|| PyValueError::new_err("this is no saved battle"))?;
        battle.step(py, Some(tick), false)?;
        let is_the_same = battle.state_hash() == hash;
        Ok((battle, is_the_same))
    }

    #[staticmethod]
    fn from_snapshot(py: Python, snapshot: &Snapshot) -> Self {
        Self {
            settled: snapshot.1.clone(),
            ..py.detach(|| warhive::Battle::from(&snapshot.0)).into()
        }
    }

    fn as_saved_battle(&self) -> ((PathBuf, String), u64) {
        (as_saved_battle(&self.battle, &self.settled), self.battle.seed())
    }

    fn use_threads(&mut self, threads: Option<u16>) {
        self.battle.use_threads(warhive_lab::machine::threads(threads));
    }

    /// With no `ticks`, it fights to the end.
    fn step(&mut self, py: Python, ticks: Option<u32>, keeps_events: bool) -> PyResult<()> {
        if self.is_over() {
            return Err(PyRuntimeError::new_err("the battle is over"));
        }
        let until = self.tick().saturating_add(ticks.unwrap_or(u32::MAX));
        self.events.clear();
        in_turns(py, || {
            let started = Instant::now();
            let is_done = |it: &Self| it.is_over() || it.tick() >= until;
            while !is_done(self) && started.elapsed() < BETWEEN_SIGNALS {
                self.battle.step();
                if keeps_events {
                    self.events.extend_from_slice(self.battle.events());
                }
            }
            self.stepping += started.elapsed();
            is_done(self)
        })
    }

    fn input(&mut self, unit: i64, input: NamedInput) -> PyResult<()> {
        if self.is_over() {
            return Err(PyRuntimeError::new_err("the battle is over"));
        }
        let input = input.resolve(&self.battle, self.id_of(unit)?)?;
        self.settled.give(&mut self.battle, input).map_err(PyValueError::new_err)
    }

    fn is_over(&self) -> bool {
        self.battle.outcome().is_some()
    }

    fn tick(&self) -> u32 {
        self.battle.tick()
    }

    fn tick_rate(&self) -> u32 {
        self.battle.tick_rate()
    }

    fn state_hash(&self) -> String {
        format!("{:016x}", self.battle.state_hash())
    }

    fn snapshot(&self, py: Python) -> Snapshot {
        Snapshot(py.detach(|| self.battle.snapshot()), self.settled.clone())
    }

    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(
            py,
            py.detach(|| serde_json::to_string(&RunResult::of(&self.battle, self.stepping))),
        )
    }

    fn observe<'py>(&self, py: Python<'py>, unit: i64) -> PyResult<Bound<'py, PyAny>> {
        let beliefs = self.battle.observe(self.id_of(unit)?);
        from_json(py, serde_json::to_string(&beliefs))
    }

    fn units<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        tables::units(py, &self.battle)
    }

    fn events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        tables::events(py, &self.events)
    }

    fn event_details<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, serde_json::to_string(&self.events))
    }

    fn picture<'py>(&self, py: Python<'py>, size: u32) -> PyResult<Bound<'py, PyArray3<u8>>> {
        picture(py, &self.battle, size)
    }
}

/// A saved battle's path and text. With no inputs it keeps the scenario's own seed, and so its hash.
fn as_saved_battle(battle: &warhive::Battle, settled: &Settled) -> (PathBuf, String) {
    let scenario = battle.scenario();
    let path = std::path::absolute(scenario.folder.join("pickled.ron")).unwrap_or_default();
    let given = battle.given_so_far().map_or(&[][..], |it| it.0);
    let seed = if given.is_empty() { scenario.seed() } else { battle.seed() };
    // Those of a saved battle that it has yet to give itself come first in their tick.
    let saved = scenario.saved_on(seed).into_iter().flat_map(|it| &it.inputs);
    let mut inputs = Vec::from_iter(saved.filter(|it| it.0 >= battle.tick()).chain(given).copied());
    inputs.sort_by_key(|it| it.0);
    let text = scenario.as_played(&path, seed, inputs, battle.tick()).to_file(
        Some(settled.reached(battle)),
        Vec::new(),
        None,
    );
    (path, text)
}
