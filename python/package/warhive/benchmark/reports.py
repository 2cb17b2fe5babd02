"""The benchmark's table, and its plot of score against delay. Both are of the test sets."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike

from .evaluation import Score, score
from .policies import Policy, RandomOrders, do_nothing, quit_at_once, scripted

DELAYS = (0, 15, 60, 240, 600)


def _cell(result: Score) -> str:
    low, high = result.interval
    return f"{100 * result.share:.0f} ({100 * low:.0f} to {100 * high:.0f})"


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(own: Policy | None, tasks: Sequence[str], battles: int) -> Iterator[str]:
    """The lines of a table in Markdown, with the percentage of battles won and its 95% interval."""
    columns: dict[str, tuple[Policy | str, Policy | str | None]] = {
        "Quits": (quit_at_once, None),
        "Does nothing": (do_nothing, None),
        "Random": (RandomOrders(), None),
        "Scripted": (scripted, None),
        "`Balanced`": ("Balanced", None),
    }
    if own:
        columns["Baseline"] = own, None
        columns["Baseline against random"] = own, RandomOrders()
        columns["Baseline against `Balanced`"] = own, "Balanced"
    yield _line(["Task", *columns])
    yield "|---" * (1 + len(columns)) + "|"
    totals = [Score()] * len(columns)
    for task in tasks:
        row = [score(*pair, task, battles) for pair in columns.values()]
        totals = [total + it for total, it in zip(totals, row, strict=True)]
        yield _line([f"`{task}`", *map(_cell, row)])
    yield _line(["All", *map(_cell, totals)])


def by_delay(general: Policy, tasks: Sequence[str], battles: int) -> dict[int, Score]:
    """Against the tasks' own opponents, whose messages keep their usual pace."""
    return {
        delay: sum((score(general, None, it, battles, delay=delay) for it in tasks), Score())
        for delay in DELAYS
    }


def plot(scores: Mapping[int, Score], path: str | PathLike[str]) -> None:
    # Here, so that the table needs no Matplotlib.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes, places = figure.subplots(), range(len(scores))
    low, high = zip(*(it.interval for it in scores.values()), strict=True)
    axes.fill_between(places, low, high, alpha=0.2, linewidth=0)
    axes.plot(places, [it.share for it in scores.values()], marker="o")
    axes.set_xticks(places, map(str, scores))
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.set(xlabel="Delay: seconds for each 100 m", ylabel="Battles won", ylim=(0, 1))
    battles = next(iter(scores.values())).battles
    axes.set_title(f"{battles} test battles at each delay, with 95% intervals", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)
