"""Trains the baseline by self-play on the training sets.

In each battle, each side draws its answers by lot, and keeps to them throughout. So a battle's
result tells of those answers, and is not blurred by a new draw at each step. An answer is drawn
more often as it wins more, by a natural policy gradient.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .. import ArrayEnv, tasks
from ..array_env import FIRST_DRAWN_SEED
from .baseline import CHOICES, Baseline, orders_by

ROUNDS = 70
BATTLES = 70
# He does not train on the atlas, whose battles take five times as long.
LEFT_OUT = "atlas-v1"
# What an answer's log-odds gain in a round, if it wins all its battles and the rest win half.
RATE = 0.75
# An answer counts as having so many more average results, so that a rare one moves little by luck.
PRIOR = 5


def _winners(
    env: ArrayEnv, observations: NDArray[np.float32], picks: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """For each side of each battle, whether it won."""
    has_won = np.zeros(len(picks), bool)
    while not all(env.is_over()):
        seen = observations.reshape(len(picks), -1)
        actions = orders_by(picks, seen, env.action_masks().reshape(len(picks), -1))
        observations, rewards, *_ = env.step(actions.reshape(env.num_envs, 2, -1))
        has_won |= rewards.ravel() > 0
    return has_won


def train(
    rounds: int = ROUNDS,
    battles: int = BATTLES,
    *,
    seed: int = 1,
    threads: int | None = None,
    report: Callable[[int, Baseline], None] | None = None,
) -> Baseline:
    """Each round has so many battles. The same arguments always give the same General."""
    rng, trained_on = np.random.default_rng(seed), [it for it in tasks() if it != LEFT_OUT]
    env = ArrayEnv(battles, task=trained_on[0], shaping=0, threads=threads)
    counts = np.array([len(it) for it in CHOICES.values()])
    places = np.arange(counts.max())
    log_odds = np.where(places < counts[:, None], 0.0, -np.inf)
    for done in range(1, rounds + 1):
        picks = (log_odds + rng.gumbel(size=(2 * battles, *log_odds.shape))).argmax(-1)
        first = int(rng.integers(FIRST_DRAWN_SEED, 2**62))
        observations = env.reset(first, task=np.resize(trained_on, battles).tolist())
        has_won, is_picked = _winners(env, observations, picks), picks[..., None] == places
        gains = np.tensordot(has_won - has_won.mean(), is_picked, 1)
        log_odds += 2 * RATE * gains / (is_picked.sum(0) + PRIOR)
        if report:
            report(done, Baseline(tuple(log_odds.argmax(-1).tolist())))
    return Baseline(tuple(log_odds.argmax(-1).tolist()))
