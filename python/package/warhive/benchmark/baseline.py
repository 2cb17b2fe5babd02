"""The baseline: a table with one order for each of the cases that an army or a body can be in."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .layout import as_sets, layout
from .policies import Actions, Masks, Observations

# That of its file.
FORMAT = 1
# A body is on a wing beyond this share of the way out.
WING = 0.4

# Few, since each order of each case takes some hundreds of battles to tell from luck.
ARMIES = ("of one body", "of foot", "of several arms")
ARMY_CASES = tuple(
    f"An army {it}, {phase}" for it in ARMIES for phase in ("before the fight", "in the fight")
)
BODIES = ("A lone body", "Foot in the centre", "Foot on a wing", "Horse", "Bows")
PHASES = ("before the fight", "free while others fight", "fighting")
CASES = (*ARMY_CASES, *(f"{body}, {phase}" for body in BODIES for phase in PHASES))
# A table's orders are for a body on the left, and are mirrored for one on the right.
MIRRORED = {"left": "right", "envelop_left": "envelop_right"}


def choices_in(case: int) -> list[str]:
    return layout().army_actions if case < len(ARMY_CASES) else layout().body_actions


def cases_of(observations: Observations) -> NDArray[np.int64]:
    """The case of the army and of each body, as an action has them. What is not there has -1."""
    (army, bodies, _), features = as_sets(observations), layout().features

    def of_body(name: str) -> NDArray[np.float32]:
        return bodies[..., features.bodies.index(name)]

    is_known, is_horse, is_bows, is_fighting = (
        of_body(it) == 1 for it in ("known", "arm_Horse", "arm_Bows", "engaged")
    )
    is_alone, has_begun = is_known.sum(1) == 1, is_fighting.any(1)

    kind = np.select([is_alone, ~(is_horse | is_bows).any(1)], [0, 1], 2)
    own = np.where(army[:, 0] == 0, -1, 2 * kind + has_begun)
    is_on_a_wing = abs(of_body("wing")) > WING
    body = np.select([is_alone[:, None], is_horse, is_bows, is_on_a_wing], [0, 3, 4, 2], 1)
    phase = np.select([is_fighting, has_begun[:, None]], [2, 1], 0)
    each = np.where(is_known, len(ARMY_CASES) + len(PHASES) * body + phase, -1)
    return np.column_stack([own, each])


def orders_by(tables: NDArray[np.int64], observations: Observations, masks: Masks) -> Actions:
    """Each row goes by its own table, and gives no order that is in hand or is not open."""
    (army, bodies, _), (features, _, _, names) = as_sets(observations), layout()
    cases = cases_of(observations)
    actions = np.where(cases < 0, 0, np.take_along_axis(tables, cases, axis=1))

    swapped = MIRRORED | {right: left for left, right in MIRRORED.items()}
    mirror = np.array([names.index(swapped.get(it, it)) for it in names])
    is_on_the_right = bodies[..., features.bodies.index("wing")] < 0
    actions[:, 1:] = np.where(is_on_the_right, mirror[actions[:, 1:]], actions[:, 1:])

    # The manoeuvres end the army's numbers and its choices alike.
    from_the_end = actions[:, 0] - len(layout().army_actions)
    rows = np.arange(len(army))
    actions[(army[rows, from_the_end] == 1) | (masks[rows, actions[:, 0]] == 0), 0] = 0
    tasks = bodies[..., features.bodies.index("task_carry_on") :]
    is_in_hand = np.take_along_axis(tasks, actions[:, 1:, None], axis=2)[..., 0] == 1
    actions[:, 1:][is_in_hand & (actions[:, :1] == 0)] = 0
    return actions


@dataclass(frozen=True)
class Baseline:
    """A trained General. He is a policy, and his file is a table that can be read."""

    table: tuple[int, ...]

    def __call__(self, observations: Observations, masks: Masks) -> Actions:
        return orders_by(np.tile(self.table, (len(observations), 1)), observations, masks)

    def save(self, path: str | PathLike[str]) -> None:
        orders = {CASES[case]: choices_in(case)[it] for case, it in enumerate(self.table)}
        Path(path).write_text(json.dumps({"format": FORMAT, "orders": orders}, indent=2) + "\n")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Baseline":
        try:
            kept = json.loads(Path(path).read_bytes())
            is_newer, orders = kept["format"] > FORMAT, dict(kept.get("orders", {}))
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"{path} is not a trained baseline: {error}") from error
        if is_newer:
            raise ValueError(f"{path} needs a newer Warhive; this one reads format {FORMAT}")
        for case, name in enumerate(CASES):
            if orders.get(name) not in choices_in(case):
                raise ValueError(f'{path}: "{name}" needs one of {", ".join(choices_in(case))}')
        return cls(tuple(choices_in(case).index(orders[it]) for case, it in enumerate(CASES)))
