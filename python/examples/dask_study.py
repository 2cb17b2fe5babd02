"""Spreads a study over Dask's workers: does the speed of messages decide a battle?

python dask_study.py [--scheduler tcp://HOST:8786] [--seeds 40]

With no scheduler, it starts a cluster on this machine. Every worker needs Warhive installed.
"""

import argparse
from typing import Any

import pandas as pd
from dask.distributed import Client

import warhive

DELAY = "defenders.messages.delay"
SEEDS_EACH = 4


def shard(seeds: range) -> list[dict[str, Any]]:
    """Dask gives each task one thread."""
    return warhive.batch(
        "pitched", seeds, set={"morale.enabled": True}, sweep={DELAY: [0, 5, 20]}, threads=1
    )


def study(client: Client, seeds: range) -> pd.DataFrame:
    shards = [seeds[first : first + SEEDS_EACH] for first in range(0, len(seeds), SEEDS_EACH)]
    results = client.gather(client.map(shard, shards))
    runs = pd.DataFrame([row for rows in results for row in rows])
    return runs.sort_values([DELAY, "seed"], ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler", help="the address of a Dask scheduler")
    parser.add_argument("--seeds", type=int, default=40)
    arguments = parser.parse_args()
    local = {} if arguments.scheduler else {"dashboard_address": None}
    with Client(arguments.scheduler, **local) as client:
        runs = study(client, range(1, arguments.seeds + 1))
    print(runs["winner"].eq("defenders").groupby(runs[DELAY]).mean().rename("defenders win"))


if __name__ == "__main__":
    main()
