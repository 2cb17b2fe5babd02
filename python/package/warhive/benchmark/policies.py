"""The Generals who learn nothing. Each takes rows of observations and of masks."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .layout import as_sets, layout, split_masks

Observations: TypeAlias = NDArray[np.float32]
Masks: TypeAlias = NDArray[np.int8]
Actions: TypeAlias = NDArray[np.int64]
Policy: TypeAlias = Callable[[Observations, Masks], Actions]


def do_nothing(observations: Observations, masks: Masks) -> Actions:
    """His bodies stand where they were drawn up, and fight whoever comes."""
    return np.zeros((len(observations), 1 + layout().slots), np.int64)


def quit_at_once(observations: Observations, masks: Masks) -> Actions:
    actions = do_nothing(observations, masks)
    actions[:, 0] = layout().army_actions.index("retreat")
    return actions


class RandomOrders:
    """Any open choice for the army and for each body, but never a retreat, which loses at once."""

    def __init__(self, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)

    def __call__(self, observations: Observations, masks: Masks) -> Actions:
        army, bodies = split_masks(masks)
        army[:, layout().army_actions.index("retreat")] = False
        drawn = [np.argmax(it * (1 + self._rng.random(it.shape)), axis=-1) for it in (army, bodies)]
        return np.column_stack(drawn)


def scripted(observations: Observations, masks: Masks) -> Actions:
    """One order, to attack on a wider front: `ExtendLine`, or for a lone body `attack_wider`."""
    (army, bodies, _), (features, _, army_actions, body_actions) = as_sets(observations), layout()
    is_first = army[:, features.army.index("manoeuvre_ExtendLine")] == 0
    is_alone = bodies[..., 0].sum(axis=1) == 1
    has_no_task = bodies[..., features.bodies.index("task_carry_on")] == 1
    actions = do_nothing(observations, masks)
    actions[is_first & ~is_alone, 0] = army_actions.index("manoeuvre.ExtendLine")
    actions[:, 1:][has_no_task & (is_first & is_alone)[:, None]] = body_actions.index(
        "attack_wider"
    )
    return actions
