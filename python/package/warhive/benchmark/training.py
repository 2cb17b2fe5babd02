"""Trains the baseline by self-play on the training sets.

In each battle, each side has the best table so far with a few of its orders changed, and keeps to
it throughout. So a battle's result tells of those orders, and is not blurred by a new draw at each
step. Each case is then a bandit, which tries orders by Thompson sampling.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .. import ArrayEnv, tasks
from ..array_env import FIRST_DRAWN_SEED
from .baseline import ARMY_CASES, CASES, Baseline, cases_of, choices_in, orders_by

ROUNDS = 80
BATTLES = 65
# He trains on so many of the simplest tasks, whose battles take half as long as the rest.
TASKS = 5
# The chance that a side tries another order, in each of the army's cases and in each of a body's.
TRYING = (0.4, 0.15)
# The share of what he has learned that he keeps from round to round, as his opponent changes.
KEPT = 0.99
# An order that has not been tried counts as so many average results. One result varies by SPREAD.
PRIOR = 25.0
SPREAD = 0.5
# Hundreds of orders are tried, so one must gain so many standard errors to be taken up.
PROOF = 3.0


def _fight(
    env: ArrayEnv, observations: NDArray[np.float32], tables: NDArray[np.int64]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each side of each battle: whether it won, and which cases it met."""
    rows = np.arange(len(tables))
    # The last column takes the -1 of what is not there.
    has_met, has_won = np.zeros((len(rows), len(CASES) + 1), bool), np.zeros(len(rows), bool)
    while not all(is_over := env.is_over()):
        seen, is_playing = observations.reshape(len(rows), -1), ~np.repeat(is_over, 2)
        has_met[rows[is_playing, None], cases_of(seen)[is_playing]] = True
        actions = orders_by(tables, seen, env.action_masks().reshape(len(rows), -1))
        observations, rewards, *_ = env.step(actions.reshape(env.num_envs, 2, -1))
        has_won |= rewards.ravel() > 0
    return has_won, has_met[:, :-1]


class _Tallies:
    """For each case and order: its trials, and how far their results were above the case's mean."""

    def __init__(self) -> None:
        most = max(len(choices_in(it)) for it in range(len(CASES)))
        self.trials, self.gains = np.zeros((2, len(CASES), most))
        # A retreat loses at once, so he is not left to find that out.
        self.is_open = np.array(
            [
                [at < len(names) and names[at] != "retreat" for at in range(most)]
                for names in map(choices_in, range(len(CASES)))
            ]
        )

    def choose(self, doubt: NDArray[np.float64] | float) -> NDArray[np.int64]:
        """The best order of each case, if each is so many standard errors above its estimate."""
        weight = self.trials + PRIOR
        worth = self.gains / weight + doubt * SPREAD / np.sqrt(weight)
        best: NDArray[np.int64] = np.where(self.is_open, worth, -np.inf).argmax(-1)
        return best

    def add(
        self, tables: NDArray[np.int64], won: NDArray[np.bool_], met: NDArray[np.bool_]
    ) -> None:
        rows, cases = met.nonzero()
        usual = won @ met.astype(float) / np.maximum(met.sum(0), 1)
        self.trials *= KEPT
        self.gains *= KEPT
        np.add.at(self.trials, (cases, tables[rows, cases]), 1)
        np.add.at(self.gains, (cases, tables[rows, cases]), won[rows] - usual[cases])


def train(
    rounds: int = ROUNDS,
    battles: int = BATTLES,
    *,
    seed: int = 1,
    threads: int | None = None,
    report: Callable[[int, Baseline], None] | None = None,
) -> Baseline:
    """Each round has so many battles. The same arguments always give the same General."""
    rng, tallies = np.random.default_rng(seed), _Tallies()
    env = ArrayEnv(battles, task=tasks()[0], shaping=0, threads=threads)
    trying = np.where(np.arange(len(CASES)) < len(ARMY_CASES), *TRYING)
    best = np.zeros(len(CASES), np.int64)
    for done in range(1, rounds + 1):
        trials = tallies.choose(rng.standard_normal((2 * battles, *tallies.gains.shape)))
        tables = np.where(rng.random(trials.shape) < trying, trials, best)
        first = int(rng.integers(FIRST_DRAWN_SEED, 2**62))
        observations = env.reset(first, task=np.resize(tasks()[:TASKS], battles).tolist())
        tallies.add(tables, *_fight(env, observations, tables))
        best = tallies.choose(-PROOF)
        if report:
            report(done, Baseline(tuple(best.tolist())))
    return Baseline(tuple(best.tolist()))
