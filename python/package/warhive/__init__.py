"""Warhive: a battle simulator with a chain of command, stale reports and lost orders."""

import gymnasium

from ._native import VERSION, ScenarioError, ScenarioWarning, scenarios
from .array_env import ArrayEnv, EnvSnapshot
from .batches import batch
from .battle import Battle, Snapshot, run
from .general_env import GeneralEnv, GeneralVectorEnv
from .leagues import league
from .parallel import BattleParallelEnv

__all__ = [
    "ArrayEnv",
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
]
__version__ = VERSION

parallel_env = BattleParallelEnv

gymnasium.register(
    "warhive/General-v0",
    entry_point="warhive:GeneralEnv",
    vector_entry_point="warhive:GeneralVectorEnv",
)
