"""One battle: fight it whole, or step it and look inside."""

import pickle
import warnings
import zlib
from copy import deepcopy
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, arguments
from .arguments import Location, Overrides
from .tables import as_table

MOST_TICKS = 2**32 - 1


class _Recorded:
    """A pickled battle that this build fights differently. It can be read as it was."""

    VERSION = 1

    def __init__(self, pickled: "_Pickled") -> None:
        self.pickled = pickled
        self._kept: dict[str, Any] = pickle.loads(zlib.decompress(pickled[3]["packed"]))

    @classmethod
    def keep(cls, battle: _native.Battle) -> dict[str, Any]:
        names = ("tick", "tick_rate", "is_over", "state_hash", "result", "units", "events")
        kept = {name: getattr(battle, name)() for name in (*names, "event_details")}
        return {"version": cls.VERSION, "packed": zlib.compress(pickle.dumps(kept), 1)}

    def use_threads(self, threads: int | None) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._kept:
            raise RuntimeError(
                "this battle was pickled under other rules, so it can only be read as it was."
                " Make a new Battle to fight it by these"
            )
        return lambda: deepcopy(self._kept[name])


_Pickled: TypeAlias = tuple[str, str, int, dict[str, Any]]


def _pickled(battle: _native.Battle | _Recorded) -> _Pickled:
    """A saved battle and how it stands, each of which carries the version of its own format."""
    if isinstance(battle, _Recorded):
        return battle.pickled
    (path, text), seed = battle.as_saved_battle()
    return str(path), text, seed, _Recorded.keep(battle)


def _unpickled(state: tuple[Any, ...], threads: int | None) -> _native.Battle | _Recorded:
    path, text, seed, *kept = state
    if kept and kept[0]["version"] > _Recorded.VERSION:
        raise _native.ScenarioError("this pickle needs a newer Warhive")
    try:
        source = _native.Source(path, text, [], None)
        battle, is_the_same = _native.Battle.replay(source, seed, threads)
    except _native.ScenarioError:
        if not kept:
            raise
        is_the_same = False
    if is_the_same:
        return battle
    what = "can only be read as it was" if kept else "has been fought anew"
    why = "this battle has gone differently since it was pickled, by other rules or on other ground"
    warnings.warn(f"{why}. It {what}", _native.ScenarioWarning, stacklevel=2)
    return _Recorded((path, text, seed, kept[0])) if kept else battle


class Snapshot:
    """A battle at one tick, from `Battle.snapshot`."""

    def __init__(self, native: _native.Snapshot | _Recorded) -> None:
        self._native = native

    @classmethod
    def _of(cls, battle: _native.Battle | _Recorded) -> "Snapshot":
        return cls(battle if isinstance(battle, _Recorded) else battle.snapshot())

    def _battle(self) -> _native.Battle | _Recorded:
        if isinstance(self._native, _Recorded):
            return self._native
        return _native.Battle.from_snapshot(self._native)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Snapshot":
        return self

    def __getstate__(self) -> _Pickled:
        return _pickled(self._battle())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._native = self._of(_unpickled(state, threads=None))._native


