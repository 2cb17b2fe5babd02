"""Many battles stepped at once, with every agent in one array. The other environments wrap it."""

import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

from . import _native, arguments
from .arguments import Location, Overrides
from .battle_choice import CHOICES, SIDES, BattleChoice, Dial
from .tables import as_table

MOST_BATTLES = 4096
# Seeds that are drawn start here, so that those below it are never trained on by chance.
FIRST_DRAWN_SEED = 2**32

Control: TypeAlias = Literal["officers", "bodies", "units"]
Step: TypeAlias = tuple[
    NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]
]


def draw_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(FIRST_DRAWN_SEED, 2**63))


@dataclass(frozen=True)
class EnvSnapshot:
    """Every battle of an environment at one step, from its `snapshot`."""

    _native: _native.ArenaSnapshot
    _rng: np.random.Generator

    def __deepcopy__(self, memo: dict[int, Any]) -> "EnvSnapshot":
        return self


class ArrayEnv(EzPickle):
    """`num_envs` battles. Each array has a row for each, and then for each agent.

    scenario: a file or a built-in. It is "pitched" unless a task is given.
    task: one of `warhive.tasks()`, whose battles are drawn by their seeds from the `split` "train"
        or "test". `delay` and `loss` are its dials, for each 100 m that a message goes. Each is a
        number for the sides that are played, or a dict with one for each side.
    control: "officers" plays Generals and the officers of wings and bodies. "bodies" plays Generals
        who give each body a task, and is a task's. "units" plays everyone.
    side: the only side to play, "defenders" or "aggressors". Both are played by default.
    opponent: the doctrine of the side that is not played. It makes `side` default to "defenders".
    levels: how many levels of officers to play. With 1, only Generals are.
    continuous: with "units", an action is a stick and four buttons, and not one of a list.
    seconds: the simulated length of a step. It is 5, 60 and one tick for the three controls.
    shaping: the weight of harm done and suffered, beside the 1 of a victory.
    autoreset: a battle that has ended begins again at its next step, which ignores its actions.
        Without this it waits for the others, and earns nothing.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scenario: Location | None = None,
        control: Control | None = None,
        *,
        task: str | None = None,
        split: str | None = None,
        delay: Dial | None = None,
        loss: Dial | None = None,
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
        control = control or ("officers" if task is None else "bodies")
        if control not in get_args(Control):
            raise ValueError(f'control is "officers", "bodies" or "units", not {control!r}')
        if continuous and control != "units":
            raise ValueError('continuous actions need control="units"')
        if levels is not None and control != "officers":
            raise ValueError('levels needs control="officers"')
        if not isinstance(side, str | None):
            raise TypeError(f'side is "defenders" or "aggressors", not {side!r}')
        if opponent is not None:
            side = side or SIDES[0]
            other = SIDES[side.lower() == SIDES[0]]
            set = {**(set or {}), f"{other}.command.doctrine": opponent}
        self.num_envs = arguments.whole("num_envs", num_envs, 1, MOST_BATTLES)
        self.continuous = continuous
        self.autoreset = autoreset
        self._played = [it for it in SIDES if side is None or it == side.lower()]
        self._choice = BattleChoice(scenario, what_if, set, task, split, delay, loss)
        self._arena = _native.Arena(
            self._choice.native(self._played),
            control,
            255 if levels is None else arguments.whole("levels", levels, 1, 255),
            continuous,
            side,
            seconds,
            shaping,
            self.num_envs,
            arguments.threads(threads),
        )
        self.agents = [name for name, _, _ in self._arena.agents()]
        self.choices = self._arena.choices()
        self.observation_names, self.action_names, self.state_names = self._arena.names()
        self.seconds = self._arena.seconds()
        self.action_shape = self.action_space().shape or ()
        self.rng = np.random.default_rng()

    @property
    def titles(self) -> dict[str, str]:
        """What each agent is, in the first battle."""
        return {name: title for name, title, _ in self._arena.agents()}

    @property
    def unit_ids(self) -> dict[str, int]:
        """Each agent's unit, in the first battle."""
        return {name: unit for name, _, unit in self._arena.agents()}

    def observation_space(self) -> spaces.Space[Any]:
        """That of one agent."""
        return _box(len(self.observation_names), _native.Arena.BOUND)

    def action_space(self) -> spaces.Space[Any]:
        """That of one agent."""
        if self.continuous:
            return _box(len(self.action_names), 1.0)
        if len(self.choices) > 1:
            return spaces.MultiDiscrete(self.choices)
        return spaces.Discrete(self.choices[0])

    def mask_to_sample(self, mask: NDArray[np.int8]) -> Any:
        """One agent's mask, as `sample` of its space takes it."""
        if len(self.choices) > 1:
            return tuple(np.split(mask, np.cumsum(self.choices)[:-1]))
        return mask

    def state_space(self) -> spaces.Space[Any]:
        """That of one battle."""
        return _box(len(self.state_names), _native.Arena.BOUND)

    def _for_each(self, name: str, value: Any) -> list[Any]:
        if not isinstance(value, Sequence | np.ndarray) or isinstance(value, str):
            return [value] * self.num_envs
        if len(value) != self.num_envs:
            raise ValueError(f"there must be one {name} for each battle, not {len(value)}")
        return list(value)

    def _variant(self, choice: BattleChoice) -> _native.Variant:
        is_own = all(it is None for it in vars(choice).values())
        return self._arena.variant(
            None if is_own else choice.over(self._choice).native(self._played)
        )

    def reset(
        self,
        seed: int | Sequence[int | None] | None = None,
        *,
        mask: ArrayLike | None = None,
        scenario: Location | Sequence[Location | None] | None = None,
        set: Overrides | Sequence[Overrides | None] | None = None,
        what_if: str | Sequence[str | None] | None = None,
        task: str | Sequence[str | None] | None = None,
        split: str | Sequence[str | None] | None = None,
        delay: Dial | Sequence[Dial | None] | None = None,
        loss: Dial | Sequence[Dial | None] | None = None,
    ) -> NDArray[np.float32]:
        """Begins every battle, or those in `mask`, and returns the observations of all.

        One seed counts up for the others. Each of the other options is for all, or a list with one
        for each. They hold until that battle's next `reset`, and `set` adds to the environment's
        own.
        """
        wanted = np.ones(self.num_envs, bool) if mask is None else np.asarray(mask)
        if wanted.shape != (self.num_envs,) or wanted.dtype != np.bool_:
            raise ValueError(f"a mask has a truth for each of the {self.num_envs} battles")
        if not wanted.all():
            self.is_over()  # It raises if the rest have yet to begin.
        places = np.flatnonzero(wanted).tolist()
        given = self._for_each("seed", seed)
        if not isinstance(seed, Sequence | np.ndarray | None):
            given = [first + it for it, first in enumerate(given)]
        known = {it: arguments.seed(given[it]) for it in places if given[it] is not None}

        named = zip(CHOICES, (scenario, what_if, set, task, split, delay, loss), strict=True)
        each = zip(*(self._for_each(*it) for it in named), strict=True)
        choices = [BattleChoice(*it) for it in each]
        # Loading is slow, so battles that are alike share it.
        distinct = {repr(choices[it]): choices[it] for it in places}
        variants = {key: self._variant(choice) for key, choice in distinct.items()}

        rng = np.random.default_rng(list(known.values())) if known else self.rng
        starts = {
            it: (variants[repr(choices[it])], known[it] if it in known else draw_seed(rng))
            for it in places
        }
        self._arena.reset([starts.get(it) for it in range(self.num_envs)])
        self.rng = rng
        return self._arena.observations()

    def restart_finished(self) -> NDArray[np.float32]:
        """Begins again each battle that has ended, as it was set. Returns all the observations."""
        self._arena.step([draw_seed(self.rng) if it else None for it in self.is_over()], None, None)
        return self._arena.observations()

    def snapshot(self) -> EnvSnapshot:
        """Copies every battle, and the random state that later seeds are drawn with."""
        return EnvSnapshot(self._arena.snapshot(), deepcopy(self.rng))

    def restore(self, snapshot: EnvSnapshot) -> Step:
        """Goes back, or on, to a snapshot. Returns what the step before it did."""
        if not isinstance(snapshot, EnvSnapshot):
            raise TypeError(f"expected an environment's snapshot, not {snapshot!r}")
        self._arena.restore(snapshot._native)
        self.rng = deepcopy(snapshot._rng)
        return self._outcomes()

    def step(self, actions: ArrayLike) -> Step:
        """Returns the observations, rewards, terminations and truncations."""
        array = np.asarray(actions)
        shape = (self.num_envs, len(self.agents), *self.action_shape)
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
        return self._outcomes()

    def _outcomes(self) -> Step:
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

    def units(self, index: int = 0) -> NDArray[np.void]:
        """Every unit of one battle as it truly is, as `Battle.units` gives them."""
        return as_table(self._arena.units(self._index(index)))

    def events(self, index: int = 0) -> NDArray[np.void]:
        """What happened in one battle's last step, as `Battle.events` gives it."""
        return as_table(self._arena.events(self._index(index)))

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


