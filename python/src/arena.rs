//! Episodes for learning agents, as arrays with a row for each battle.

use std::{path::PathBuf, sync::Arc};

use numpy::{Element, PyArray1, PyArray3, PyArrayDyn, PyArrayMethods, PyReadonlyArray1};
use pyo3::{
    exceptions::{PyIndexError, PyRuntimeError, PyValueError},
    prelude::*,
    types::PyDict,
};
use warhive_learn::{Actions, Control, Episode, Game, Setup, played_sides};

use crate::{
    battle::picture,
    fought::Fought,
    json::from_json,
    scenario::exception,
    signals::{BETWEEN_SIGNALS, in_turns},
    tables,
};

/// An arena's rules of play, in one scenario.
#[pyclass(frozen, module = "warhive._native")]
pub struct Variant(Arc<Game>);

#[pyclass(frozen, module = "warhive._native")]
pub struct ArenaSnapshot(warhive_learn::ArenaSnapshot);

#[pyclass(module = "warhive._native")]
pub struct Arena(warhive_learn::Arena);

impl Arena {
    fn episodes(&self) -> PyResult<Vec<&Episode>> {
        self.0.episodes().map_err(PyRuntimeError::new_err)
    }

    fn episode(&self, index: usize) -> PyResult<&Episode> {
        let episode = self.episodes()?.get(index).copied();
        episode.ok_or_else(|| PyIndexError::new_err(format!("there is no battle {index}")))
    }

    /// One array from each episode's part, with a row for each battle and agent.
    fn gather<'py, T: Element + Copy>(
        &self,
        py: Python<'py>,
        width: Option<usize>,
        part: fn(&Episode) -> &[T],
    ) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
        let parts: Vec<_> = self.episodes()?.into_iter().map(part).collect();
        let shape: Vec<_> =
            [parts.len(), self.0.game.agents.len()].into_iter().chain(width).collect();
        PyArray1::from_vec(py, parts.concat()).reshape(shape)
    }
}

#[pymethods]
impl Arena {
    #[classattr]
    const BOUND: f32 = Game::BOUND;

    /// `control` is `officers`, `bodies` or `units`.
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are the environment's options")]
    fn new(
        py: Python,
        fought: Fought,
        control: &str,
        levels: u8,
        is_continuous: bool,
        side: Option<String>,
        seconds: Option<f32>,
        shaping: f32,
        count: usize,
        threads: Option<u16>,
    ) -> PyResult<Self> {
        let control = match control {
            "officers" => Control::Officers { levels },
            "bodies" => Control::Bodies,
            _ => Control::Units { is_continuous },
        };
        let sides = played_sides(side.as_deref()).map_err(PyValueError::new_err)?;
        let setup = Setup { battles: fought.load(py, &sides)?, control, sides, seconds, shaping };
        let game = py.detach(|| Game::new(setup)).map_err(PyValueError::new_err)?;
        Ok(Self(warhive_learn::Arena::new(game, count, warhive_lab::machine::threads(threads))))
    }

    /// Each one's name, title and unit, in the first battle.
    fn agents(&self) -> Vec<(String, String, u32)> {
        let game = &self.0.games()[0];
        let agents =
            self.0.episodes().map_or_else(|_| game.agents.clone(), |all| all[0].agents(game));
        agents.into_iter().map(|it| (it.name, it.title, it.id.0)).collect()
    }

    /// How many each part of an action has to choose from.
    fn choices(&self) -> Vec<usize> {
        self.0.game.choices.clone()
    }

    /// Of the numbers in an observation, the actions, and the numbers in a state.
    fn names(&self) -> [&[String]; 3] {
        let game = &self.0.game;
        [&game.observation_names, &game.action_names, &game.state_names]
    }

    fn seconds(&self) -> f32 {
        self.0.game.seconds
    }

    /// With nothing `fought`, it is the arena's own.
    fn variant(&self, py: Python, fought: Option<Fought>) -> PyResult<Variant> {
        let Some(fought) = fought else { return Ok(Variant(self.0.game.clone())) };
        let battles = fought.load(py, self.0.game.sides())?;
        let game =
            py.detach(|| self.0.game.with_battles(battles)).map_err(PyValueError::new_err)?;
        Ok(Variant(game.into()))
    }

    /// Each battle that has a variant and a seed begins afresh.
    fn reset(&mut self, py: Python, starts: Vec<Option<(PyRef<Variant>, u64)>>) -> PyResult<()> {
        let starts =
            Vec::from_iter(starts.into_iter().map(|it| it.map(|(it, seed)| (it.0.clone(), seed))));
        py.detach(|| self.0.reset(&starts)).map_err(PyValueError::new_err)?;
        in_turns(py, || self.0.advance(BETWEEN_SIGNALS))
    }

    fn snapshot(&self, py: Python) -> PyResult<ArenaSnapshot> {
        py.detach(|| self.0.snapshot()).map(ArenaSnapshot).map_err(PyRuntimeError::new_err)
    }

    fn restore(&mut self, py: Python, snapshot: &ArenaSnapshot) -> PyResult<()> {
        py.detach(|| self.0.restore(&snapshot.0)).map_err(PyValueError::new_err)
    }

    fn units<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyDict>> {
        tables::units(py, &self.episode(index)?.battle)
    }

    fn events<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyDict>> {
        tables::events(py, &self.episode(index)?.events)
    }

    /// A battle with a seed begins afresh, and the others take the choices or the controls.
    fn step(
        &mut self,
        py: Python,
        seeds: Vec<Option<u64>>,
        choices: Option<PyReadonlyArray1<i64>>,
        controls: Option<PyReadonlyArray1<f32>>,
    ) -> PyResult<()> {
        // Copied, since another thread may write to the arrays once the GIL is released.
        let (choices, controls) =
            (choices.map(|it| it.as_array().to_vec()), controls.map(|it| it.as_array().to_vec()));
        let actions =
            choices.as_deref().map(Actions::Choices).or(controls.as_deref().map(Actions::Controls));
        py.detach(|| self.0.begin(&seeds, actions)).map_err(PyValueError::new_err)?;
        in_turns(py, || self.0.advance(BETWEEN_SIGNALS))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        self.gather(py, Some(self.0.game.observation_names.len()), |it| &it.observations)
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i8>>> {
        self.gather(py, Some(self.0.game.action_names.len()), |it| &it.masks)
    }

    /// The observations, rewards, terminations and truncations of the last step.
    fn outcomes<'py>(&self, py: Python<'py>) -> PyResult<[Bound<'py, PyAny>; 4]> {
        Ok([
            self.observations(py)?.into_any(),
            self.gather(py, None, |it| &it.rewards)?.into_any(),
            self.gather(py, None, |it| &it.terminations)?.into_any(),
            self.gather(py, None, |it| &it.truncations)?.into_any(),
        ])
    }

    fn are_over(&self) -> PyResult<Vec<bool>> {
        Ok(self.episodes()?.into_iter().map(Episode::is_over).collect())
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let values = py.detach(|| self.0.state()).map_err(PyRuntimeError::new_err)?;
        PyArray1::from_vec(py, values)
            .reshape(vec![self.0.games().len(), self.0.game.state_names.len()])
    }

    fn result<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, serde_json::to_string(&self.episode(index)?.result()))
    }

    fn picture<'py>(
        &self,
        py: Python<'py>,
        index: usize,
        size: u32,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        picture(py, &self.episode(index)?.battle, size)
    }

    fn save(&self, index: usize, path: PathBuf) -> PyResult<()> {
        self.episode(index)?.save(&path).map_err(exception)
    }
}