class Battle:
    """A battle that goes on only when it is stepped.

    `scenario` is a RON file or the name of a built-in. `set` overrides its fields, as `--set` does.
    The same release, scenario and seed give the same battle on any number of `threads`.

    A pickle holds the scenario, the inputs and the tick, and is fought again as it is loaded. If
    it then goes differently, the battle is given as it was pickled, and cannot be stepped.
    """

    def __init__(
        self,
        scenario: Location = "raid",
        seed: int | None = None,
        *,
        set: Overrides | None = None,
        what_if: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._threads = arguments.threads(threads)
        source = arguments.source(scenario, set, what_if)
        self._hold(_native.Battle(source, None if seed is None else arguments.seed(seed)))

    def _hold(self, native: _native.Battle | _Recorded) -> None:
        # A recorded one answers what it can, and refuses the rest.
        self._native = cast(_native.Battle, native)
        native.use_threads(self._threads)

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._native.tick()

    @property
    def tick_rate(self) -> int:
        """Ticks in a simulated second."""
        return self._native.tick_rate()

    @property
    def seconds(self) -> float:
        """Simulated seconds so far."""
        return self.tick / self.tick_rate

    @property
    def is_over(self) -> bool:
        """Whether it has ended."""
        return self._native.is_over()

    @property
    def state_hash(self) -> str:
        """A hash of the whole state, in hexadecimal."""
        return self._native.state_hash()

    def step(self, ticks: int = 1) -> None:
        """Runs so many ticks, or until the end. It is an error once the battle is over."""
        self._native.step(arguments.whole("ticks", ticks, 0, MOST_TICKS), True)

    def finish(self) -> dict[str, Any]:
        """Fights to the end, and returns the result."""
        if not self.is_over:
            self._native.step(None, True)
        return self.result()

    def result(self) -> dict[str, Any]:
        """The keys of `warhive run --json`. Its `ending` is "stopped" until the battle is over."""
        return self._native.result()

    def units(self) -> NDArray[np.void]:
        """Every unit as it truly is, living or dead, as a structured array in the order of ids."""
        return as_table(self._native.units())

    def events(self) -> NDArray[np.void]:
        """What happened in the last `step` or `finish`, as a structured array."""
        return as_table(self._native.events())

    def event_details(self) -> list[dict[str, Any]]:
        """The same events, with every key that `--events` gives them."""
        return self._native.event_details()

    def observe(self, unit: int) -> dict[str, Any]:
        """What an officer, or any other unit, believes."""
        return self._native.observe(unit)

    def take_command(self, officer: int) -> None:
        """Makes an officer's decisions yours, from the next tick until he is released."""
        self._native.input(officer, {"is_taken": True})

    def release(self, unit: int) -> None:
        """Hands a unit back to its own mind."""
        self._native.input(unit, {"is_taken": False})

    def place(
        self,
        officer: int,
        group: str | None,
        at: ArrayLike,
        facing: ArrayLike,
        *,
        frontage: float | None = None,
        gait: str = "march",
    ) -> None:
        """Has an officer send a body to a place. With no group, it is his troops in none."""
        post = {
            "at": arguments.pair("at", at),
            "facing": arguments.pair("facing", facing),
            "frontage": None if frontage is None else float(frontage),
            "gait": str(gait),
        }
        self._native.input(officer, {"group": arguments.name(group), **post})

    def task(
        self, officer: int, group: str, name: str, facing: ArrayLike, frontage: float | None = None
    ) -> None:
        """Has an officer give a body a task, such as "attack". `facing` is his army's."""
        task = {"task": str(name), "group": str(group), "frontage": frontage}
        self._native.input(officer, task | {"facing": arguments.pair("facing", facing)})

    def manoeuvre(self, officer: int, name: str) -> None:
        """Has an officer's staff carry out a manoeuvre."""
        self._native.input(officer, {"manoeuvre": str(name)})

    def order(
        self,
        officer: int,
        name: str,
        *,
        group: str | None = None,
        place: ArrayLike | None = None,
        priority: float = 5.0,
    ) -> None:
        """Has an officer send an order, such as "Retreat". A plan can go to one group alone."""
        where = None if place is None else arguments.pair("place", place)
        details = {"group": arguments.name(group), "place": where, "priority": float(priority)}
        self._native.input(officer, {"order": str(name), **details})

    def intervene(self, unit: int, deed: str, count: int = 1) -> None:
        """`deed` is Kill, Wound, CutMessages, RestoreMessages, or Reinforce by `count` more."""
        count = arguments.whole("count", count, 1, 1000)
        self._native.input(unit, {"deed": str(deed), "count": count})

    def drive(
        self,
        unit: int,
        stick: ArrayLike = (0, 0),
        *,
        strike: bool = False,
        strike_hard: bool = False,
        guard: bool = False,
        work: bool = False,
    ) -> None:
        """Takes a unit over, and holds its controls so. At length 1 the stick is a run."""
        buttons = [bool(it) for it in (strike, strike_hard, guard, work)]
        self._native.input(unit, {"stick": arguments.pair("stick", stick), "buttons": buttons})

    def render(self, size: int = 640) -> NDArray[np.uint8]:
        """The whole map as rows of RGB pixels, with `size` along its longer side."""
        return self._native.picture(arguments.picture_size(size))

    def snapshot(self) -> Snapshot:
        """Copies the whole state."""
        return Snapshot._of(self._native)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or on, to a snapshot of this or any other battle."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"expected a Snapshot, not {snapshot!r}")
        self._hold(snapshot._battle())

    def __copy__(self) -> "Battle":
        copy = object.__new__(type(self))
        copy._threads = self._threads
        copy.restore(self.snapshot())
        return copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "Battle":
        return self.__copy__()

    def __getstate__(self) -> tuple[Any, ...]:
        path, text, seed, kept = _pickled(self._native)
        return path, text, seed, self._threads, kept

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._threads = state[3]
        self._hold(_unpickled((*state[:3], *state[4:]), self._threads))

    def __repr__(self) -> str:
        return f"<warhive.Battle at tick {self.tick}{', over' * self.is_over}>"


def run(
    scenario: Location = "raid",
    seed: int | None = None,
    *,
    set: Overrides | None = None,
    what_if: str | None = None,
    ticks: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Fights a battle to its end, or for `ticks`, and returns the keys of `warhive run --json`."""
    battle = Battle(scenario, seed, set=set, what_if=what_if, threads=threads)
    last = None if ticks is None else arguments.whole("ticks", ticks, 0, MOST_TICKS)
    battle._native.step(last, False)
    return battle.result()
