"""The baseline: each body moves out, widens, waits and takes a task, as far as he has learned."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .layout import as_sets, layout
from .policies import Actions, Masks, Observations, do_nothing

# That of its file.
FORMAT = 1
# An observation's units.
METRES, RANKS, MINUTES = 500, 16, 60
# A body is on a wing beyond this share of the way out.
WING = 0.4
# One that is farther from the middle than this moves out no longer for it, in metres.
FARTHEST = 500

KINDS = ("A lone body", "Foot in the centre", "Foot on a wing", "Horse", "Bows")
TASKS = ("attack", "rush", "await_clash", "envelop")
MOVES_OUT = "moves out for so many minutes for each 100 m from the middle"
WIDENS = "widens until it has at most so many ranks"
FORMS_UP = "Each body forms up until an enemy is within so many metres"
WAITS = "Each body waits for him until this minute"
WAITS_IF_BARRED = "Or until this one, if the way to him is barred"
# All that he learns: one answer to each of these.
CHOICES: dict[str, tuple[float, ...] | tuple[str, ...]] = {
    FORMS_UP: (75, 150, 300),
    WAITS: (0, 8, 16),
    WAITS_IF_BARRED: (0, 20, 40),
    **{
        f"{kind}: {question}": answers
        for kind in KINDS
        for question, answers in (
            (MOVES_OUT, (0, 0.25, 0.5, 0.75)),
            (WIDENS, (100, 6.5, 5, 4)),
            ("then takes the task", TASKS),
        )
    },
}
# A task counts as its place in `TASKS`.
_NUMBERS = [np.arange(len(it)) if it is TASKS else np.array(it) for it in CHOICES.values()]


def orders_by(picks: NDArray[np.int64], observations: Observations, masks: Masks) -> Actions:
    """Each row has its own answers, as their places in `CHOICES`."""
    (army, bodies, _), (features, _, _, names) = as_sets(observations), layout()

    def of_body(name: str) -> NDArray[np.float32]:
        return bodies[..., features.bodies.index(name)]

    def outwards(name: str) -> NDArray[np.int64]:
        left, right = (names.index(name + it) for it in ("left", "right"))
        return np.where(of_body("wing") > 0, left, right)

    is_known, is_horse, is_bows, is_fighting, is_barred = (
        of_body(it) == 1 for it in ("known", "arm_Horse", "arm_Bows", "engaged", "foe_barred")
    )
    is_alone, is_on_a_wing = is_known.sum(1, keepdims=True) == 1, abs(of_body("wing")) > WING
    kind = np.select([is_alone, is_horse, is_bows, is_on_a_wing], [0, 3, 4, 2], 1)
    answers = np.column_stack([it[picks[:, at]] for at, it in enumerate(_NUMBERS)])
    near, waits, waits_if_barred = answers[:, :3].T[..., None]
    by_kind = answers[:, 3:].reshape(len(answers), len(KINDS), -1)
    moves_out, ranks, task = np.moveaxis(np.take_along_axis(by_kind, kind[..., None], 1), -1, 0)

    minutes = np.round(MINUTES * army[:, [features.army.index("time")]])
    out = np.minimum(METRES * abs(of_body("place_y")), FARTHEST)
    is_free = ~is_fighting & (METRES * of_body("foe_gap") > near)
    is_due = [
        minutes + 0.5 < moves_out * out / 100,
        RANKS * of_body("ranks") > ranks,
        minutes < np.where(is_barred, waits_if_barred, waits),
    ]
    steps = np.broadcast_arrays(outwards(""), names.index("attack_wider"), names.index("stand"))
    tasks = np.broadcast_arrays(
        *(outwards("envelop_") if it == "envelop" else names.index(it) for it in TASKS)
    )
    actions = do_nothing(observations, masks)
    actions[:, 1:] = is_known * np.select(
        [is_free & it for it in is_due], steps, np.choose(task.astype(int), tasks)
    )
    return actions


@dataclass(frozen=True)
class Baseline:
    """A trained General. He is a policy, and his file gives his answers in words."""

    picks: tuple[int, ...]

    def __call__(self, observations: Observations, masks: Masks) -> Actions:
        return orders_by(np.tile(self.picks, (len(observations), 1)), observations, masks)

    def save(self, path: str | PathLike[str]) -> None:
        answers = {it: CHOICES[it][pick] for it, pick in zip(CHOICES, self.picks, strict=True)}
        Path(path).write_text(json.dumps({"format": FORMAT, "answers": answers}, indent=2) + "\n")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Baseline":
        try:
            kept = json.loads(Path(path).read_bytes())
            is_newer, answers = kept["format"] > FORMAT, dict(kept.get("answers", {}))
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"{path} is not a trained baseline: {error}") from error
        if is_newer:
            raise ValueError(f"{path} needs a newer Warhive; this one reads format {FORMAT}")
        for name, choices in CHOICES.items():
            if answers.get(name) not in choices:
                raise ValueError(f'{path}: "{name}" needs one of {", ".join(map(str, choices))}')
        return cls(tuple(choices.index(answers[it]) for it, choices in CHOICES.items()))
