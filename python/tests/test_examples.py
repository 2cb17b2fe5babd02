"""The examples and the manual, in their quick forms."""

import re
import subprocess
import sys
from pathlib import Path

import dask_study
import nbformat
import pandas as pd
import pytest
import sensitivity
from dask.distributed import Client, LocalCluster
from nbclient import NotebookClient

EXAMPLES = Path(sensitivity.__file__).parent


def test_a_study_on_a_cluster_is_the_one_fought_here() -> None:
    seeds = range(1, 7)
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client:
        runs = dask_study.study(client, seeds)
    pd.testing.assert_series_equal(
        runs["state_hash"], pd.DataFrame(dask_study.shard(seeds))["state_hash"]
    )


def test_the_sobol_design_gives_an_index_for_each_setting(tmp_path: Path) -> None:
    table = sensitivity.indices(8, 1, tmp_path / "sobol")
    assert set(table.index) == set(sensitivity.BOUNDS)
    assert (table["ST"] > 0).all()
    assert len(pd.read_csv(tmp_path / "sobol" / "by_design.csv")) == 8 * 7


def test_the_training_example_runs() -> None:
    command = [sys.executable, EXAMPLES / "train_general.py", "--steps=64", "--battles=2"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.search(r"^trained( +[\d.]+%){3}$", printed, re.MULTILINE)


def test_the_notebook_runs_and_draws() -> None:
    notebook = NotebookClient(nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)).execute()
    outputs = [it for cell in notebook.cells for it in cell.get("outputs", [])]
    assert sum("image/png" in it.get("data", {}) for it in outputs) == 4


@pytest.mark.parametrize(
    "page",
    [
        "docs/reference/benchmark.md",
        "docs/how-to/use-python.md",
        "docs/how-to/write-a-general.md",
        "python/README.md",
    ],
)
def test_the_manuals_code_runs(page: str, tmp_path: Path) -> None:
    text = (EXAMPLES.parents[1] / page).read_text()
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)
