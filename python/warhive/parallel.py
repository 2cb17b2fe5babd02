"""The PettingZoo parallel environment."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from .arguments import Location
from .array_env import ArrayEnv, checked_render_mode

T = TypeVar("T")
Observations: TypeAlias = dict[str, NDArray[np.float32]]
Infos: TypeAlias = dict[str, dict[str, Any]]


@lru_cache(maxsize=4096)
def _mask(flags: bytes) -> NDArray[np.int8]:
    """Most agents have the same one, so they share an array that cannot be written to."""
    return np.frombuffer(flags, np.int8)


class BattleParallelEnv(ParallelEnv[str, NDArray[np.float32], Any], EzPickle):
    """One battle, with an agent for each officer or each unit. It takes the options of `ArrayEnv`.

    Each agent's info has its `action_mask`, unless actions are continuous, and at the end the
    battle's `result`.
    """

    def __init__(
        self,
        scenario: Location = "pitched",
        control: Literal["officers", "units"] = "officers",
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, scenario, control, render_mode=render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self.arrays = ArrayEnv(1, scenario, control, autoreset=False, **options)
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
        # A slice spares each step a copy, for as long as nobody has fallen.
        self._rows = slice(None) if all(is_in) else np.flatnonzero(is_in)
        self._falses = dict.fromkeys(self.agents, False)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def _by_agent(self, values: Iterable[T]) -> dict[str, T]:
        return dict(zip(self.agents, values, strict=True))

    def _infos(self) -> Infos:
        if self.arrays.continuous:
            return {agent: {} for agent in self.agents}
        masks = self.arrays.action_masks()[0, self._rows]
        rows = masks.view(f"V{masks.shape[1]}").ravel().tolist()
        return self._by_agent([{"action_mask": mask} for mask in map(_mask, rows)])

    def _flags(self, flags: NDArray[np.bool_]) -> dict[str, bool]:
        own = flags[0, self._rows]
        return self._by_agent(own.tolist()) if own.any() else self._falses.copy()

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        observations = self.arrays.reset(seed)
        self._enter([True] * len(self.possible_agents))
        return self._by_agent(observations[0]), self._infos()

    def _as_array(self, actions: Mapping[str, Any]) -> NDArray[Any]:
        if not isinstance(actions, Mapping):
            raise TypeError("actions is a dict, with an action for each agent")
        shape = self.action_spaces[self.agents[0]].shape or ()
        if len(actions) > len(self.agents) and (
            others := actions.keys() - self.action_spaces.keys()
        ):
            raise ValueError(f"there is no agent {others.pop()!r}")
        try:
            given = np.array(list(map(actions.__getitem__, self.agents)))
        except KeyError as missing:
            raise ValueError(f"there is no action for {missing.args[0]}") from None
        except ValueError:
            given = np.empty(())
        if given.shape != (len(self.agents), *shape):
            agent = next(it for it in self.agents if np.shape(actions[it]) != shape)
            raise ValueError(
                f"the action of {agent} has shape {np.shape(actions[agent])}, not {shape}"
            )
        array = np.zeros((1, len(self.possible_agents), *shape), given.dtype)
        array[0, self._rows] = given
        return array

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise RuntimeError("no battle is going on; call reset()")
        observations, rewards, terminations, truncations = self.arrays.step(self._as_array(actions))
        infos = self._infos()
        step = (
            self._by_agent(observations[0, self._rows]),
            self._by_agent(rewards[0, self._rows].tolist()),
            self._flags(terminations),
            self._flags(truncations),
            infos,
        )
        is_in = ~(terminations[0] | truncations[0])
        if np.count_nonzero(is_in) < len(self.agents):
            self._enter(is_in.tolist())
        if not self.agents:
            result = self.arrays.result()
            for info in infos.values():
                info["result"] = result
        return step

    def state(self) -> NDArray[np.float32]:
        return self.arrays.state().ravel()

    def render(self) -> NDArray[np.uint8] | None:
        return self.arrays.render() if self.render_mode else None
