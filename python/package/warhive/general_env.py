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
from .array_env import (
    ArrayEnv,
    EnvSnapshot,
    OneBattle,
    checked_render_mode,
    draw_seed,
    reset_arguments,
    wrapped,
)

Observation: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]

RENDERING = {"render_modes": ["rgb_array"], "render_fps": 10}


def _generals(
    scenario: Location | None, side: str, options: dict[str, Any], **fixed: Any
) -> ArrayEnv:
    if side is None:
        raise TypeError('side is "defenders" or "aggressors"; parallel_env plays both')
    if options.get("task") is None and options.get("control") != "bodies":
        fixed |= {"control": "officers", "levels": 1}
    return wrapped(scenario, options, side=side, **fixed)


class GeneralEnv(OneBattle, gymnasium.Env[Observation, Any], EzPickle):
    """One side's General. It takes the options of `ArrayEnv`.

    The info has his `action_mask`, and at the end the battle's `result`.
    """

    metadata = RENDERING

    def __init__(
        self,
        scenario: Location | None = None,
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
        seed = draw_seed(self.np_random) if seed is None else seed
        observation = self.arrays.reset(seed, **reset_arguments(options)).ravel()
        # So that a snapshot holds what later seeds are drawn with.
        self.arrays.rng = self.np_random
        return observation, self._info()

    def restore(self, snapshot: EnvSnapshot) -> tuple[Observation, Info]:
        """Goes back, or on, to a snapshot, and returns the observation and the info there."""
        observation = self.arrays.restore(snapshot)[0].ravel()
        self.np_random = self.arrays.rng
        return observation, self._info()

    def _info(self) -> Info:
        ending = {"result": self.arrays.result()} if self.arrays.is_over()[0] else {}
        return {"action_mask": self.arrays.mask_to_sample(self.action_masks()), **ending}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if np.shape(action) != (shape := self.arrays.action_shape):
            wanted = f"of shape {shape}" if shape else "one whole number"
            raise ValueError(f"an action is {wanted}, not of shape {np.shape(action)}")
        observations, reward, terminated, truncated = self.arrays.step([[action]])
        info = self._info()
        return observations.ravel(), reward.item(), terminated.item(), truncated.item(), info


class GeneralVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]], EzPickle):
    """`num_envs` of `GeneralEnv`, stepped at once on threads."""

    def __init__(
        self,
        num_envs: int = 1,
        scenario: Location | None = None,
        *,
        side: str = "defenders",
        render_mode: str | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        own = {"side": side, "render_mode": render_mode, "autoreset_mode": autoreset_mode}
        EzPickle.__init__(self, num_envs, scenario, **own, **options)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**RENDERING, "autoreset_mode": self.autoreset_mode}
        autoreset = self.autoreset_mode == AutoresetMode.NEXT_STEP
        self.render_mode = checked_render_mode(render_mode)
        self.arrays = _generals(scenario, side, options, num_envs=num_envs, autoreset=autoreset)
        self.num_envs = self.arrays.num_envs
        self.single_observation_space = self.arrays.observation_space()
        self.single_action_space = self.arrays.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def action_masks(self) -> NDArray[np.int8]:
        """For each battle, a 1 for each action that is open."""
        return self.arrays.action_masks()[:, 0]

    def _own_info(self, index: int, masks: NDArray[np.int8], is_over: bool) -> Info:
        ending = {"result": self.arrays.result(index)} if is_over else {}
        return {"action_mask": self.arrays.mask_to_sample(masks[index]), **ending}

    def _info(self) -> Info:
        info: Info = {}
        masks = self.action_masks()
        for index, is_over in enumerate(self.arrays.is_over()):
            self._add_info(info, self._own_info(index, masks, is_over), index)
        return info

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        given = reset_arguments(options, "reset_mask")
        mask = given.pop("reset_mask", None)
        return self.arrays.reset(seed, mask=mask, **given)[:, 0], self._info()

    def snapshot(self) -> EnvSnapshot:
        """Copies every battle, for `restore`."""
        return self.arrays.snapshot()

    def restore(self, snapshot: EnvSnapshot) -> tuple[Observation, Info]:
        """Goes back, or on, to a snapshot, and returns the observations and the infos there."""
        return self.arrays.restore(snapshot)[0][:, 0], self._info()

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each battle, what that method or attribute of a `GeneralEnv` would give."""
        battles = range(self.num_envs)
        match name:
            case "action_masks" | "state":
                return tuple(getattr(self, name)(*args, **kwargs))
            case "units" | "events" | "result":
                return tuple(getattr(self.arrays, name)(it, *args, **kwargs) for it in battles)
            case "render":
                return self.render() or (None,) * self.num_envs
            case "observation_space" | "action_space":
                return (getattr(self, f"single_{name}"),) * self.num_envs
            case "render_mode" | "metadata" | "spec":
                return (getattr(self, name),) * self.num_envs
        raise AttributeError(f"a battle of this environment has no {name!r} to call")

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """The same as `call`."""
        return self.call(name)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        if np.shape(actions) != (shape := (self.num_envs, *self.arrays.action_shape)):
            raise ValueError(f"expected actions of shape {shape}, not {np.shape(actions)}")
        observations, rewards, terminated, truncated = self.arrays.step(np.expand_dims(actions, 1))
        finals: dict[int, Info] = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and any(self.arrays.is_over()):
            masks = self.action_masks()
            for it in np.flatnonzero(self.arrays.is_over()).tolist():
                final = self._own_info(it, masks, is_over=True)
                finals[it] = {"final_obs": observations[it, 0], "final_info": final}
            observations = self.arrays.restart_finished()
        info = self._info()
        for it, final in finals.items():
            self._add_info(info, final, it)
        return observations[:, 0], rewards[:, 0], terminated[:, 0], truncated[:, 0], info

    def state(self) -> NDArray[np.float32]:
        """For each battle the true state, for a centralised critic."""
        return self.arrays.state()

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self.arrays.render, range(self.num_envs))) if self.render_mode else None
