"""Many battles on all cores, as rows for a DataFrame."""

import csv
import io
import os
import tempfile
from collections.abc import Iterable, Mapping, Sized
from typing import Any

from . import _native, arguments
from .arguments import Location, Overrides


def _seeds(seeds: int | str | Iterable[int]) -> str:
    match seeds:
        case str():
            return seeds
        case range(step=1) if seeds:
            return f"{arguments.seed(seeds[0])}..{arguments.seed(seeds[-1])}"
        case Iterable():
            return ",".join(str(arguments.seed(seed)) for seed in seeds)
    return str(arguments.seed(seeds))


def _sweep(path: str, values: Iterable[Any]) -> str:
    if not isinstance(values, Iterable):
        raise TypeError(f"a sweep gives each path a list of values, and {path} has {values!r}")
    listed = values if isinstance(values, str) else ",".join(map(arguments.ron, values))
    return f"{path}={listed}"


def _table(design: Any) -> tuple[list[str], list[Iterable[Any]]]:
    """The paths, and then the rows."""
    if not hasattr(design, "items"):
        rows = list(design)
        if not all(isinstance(row, Mapping) for row in rows):
            raise TypeError("a design needs a path for each column: use a DataFrame, or dicts")
        paths = list(dict.fromkeys(path for row in rows for path in row))
        return paths, [[row.get(path, "") for path in paths] for row in rows]
    columns = [column for _, column in design.items()]
    if any(isinstance(column, str) or not isinstance(column, Sized) for column in columns):
        raise TypeError("each column of a design is a list of values")
    if len(set(map(len, columns))) > 1:
        raise ValueError("the columns of a design must be equally long")
    return list(design), list(zip(*columns, strict=True))


def _as_csv(design: Any) -> str:
    paths, rows = _table(design)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [paths, *(map(arguments.ron, it) for it in rows)]
    )
    return text.getvalue()


def batch(
    scenario: Location,
    seeds: int | str | Iterable[int],
    *,
    set: Overrides | None = None,
    what_if: str | None = None,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    design: Any = None,
    out: Location | None = None,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """Fights every seed in every cell, and returns the rows of `runs.csv` for `pandas.DataFrame`.

    `sweep` gives values for each path, which make a grid. `design` gives one cell in each row: it
    is a CSV file, a DataFrame or a list of dicts, and the rows come back in its order. With `out`,
    the runs are kept in that folder, and the same call resumes.
    """
    source = arguments.source(scenario, set, what_if)
    sweeps = [_sweep(path, values) for path, values in (sweep or {}).items()]
    is_named = isinstance(design, str | os.PathLike | None)
    file, text = (design, None) if is_named else (None, _as_csv(design))
    with tempfile.TemporaryDirectory(prefix="warhive-") as scratch:
        folder = scratch if out is None else out
        names, rows = _native.batch(
            source, _seeds(seeds), sweeps, file, text, folder, arguments.threads(threads)
        )
    return [dict(zip(names, row, strict=True)) for row in rows]
