"""Warhive: a battle simulator with a chain of command, stale reports and lost orders."""

import gymnasium

from ._native import VERSION, ScenarioError, ScenarioWarning, scenarios, tasks
from .array_env import ArrayEnv, EnvSnapshot
from .batches import batch
from .battle import Battle, Snapshot, run
from .general_env import GeneralEnv, GeneralVectorEnv
from .leagues import ArrayPolicy, league
from .parallel import BattleParallelEnv

__all__ = [
    "ArrayEnv",
    "ArrayPolicy",
    "Battle",
    "BattleParallelEnv",
    "EnvSnapshot",
    "GeneralEnv",
    "GeneralVectorEnv",
    "ScenarioError",
    "ScenarioWarning",
    "Snapshot",
    "batch",
    "league",
    "parallel_env",
    "run",
    "scenarios",
    "tasks",
]
__version__ = VERSION

parallel_env = BattleParallelEnv


def _register(name: str, **options: str) -> None:
    gymnasium.register(
        f"warhive/{name}",
        entry_point="warhive:GeneralEnv",
        vector_entry_point="warhive:GeneralVectorEnv",
        kwargs=options,
    )


_register("General-v0")
for _task in tasks():
    _register(_task.capitalize(), task=_task)