def reset_arguments(options: Mapping[str, Any] | None, *more: str) -> dict[str, Any]:
    """Those of a reset's `options` that it knows."""
    known = (*CHOICES, *more)
    for name in (options or {}).keys() - known:
        # Not an error, since wrappers and PettingZoo's own test pass options of their own.
        words = f"reset has no option {name!r}. It takes {', '.join(known)}"
        warnings.warn(words, _native.ScenarioWarning, stacklevel=3)
    return {name: it for name, it in (options or {}).items() if name in known}


class OneBattle:
    """What the environments of one battle have in common."""

    arrays: ArrayEnv
    render_mode: str | None

    def state(self) -> NDArray[np.float32]:
        """The true state, for a centralised critic."""
        return self.arrays.state().ravel()

    def units(self) -> NDArray[np.void]:
        """Every unit as it truly is, as a structured array."""
        return self.arrays.units()

    def events(self) -> NDArray[np.void]:
        """What happened in the last step, as a structured array."""
        return self.arrays.events()

    def snapshot(self) -> EnvSnapshot:
        """Copies the episode, for `restore`."""
        return self.arrays.snapshot()

    def render(self) -> Any:
        return self.arrays.render() if self.render_mode else None


def wrapped(scenario: Location | None, options: dict[str, Any], **fixed: Any) -> ArrayEnv:
    """The `ArrayEnv` of an environment that decides some of the options itself."""
    if taken := options.keys() & fixed.keys():
        raise TypeError(f"this environment has no option {taken.pop()!r}; use ArrayEnv")
    return ArrayEnv(scenario=scenario, **options, **fixed)
