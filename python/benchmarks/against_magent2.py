"""Agent-steps a second through PettingZoo, observations included, beside MAgent2's `battle`.

pip install magent2==0.3.4
python against_magent2.py [--rounds 5] [--steps 200] [--seconds 0.2] [--set PATH=VALUE]

Every agent acts at random, and only `step` is timed. Both may use every core. A step of ours is one
tick, unless --seconds makes it longer.
"""

import argparse
import statistics
import time
from typing import Any

import numpy as np
from magent2.environments import battle_v4

import warhive

# MAgent2 sizes its armies from its map.
MAP_SIZES = [45, 162]


def rate(env: Any, steps: int, seed: int) -> float:
    rng = np.random.default_rng(seed)
    env.reset(seed=seed)
    choices = int(env.action_space(env.agents[0]).n)
    seconds, agent_steps = 0.0, 0
    for _ in range(steps):
        if not env.agents:
            break
        drawn = rng.integers(choices, size=len(env.agents)).tolist()
        actions = dict(zip(env.agents, drawn, strict=True))
        started = time.perf_counter()
        env.step(actions)
        seconds += time.perf_counter() - started
        agent_steps += len(actions)
    return agent_steps / seconds


def spread(values: list[float], form: str) -> str:
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE")
    arguments = parser.parse_args()
    settings = {"map.line_gap": 10, **dict(it.split("=", 1) for it in arguments.set)}
    for size in MAP_SIZES:
        peer = battle_v4.parallel_env(map_size=size)
        agents = len(peer.possible_agents)
        # Near enough to see and strike each other from the start.
        armies = {f"{side}.units.0.count": agents // 2 for side in ("defenders", "aggressors")}
        ours = warhive.parallel_env(
            "pitched", "units", set=armies | settings, seconds=arguments.seconds
        )
        rounds = [
            (rate(peer, arguments.steps, seed), rate(ours, arguments.steps, seed))
            for seed in range(arguments.rounds)
        ]
        print(f"{agents} agents, in agent-steps a second: median (range)")
        print("  MAgent2", spread([it[0] for it in rounds], ",.0f"))
        print("  Warhive", spread([it[1] for it in rounds], ",.0f"))
        print("  ratio  ", spread([it[1] / it[0] for it in rounds], ".2f"))


if __name__ == "__main__":
    main()
