"""Python's values, as the command line would have them."""

import json
import operator
import os
from collections.abc import Mapping
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from . import _native

Location: TypeAlias = str | os.PathLike[str]
Overrides: TypeAlias = Mapping[str, Any]

LARGEST_SEED = 2**64 - 1


def ron(value: Any) -> str:
    """A value as `--set` takes it. A string is RON already, so "Bold" and "Hold(30)" both work."""
    return value if isinstance(value, str) else _nested(value)


def _nested(value: Any) -> str:
    match value:
        case np.generic() | np.ndarray():
            return _nested(value.tolist())
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case None | int() | float():
            return str(value)
        case str() | os.PathLike():
            return json.dumps(os.fspath(value), ensure_ascii=False)
        case Mapping():
            return "{" + ", ".join(f"{_nested(k)}: {_nested(v)}" for k, v in value.items()) + "}"
        case tuple():
            return "(" + ", ".join(map(_nested, value)) + ")"
        case list():
            return "[" + ", ".join(map(_nested, value)) + "]"
    raise TypeError(f"a scenario has no place for a {type(value).__name__}: {value!r}")


def assignments(overrides: Overrides | None) -> list[str]:
    if not isinstance(overrides, Mapping | None):
        raise TypeError('set maps each path to its value, as in {"morale.enabled": True}')
    return [f"{path}={ron(value)}" for path, value in (overrides or {}).items()]


def source(scenario: Location, overrides: Overrides | None, what_if: str | None) -> _native.Source:
    return _native.Source(scenario, None, assignments(overrides), what_if)


def whole(name: str, value: SupportsIndex, least: int, most: int) -> int:
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} is a whole number, not {value!r}")
    if not least <= operator.index(value) <= most:
        raise ValueError(f"{name} runs from {least} to {most}, not {value}")
    return operator.index(value)


def pair(name: str, value: Any) -> list[float]:
    if np.shape(value) != (2,):
        raise ValueError(f"{name} is two numbers, east and north, not {value!r}")
    return [float(it) for it in value]


def name(value: str | None) -> str | None:
    return None if value is None else str(value)


def seed(value: SupportsIndex) -> int:
    return whole("a seed", value, 0, LARGEST_SEED)


def threads(value: int | None) -> int | None:
    return None if value is None else whole("threads", value, 1, 256)


def picture_size(value: int) -> int:
    return whole("a picture's size", value, 16, 4096)
