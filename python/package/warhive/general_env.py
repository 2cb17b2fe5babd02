"""The Gymnasium environments, in which one General fights a built-in one."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import arguments
from .arguments import Location
from .array_env import ArrayEnv, checked_render_mode, draw_seed, wrapped

Observation: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]

RENDERING = {"render_modes": ["rgb_array"], "render_fps": 10}


def _generals(scenario: Location, side: str, options: dict[str, Any], **fixed: Any) -> ArrayEnv:
    if side is None:
        raise TypeError('side is "defenders" or "aggressors"; parallel_env plays both')
    return wrapped(scenario, options, control="officers", side=side, levels=1, **fixed)


class GeneralEnv(gymnasium.Env[Observation, int], EzPickle):
    """One side's General. It takes the options of `ArrayEnv`.

    The info has his `action_mask`, and at the end the battle's `result`.
    """

    metadata = RENDERING

    def __init__(
        self,
        scenario: Location = "pitched",
        *,
        side: str = "defenders",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, scenario, side=side, render_mode=render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self.arrays = _generals(scenario, side, options, num_envs=1, autoreset=False)
        self.observation_space = self.arrays.observation_space()
        self.action_space = self.arrays.action_space()

    def action_masks(self) -> NDArray[np.int8]:
        """A 1 for each action that is open, by the name that Stable-Baselines3 looks for."""
        return self.arrays.action_masks().ravel()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        seed = None if seed is None else arguments.seed(seed)
        super().reset(seed=seed)
        observations = self.arrays.reset(draw_seed(self.np_random) if seed is None else seed)
        return observations.ravel(), {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        if np.shape(action) != ():
            raise ValueError(f"an action is one whole number, not of shape {np.shape(action)}")
        observations, reward, terminated, truncated = self.arrays.step([[action]])
        info: Info = {"action_mask": self.action_masks()}
        if self.arrays.is_over()[0]:
            info["result"] = self.arrays.result()
        return observations.ravel(), reward.item(), terminated.item(), truncated.item(), info

    def state(self) -> NDArray[np.float32]:
        """The true state, for a centralised critic."""
        return self.arrays.state().ravel()

    def render(self) -> Any:
        return self.arrays.render() if self.render_mode else None


class GeneralVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]], EzPickle):
    """`num_envs` of `GeneralEnv`, stepped at once on threads."""

    def __init__(
        self,
        num_envs: int = 1,
        scenario: Location = "pitched",
        *,
        side: str = "defenders",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, num_envs, scenario, side=side, render_mode=render_mode, **options)
        self.metadata = {**RENDERING, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = checked_render_mode(render_mode)
        self.arrays = _generals(scenario, side, options, num_envs=num_envs, autoreset=True)
        self.num_envs = self.arrays.num_envs
        self.single_observation_space = self.arrays.observation_space()
        self.single_action_space = self.arrays.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def action_masks(self) -> NDArray[np.int8]:
        """For each battle, a 1 for each action that is open."""
        return self.arrays.action_masks()[:, 0]

    def _info(self) -> Info:
        info: Info = {}
        masks = self.action_masks()
        for index, is_over in enumerate(self.arrays.is_over()):
            ending = {"result": self.arrays.result(index)} if is_over else {}
            self._add_info(info, {"action_mask": masks[index], **ending}, index)
        return info

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: each battle begins again when it ends")
        return self.arrays.reset(seed)[:, 0], self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        if np.shape(actions) != (self.num_envs,):
            raise ValueError(
                f"expected actions of shape {(self.num_envs,)}, not {np.shape(actions)}"
            )
        observations, rewards, terminated, truncated = self.arrays.step(np.expand_dims(actions, 1))
        return observations[:, 0], rewards[:, 0], terminated[:, 0], truncated[:, 0], self._info()

    def state(self) -> NDArray[np.float32]:
        """For each battle the true state, for a centralised critic."""
        return self.arrays.state()

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self.arrays.render, range(self.num_envs))) if self.render_mode else None
