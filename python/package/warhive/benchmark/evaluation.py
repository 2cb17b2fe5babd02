"""Scores one General against another on a task's battles."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from .. import ArrayEnv, _native, arguments
from ..arguments import Overrides
from ..battle_choice import SIDES, BattleChoice
from .policies import Policy

# No more battles than this are in memory at once.
AT_ONCE = 128
Z_95 = 1.96


@dataclass(frozen=True)
class Score:
    """How some battles went. Scores add up."""

    won: int = 0
    drawn: int = 0
    lost: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.won + other.won, self.drawn + other.drawn, self.lost + other.lost)

    @property
    def battles(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def share(self) -> float:
        """Of the battles, those won. One that reaches its time limit is won by nobody."""
        return self.won / self.battles

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `share`."""
        prior = Z_95**2 / self.battles
        half = sqrt(prior * self.share * (1 - self.share) + prior**2 / 4)
        middle = self.share + prior / 2
        return (middle - half) / (1 + prior), (middle + half) / (1 + prior)


def _fight(policies: dict[str, Policy], seeds: list[int], **options: Any) -> list[str | None]:
    env = ArrayEnv(len(seeds), **options)
    observations = env.reset(seeds)
    playing = [policies[agent.removesuffix("_0")] for agent in env.agents]
    while not all(env.is_over()):
        masks = env.action_masks()
        actions = [act(observations[:, it], masks[:, it]) for it, act in enumerate(playing)]
        observations, *_ = env.step(np.stack(actions, axis=1))
    return [env.result(it)["winner"] for it in range(len(seeds))]


def _fight_unplayed(
    seeds: list[int], threads: int | None, choice: BattleChoice
) -> list[str | None]:
    def winner(seed: int) -> str | None:
        text = _native.task_scenario(choice.native_task([]), seed)
        battle = _native.Battle(_native.Source("a task", text, [], None), seed)
        battle.step(None, False)
        won: str | None = battle.result()["winner"]
        return won

    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        return list(pool.map(winner, seeds))


def score(
    general: Policy | str,
    opponent: Policy | str | None,
    task: str,
    battles: int = 100,
    *,
    split: str = "test",
    delay: float | None = None,
    loss: float | None = None,
    set: Overrides | None = None,
    threads: int | None = None,
) -> Score:
    """Has a General fight the first so many of a task's battles, on each side in turn.

    Each of the two is a policy or the name of a doctrine, and with `None` the opponent is the
    task's own. `delay` and `loss` are for the first alone.
    """
    battles, total = arguments.whole("battles", battles, 1, 1_000_000), Score()
    for it in (general, "" if opponent is None else opponent):
        if not callable(it) and not isinstance(it, str):
            raise TypeError(f"a General is a function or the name of a doctrine, not {it!r}")
    for first, sides in enumerate([SIDES, SIDES[::-1]]):
        both = dict(zip(sides, (general, opponent), strict=True))
        policies = {side: it for side, it in both.items() if callable(it)}
        doctrines = {
            f"{side}.command.doctrine": it for side, it in both.items() if isinstance(it, str)
        }
        options: dict[str, Any] = {
            "task": task,
            "split": split,
            "set": {**doctrines, **(set or {})},
        }
        options |= {"delay": {sides[0]: delay}, "loss": {sides[0]: loss}}
        played = next(iter(policies)) if len(policies) == 1 else None
        for start in range(first, battles, 2 * AT_ONCE):
            seeds = list(range(start, battles, 2)[:AT_ONCE])
            if policies:
                winners = _fight(policies, seeds, side=played, threads=threads, **options)
            else:
                winners = _fight_unplayed(seeds, threads, BattleChoice(**options))
            total += Score(winners.count(sides[0]), winners.count(None), winners.count(sides[1]))
    return total
