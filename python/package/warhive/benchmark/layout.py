"""Where each part of an observation and of an action lies. It is the same in every task."""

from functools import cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import ArrayEnv, tasks

T = TypeVar("T")


class Sets(NamedTuple, Generic[T]):
    """The three parts of an observation. Each slot's first number is 1 if it holds anything."""

    army: T
    bodies: T
    enemies: T


class Layout(NamedTuple):
    features: Sets[list[str]]
    slots: int
    army_actions: list[str]
    body_actions: list[str]


@cache
def layout() -> Layout:
    env = ArrayEnv(task=tasks()[0])

    def within(names: list[str], prefix: str) -> list[str]:
        return [it.removeprefix(prefix) for it in names if it.startswith(prefix)]

    features = (within(env.observation_names, it) for it in ("army_0.", "body_0.", "enemy_0."))
    army, body = (within(env.action_names, it) for it in ("army.", "body_0."))
    return Layout(Sets(*features), len(env.choices) - 1, army, body)


def as_sets(observations: NDArray[np.float32]) -> Sets[NDArray[np.float32]]:
    """Views of observations, in which `bodies` and `enemies` have a row for each slot."""
    features, slots, *_ = layout()
    ends = np.cumsum([len(features.army), slots * len(features.bodies)])
    army, bodies, enemies = np.split(observations, ends, axis=-1)
    rows = (*observations.shape[:-1], slots, -1)
    return Sets(army, bodies.reshape(rows), enemies.reshape(rows))


def split_masks(masks: NDArray[np.int8]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """What is open to the army, and a row for each body."""
    army, bodies = np.split(masks == 1, [len(layout().army_actions)], axis=-1)
    return army, bodies.reshape(*masks.shape[:-1], layout().slots, -1)
