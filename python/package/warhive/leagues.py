"""Generals of your own, rated against the built-in ones."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, arguments
from .arguments import Location

Order = Mapping[str, Any]
Policy = Callable[[dict[str, Any]], Order | Iterable[Order] | None]


@dataclass(frozen=True)
class ArrayPolicy:
    """A policy of `control="bodies"`, as a league's entrant.

    `act` takes rows of observations and of masks, and returns rows of actions. It is asked once in
    so many `seconds`.
    """

    act: Callable[[NDArray[np.float32], NDArray[np.int8]], ArrayLike]
    seconds: float = 60.0

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= 3600:
            raise ValueError(f"seconds is more than 0 and at most 3600, not {self.seconds}")

    def _answer(self, observation: NDArray[np.float32], mask: NDArray[np.int8]) -> Any:
        return np.asarray(self.act(observation[np.newaxis], mask[np.newaxis]))[0].tolist()


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, as Python's."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"an order cannot hold {value!r}")
    return value.tolist()


def _in_json(policy: Policy) -> Callable[[str], str]:
    def answer(situation: str) -> str:
        orders = policy(json.loads(situation))
        listed = [orders] if isinstance(orders, Mapping | str) else list(orders or [])
        # JSON has no NaN. As None, it is refused as any other value of the wrong kind is.
        return json.dumps(
            json.loads(json.dumps(listed, default=_plain), parse_constant=lambda _: None)
        )

    return answer


def league(
    entrants: Mapping[str, Policy | ArrayPolicy] | None = None,
    battles: int = 10,
    *,
    rivals: Iterable[str] = ("Balanced", "FrontalAttack", "Paper"),
    out: Location | None = None,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """Has each pair fight so many drawn battles, and returns a row for each, the best first.

    A policy takes the situation as a dict, and returns its orders, unless it is an `ArrayPolicy`.
    `rivals` are built-in entrants.
    With `out`, the games and a page are kept in that folder, and the same call resumes.
    """
    if not isinstance(entrants, Mapping | None):
        raise TypeError("entrants is a dict of names and policies; name built-in ones in rivals")
    entered: list[tuple[str, Callable[..., Any] | None, float | None]] = []
    for name, policy in (entrants or {}).items():
        if isinstance(policy, ArrayPolicy):
            entered.append((name, policy._answer, policy.seconds))
        elif callable(policy):
            entered.append((name, _in_json(policy), None))
        else:
            raise TypeError(f"the entrant {name!r} needs a function, not {policy!r}")
    names = [rivals] if isinstance(rivals, str) else list(rivals)
    return _native.league(
        [*entered, *((name, None, None) for name in names)],
        arguments.whole("battles", battles, 2, 100_000),
        out,
        arguments.threads(threads),
    )
