"""Finds which settings decide a battle, with a Sobol design from SALib.

python sensitivity.py [--samples 128] [--seeds 2] [--out sobol]
"""

import argparse
from pathlib import Path

import pandas as pd
from SALib.analyze import sobol as analysis
from SALib.sample import sobol as sampler

import warhive

BOUNDS = {
    "defenders.units.0.count": (40, 60),
    "defenders.units.0.strength": (0.8, 1.2),
    "defenders.units.0.courage": (0.7, 1.3),
    "defenders.units.0.sight": (30, 60),
    "defenders.messages.delay": (0, 10),
}
PROBLEM = {"num_vars": len(BOUNDS), "names": list(BOUNDS), "bounds": list(BOUNDS.values())}


def indices(samples: int, seeds: int, out: Path) -> pd.DataFrame:
    """Each setting's share of the variance in how far the defenders come out ahead."""
    values = sampler.sample(PROBLEM, samples, calc_second_order=False, seed=1)
    design = pd.DataFrame(values, columns=list(BOUNDS)).round({"defenders.units.0.count": 0})
    file = out.with_name(out.name + "-design.csv")
    design.to_csv(file, index=False)

    # The same as: warhive batch pitched --set morale.enabled=true --seeds … --design … --out …
    rows = warhive.batch(
        "pitched", range(1, seeds + 1), set={"morale.enabled": True}, design=file, out=out
    )
    runs = pd.DataFrame(rows)
    left = {
        side: runs[f"{side}_standing"] / runs[f"{side}_deployed"]
        for side in ("defenders", "aggressors")
    }
    lead = (left["defenders"] - left["aggressors"]).groupby(runs["design_row"]).mean()

    found = analysis.analyze(PROBLEM, lead.to_numpy(), calc_second_order=False, seed=1)
    table = pd.DataFrame({key: found[key] for key in ("S1", "S1_conf", "ST", "ST_conf")})
    return table.set_axis(list(BOUNDS)).sort_values("ST", ascending=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=128, help="a power of two")
    parser.add_argument("--seeds", type=int, default=2, help="battles in each row")
    parser.add_argument("--out", type=Path, default=Path("sobol"), help="the batch's folder")
    arguments = parser.parse_args()
    print(indices(arguments.samples, arguments.seeds, arguments.out).round(2))


if __name__ == "__main__":
    main()
