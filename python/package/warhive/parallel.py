"""The PettingZoo parallel environment."""

from array import array
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import compress
from typing import Any, TypeAlias, TypeVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from .arguments import Location
from .array_env import (
    Control,
    EnvSnapshot,
    OneBattle,
    checked_render_mode,
    reset_arguments,
    wrapped,
)

T = TypeVar("T")
Observations: TypeAlias = dict[str, NDArray[np.float32]]
Infos: TypeAlias = dict[str, dict[str, Any]]


class BattleParallelEnv(OneBattle, ParallelEnv[str, NDArray[np.float32], Any], EzPickle):
    """One battle, with an agent for each officer or each unit. It takes the options of `ArrayEnv`.

    Each agent's info has its `action_mask`, unless actions are continuous, and at the end the
    battle's `result`.
    """

    def __init__(
        self,
        scenario: Location | None = None,
        control: Control | None = None,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, scenario, control, render_mode=render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self.arrays = wrapped(scenario, options, num_envs=1, control=control, autoreset=False)
        self.metadata = {
            "name": "warhive_v0",
            "render_modes": ["rgb_array"],
            "render_fps": 10,
            "is_parallelizable": True,
        }
        self.possible_agents = list(self.arrays.agents)
        self.observation_spaces = dict.fromkeys(
            self.possible_agents, self.arrays.observation_space()
        )
        # Each has its own, because a space holds the random state that it is sampled with.
        self.action_spaces = {agent: self.arrays.action_space() for agent in self.possible_agents}
        self.state_space = self.arrays.state_space()
        self._enter([False] * len(self.possible_agents))

    def _enter(self, is_in: list[bool]) -> None:
        self.agents = list(compress(self.possible_agents, is_in))
        self._is_in, self._rows = is_in, np.flatnonzero(is_in)
        # Most values are the same from step to step, and a dict is copied much sooner than built.
        self._falses = dict.fromkeys(self.agents, False)
        self._zeros = dict.fromkeys(self.agents, 0.0)
        self._masks = np.full((len(is_in), len(self.arrays.action_names)), -1, np.int8)
        self._last_infos: Infos = {agent: {} for agent in self.agents}

    def _let_go(self, rows: list[int]) -> None:
        for row in rows:
            agent, self._is_in[row] = self.possible_agents[row], False
            del self._falses[agent], self._zeros[agent], self._last_infos[agent]
        self.agents, self._rows = list(self._falses), np.flatnonzero(self._is_in)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def _by_agent(self, values: Iterable[T]) -> dict[str, T]:
        by_agent: dict[str, Any] = self._falses.copy()
        by_agent.update(zip(self.agents, values, strict=True))
        return by_agent

    def _observations(self, observations: NDArray[np.float32]) -> Observations:
        """Each is a view of its row."""
        return self._by_agent(compress(observations[0], self._is_in))

    def _infos(self) -> Infos:
        if not self.arrays.continuous:
            masks = self.arrays.action_masks()[0]
            masks.flags.writeable = False
            # As one item to a row, which is compared several times as soon.
            whole = f"V{masks.shape[1]}"
            changed = (masks.view(whole) != self._masks.view(whole)).nonzero()[0]
            for row in changed.tolist():
                if self._is_in[row]:
                    mask = self.arrays.mask_to_sample(masks[row])
                    self._last_infos[self.possible_agents[row]]["action_mask"] = mask
            self._masks = masks
        return self._by_agent(map(dict.copy, self._last_infos.values()))

    def _sparse(self, values: NDArray[Any], usual: dict[str, T]) -> dict[str, T]:
        by_agent = usual.copy()
        for row in values.nonzero()[1].tolist():
            if self._is_in[row]:
                by_agent[self.possible_agents[row]] = values.item(row)
        return by_agent

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        observations = self.arrays.reset(seed, **reset_arguments(options))
        self._enter([True] * len(self.possible_agents))
        return self._observations(observations), self._infos()

    def restore(self, snapshot: EnvSnapshot) -> tuple[Observations, Infos]:
        """Goes back, or on, to a snapshot, and returns the observations and the infos there."""
        observations, _, terminations, truncations = self.arrays.restore(snapshot)
        self._enter((~(terminations[0] | truncations[0])).tolist())
        return self._observations(observations), self._infos()

    def _listed(self, actions: Mapping[str, Any]) -> list[Any]:
        if not isinstance(actions, Mapping):
            raise TypeError("actions is a dict, with an action for each agent")
        if len(actions) > len(self.agents) and (others := actions.keys() - self.action_spaces):
            raise ValueError(f"there is no agent {others.pop()!r}")
        try:
            return list(map(actions.__getitem__, self.agents))
        except KeyError as missing:
            raise ValueError(f"there is no action for {missing.args[0]}") from None

    def _stacked(self, listed: list[Any]) -> NDArray[Any]:
        shape = self.arrays.action_shape
        if not shape:
            # Several times as quick as NumPy, and it takes nothing but whole numbers.
            with suppress(TypeError, OverflowError):
                return np.frombuffer(array("q", listed), np.int64)
        with suppress(ValueError):
            if (given := np.array(listed)).shape[1:] == shape:
                return given
        wrong = next(place for place, it in enumerate(listed) if np.shape(it) != shape)
        found = np.shape(listed[wrong])
        raise ValueError(f"the action of {self.agents[wrong]} has shape {found}, not {shape}")

    def _as_array(self, actions: Mapping[str, Any]) -> NDArray[Any]:
        given = self._stacked(self._listed(actions))
        if len(given) == len(self.possible_agents):
            return given[np.newaxis]
        everyone = np.zeros((1, len(self.possible_agents), *given.shape[1:]), given.dtype)
        everyone[0, self._rows] = given
        return everyone

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise RuntimeError("no battle is going on; call reset()")
        observations, rewards, terminations, truncations = self.arrays.step(self._as_array(actions))
        infos = self._infos()
        step = (
            self._observations(observations),
            self._sparse(rewards, self._zeros),
            self._sparse(terminations, self._falses),
            self._sparse(truncations, self._falses),
            infos,
        )
        is_out = (terminations | truncations)[0, self._rows]
        if is_out.any():
            self._let_go(self._rows[is_out].tolist())
        if not self.agents:
            result = self.arrays.result()
            for info in infos.values():
                info["result"] = result
        return step
