"""Trains a General with Stable-Baselines3, and scores him on seeds that he has not met.

python train_general.py [--steps 40000] [--battles 200] [--save general.zip]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import SubprocVecEnv

import warhive

MORALE = {"morale.enabled": True}
OPTIONS: dict[str, Any] = {"scenario": "pitched", "set": MORALE, "seconds": 10}
DOCTRINES = ["Paper", "Balanced"]
# Training begins on the seeds from here, and goes on with others that are as large.
TRAINING_SEED = 2**32

Policy: TypeAlias = Callable[[NDArray[np.float32], NDArray[np.int8]], NDArray[np.int64]]


def train(steps: int) -> MaskablePPO:
    """One worker fights each doctrine."""
    workers: list[Callable[[], Any]] = [
        partial(warhive.GeneralEnv, opponent=doctrine, threads=1, **OPTIONS)
        for doctrine in DOCTRINES
    ]
    env = SubprocVecEnv(workers)
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=min(steps, 512), batch_size=128, learning_rate=1e-3, seed=0
    )
    env.seed(TRAINING_SEED)
    model.learn(steps)
    env.close()
    return model


def random_orders(action_names: list[str]) -> Policy:
    """Any order that is open but a retreat, which would make him too easy to beat."""
    rng = np.random.default_rng(0)
    is_allowed = np.array(action_names) != "call.Retreat"
    return lambda _, masks: np.argmax(rng.random(masks.shape) * masks * is_allowed, axis=-1)


def one_order(env: warhive.ArrayEnv, manoeuvre: str) -> Policy:
    """One manoeuvre, ordered at the start and then left to run."""
    manoeuvres = [it for it in env.action_names if it.startswith("manoeuvre.")]
    in_hand = env.observation_names.index(f"manoeuvre_{manoeuvres.index(manoeuvre)}.in_hand")
    return lambda seen, _: np.where(seen[:, in_hand], 0, env.action_names.index(manoeuvre))


def share_won(ours: Policy, theirs: Policy | str, battles: int) -> float:
    """As the defenders, on the seeds from 1. The enemy is another policy, or a doctrine."""
    opponent = theirs if isinstance(theirs, str) else None
    policies = [ours] if isinstance(theirs, str) else [ours, theirs]
    env = warhive.ArrayEnv(battles, levels=1, opponent=opponent, **OPTIONS)
    observations = env.reset(seed=1)
    while not all(env.is_over()):
        masks = env.action_masks()
        actions = [act(observations[:, it], masks[:, it]) for it, act in enumerate(policies)]
        observations, *_ = env.step(np.stack(actions, axis=1))
    return float(np.mean([env.result(it)["winner"] == "defenders" for it in range(battles)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40_000, help="decisions to learn from")
    parser.add_argument("--battles", type=int, default=200, help="battles for each figure")
    parser.add_argument("--save", help="a file to keep the trained General in")
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    started = time.perf_counter()
    model = train(arguments.steps)
    print(f"Trained on {arguments.steps} decisions in {time.perf_counter() - started:.0f} s.")
    if arguments.save:
        model.save(arguments.save)

    env = warhive.GeneralEnv(**OPTIONS).arrays
    generals: dict[str, Policy] = {
        "trained": lambda seen, masks: model.predict(seen, None, None, True, masks)[0],
        "random": random_orders(env.action_names),
        "one order": one_order(env, "manoeuvre.ExtendLine"),
    }
    enemies: dict[str, Policy | str] = {"random": random_orders(env.action_names)}
    enemies |= {doctrine: doctrine for doctrine in DOCTRINES}
    print(f"Battles won, of {arguments.battles} against each:")
    print(" " * 10 + "".join(f"{name:>10}" for name in enemies))
    for name, general in generals.items():
        shares = [share_won(general, enemy, arguments.battles) for enemy in enemies.values()]
        print(f"{name:10}" + "".join(f"{share:10.1%}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
