"""Many battles stepped at once, with every agent in one array. The other environments wrap it."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

from . import _native, arguments
from .arguments import Location, Overrides

SIDES = ("defenders", "aggressors")
MOST_BATTLES = 4096
# Seeds that are drawn start here, so that those below it are never trained on by chance.
FIRST_DRAWN_SEED = 2**32

Step: TypeAlias = tuple[
    NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]
]


def draw_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(FIRST_DRAWN_SEED, 2**63))


class ArrayEnv(EzPickle):
    """`num_envs` battles of one scenario. Each array has a row for each, and then for each agent.

    control: "officers" plays Generals and the officers of wings and bodies. "units" plays everyone.
    side: the only side to play, "defenders" or "aggressors". Both are played by default.
    opponent: the doctrine of the side that is not played. It makes `side` default to "defenders".
    levels: how many levels of officers to play. With 1, only Generals are.
    continuous: with "units", an action is a stick and four buttons, and not one of a list.
    seconds: the simulated length of a step. It is 5 for officers, and one tick for units.
    shaping: the weight of harm done and suffered, beside the 1 of a victory.
    autoreset: a battle that has ended begins again at its next step, which ignores its actions.
        Without this it waits for the others, and earns nothing.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scenario: Location = "pitched",
        control: Literal["officers", "units"] = "officers",
        *,
        side: str | None = None,
        opponent: str | None = None,
        levels: int | None = None,
        continuous: bool = False,
        seconds: float | None = None,
        shaping: float = 1.0,
        autoreset: bool = False,
        set: Overrides | None = None,
        what_if: str | None = None,
        threads: int | None = None,
    ) -> None:
        given = {name: it for name, it in locals().items() if name != "self"}
        EzPickle.__init__(self, **given)
        if control not in ("officers", "units"):
            raise ValueError(f'control is "officers" or "units", not {control!r}')
        if continuous and control == "officers":
            raise ValueError('continuous actions need control="units"')
        if levels is not None and control == "units":
            raise ValueError('levels needs control="officers"')
        if not isinstance(side, str | None):
            raise TypeError(f'side is "defenders" or "aggressors", not {side!r}')
        if opponent is not None:
            side = side or SIDES[0]
            other = SIDES[side.lower() == SIDES[0]]
            set = {**(set or {}), f"{other}.command.doctrine": opponent}
        if control == "officers":
            levels = 255 if levels is None else arguments.whole("levels", levels, 1, 255)
        self.num_envs = arguments.whole("num_envs", num_envs, 1, MOST_BATTLES)
        self.continuous = continuous
        self.autoreset = autoreset
        self._arena = _native.Arena(
            arguments.source(scenario, set, what_if),
            levels,
            continuous,
            side,
            seconds,
            shaping,
            self.num_envs,
            arguments.threads(threads),
        )
        agents = self._arena.agents()
        self.agents = [name for name, _, _ in agents]
        self.titles = {name: title for name, title, _ in agents}
        self.unit_ids = {name: unit for name, _, unit in agents}
        self.observation_names, self.action_names, self.state_names = self._arena.names()
        self.seconds = self._arena.seconds()
        self.rng = np.random.default_rng()

    def observation_space(self) -> spaces.Space[Any]:
        """That of one agent."""
        return _box(len(self.observation_names), _native.Arena.BOUND)

    def action_space(self) -> spaces.Space[Any]:
        """That of one agent."""
        count = len(self.action_names)
        return _box(count, 1.0) if self.continuous else spaces.Discrete(count)

    def state_space(self) -> spaces.Space[Any]:
        """That of one battle."""
        return _box(len(self.state_names), _native.Arena.BOUND)

    def reset(self, seed: int | Sequence[int | None] | None = None) -> NDArray[np.float32]:
        """Begins every battle, and returns the observations. One seed counts up for the others."""
        given: list[Any]
        if isinstance(seed, Sequence | np.ndarray):
            given = list(seed)
        else:
            given = [None if seed is None else seed + it for it in range(self.num_envs)]
        seeds = [None if it is None else arguments.seed(it) for it in given]
        if known := [it for it in seeds if it is not None]:
            self.rng = np.random.default_rng(known)
        self._arena.step([draw_seed(self.rng) if it is None else it for it in seeds], None, None)
        return self._arena.observations()

    def step(self, actions: ArrayLike) -> Step:
        """Returns the observations, rewards, terminations and truncations."""
        array = np.asarray(actions)
        shape = (self.num_envs, len(self.agents), *[len(self.action_names)] * self.continuous)
        if array.shape != shape:
            raise ValueError(f"expected actions of shape {shape}, not {array.shape}")
        if array.dtype.kind not in ("biuf" if self.continuous else "iu"):
            kind = "numbers" if self.continuous else "whole numbers"
            raise ValueError(f"actions are {kind}, not {array.dtype}")
        are_over = self.is_over()
        if all(are_over) and not self.autoreset:
            raise RuntimeError("the battle is over; call reset()")
        seeds = [draw_seed(self.rng) if it and self.autoreset else None for it in are_over]
        if self.continuous:
            self._arena.step(seeds, None, array.astype(np.float32).ravel())
        else:
            self._arena.step(seeds, array.astype(np.int64, copy=False).ravel(), None)
        observations, rewards, terminations, truncations = self._arena.outcomes()
        return observations, rewards, terminations, truncations

    def is_over(self) -> list[bool]:
        """For each battle, whether nobody is left to act."""
        return self._arena.are_over()

    def action_masks(self) -> NDArray[np.int8]:
        """A 1 for each action that is open. Whatever in an action is not open is left undone."""
        return self._arena.masks()

    def state(self) -> NDArray[np.float32]:
        """The true state, for a centralised critic."""
        return self._arena.state()

    def _index(self, index: int) -> int:
        return arguments.whole("a battle's index", index, 0, self.num_envs - 1)

    def result(self, index: int = 0) -> dict[str, Any]:
        """One battle's result so far, with the keys of `run --json` but `wall_seconds`."""
        result = self._arena.result(self._index(index))
        del result["wall_seconds"]
        return result

    def render(self, index: int = 0, size: int = 640) -> NDArray[np.uint8]:
        """One battle's whole map as rows of RGB pixels, with `size` along its longer side."""
        return self._arena.picture(self._index(index), arguments.picture_size(size))

    def save(self, path: Location, index: int = 0) -> None:
        """Writes one battle so far as a file that `warhive FILE` plays in the window."""
        self._arena.save(self._index(index), path)


def _box(size: int, bound: float) -> spaces.Space[Any]:
    return spaces.Box(-bound, bound, (size,), np.float32)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise ValueError(f'render_mode is "rgb_array" or None, not {mode!r}')
    return mode


def wrapped(scenario: Location, options: dict[str, Any], **fixed: Any) -> ArrayEnv:
    """The `ArrayEnv` of an environment that decides some of the options itself."""
    if taken := options.keys() & fixed.keys():
        raise TypeError(f"this environment has no option {taken.pop()!r}; use ArrayEnv")
    return ArrayEnv(scenario=scenario, **options, **fixed)
