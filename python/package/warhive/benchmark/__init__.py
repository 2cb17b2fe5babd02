"""The benchmark for command under delay and fog. `python -m warhive.benchmark` has its commands."""

from .baseline import Baseline
from .evaluation import Score, score
from .layout import Sets, as_sets
from .policies import Policy, RandomOrders, do_nothing, quit_at_once, scripted
from .training import train

__all__ = [
    "Baseline",
    "Policy",
    "RandomOrders",
    "Score",
    "Sets",
    "as_sets",
    "do_nothing",
    "quit_at_once",
    "score",
    "scripted",
    "train",
]
