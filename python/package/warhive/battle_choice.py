"""What an environment fights: a scenario, or a set of a benchmark task's battles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias

from . import _native, arguments
from .arguments import Location, Overrides

SIDES = ("defenders", "aggressors")
Dial: TypeAlias = float | Mapping[str, float | None]


def _by_side(name: str, dial: Dial | None, played: Sequence[str]) -> list[float | None]:
    """One number is for the sides that are played."""
    given = dial if isinstance(dial, Mapping) else dict.fromkeys(played, dial)
    if unknown := given.keys() - SIDES:
        raise ValueError(f'{name} is for "defenders" or "aggressors", not {unknown.pop()!r}')
    return [None if (it := given.get(side)) is None else float(it) for side in SIDES]


@dataclass(frozen=True)
class BattleChoice:
    """Whatever is `None` has not been chosen."""

    scenario: Location | None = None
    what_if: str | None = None
    set: Overrides | None = None
    task: str | None = None
    split: str | None = None
    delay: Dial | None = None
    loss: Dial | None = None

    def over(self, own: "BattleChoice") -> "BattleChoice":
        """A reset's choice, on top of its environment's."""
        if self.scenario is not None:
            own = BattleChoice(set=own.set)
        elif self.task is not None:
            own = replace(own, scenario=None, what_if=None)
        chosen = {name: it for name, it in vars(self).items() if it is not None}
        if isinstance(self.set, Mapping):
            chosen["set"] = {**(own.set or {}), **self.set}
        return replace(own, **chosen)

    def native(self, played: Sequence[str]) -> _native.Source | dict[str, Any]:
        if self.task is None:
            if (self.split, self.delay, self.loss) != (None, None, None):
                raise ValueError("split, delay and loss need a task; a scenario takes set=")
            return arguments.source(self.scenario or "pitched", self.set, self.what_if)
        return self.native_task(played)

    def native_task(self, played: Sequence[str]) -> dict[str, Any]:
        if (self.scenario, self.what_if) != (None, None):
            raise ValueError("a task draws its own battles, and takes no scenario or what_if")
        return {
            "task": str(self.task),
            "split": str(self.split or "train"),
            "delay": _by_side("delay", self.delay, played),
            "loss": _by_side("loss", self.loss, played),
            "overrides": arguments.assignments(self.set),
        }


CHOICES = tuple(it.name for it in fields(BattleChoice))
