from pathlib import Path
from typing import Any

import pandas as pd
import pytest
from conftest import CommandLine

import warhive

SHORT = {"time_limit": 5}
COUNT, DELAY = "defenders.units.0.count", "messages.delay"
DESIGN = pd.DataFrame({COUNT: [30.0, 10.0, 30.0], DELAY: [0.5, 2.25, 0.5]})


def test_rows_are_those_of_the_command_lines_table(
    command_line: CommandLine, tmp_path: Path
) -> None:
    flags = ["--set=time_limit=5", f"--sweep={DELAY}=0,1.5", "--seeds=1..2", f"--out={tmp_path}"]
    assert command_line("batch", "pitched", *flags).returncode == 0
    table = pd.read_csv(tmp_path / "runs.csv")
    runs = pd.DataFrame(warhive.batch("pitched", [2, 1], set=SHORT, sweep={DELAY: [0, 1.5]}))
    assert list(runs.columns) == list(table.columns)
    filled = table.dropna(axis="columns").columns
    pd.testing.assert_frame_equal(runs[filled], table[filled])


@pytest.mark.parametrize("form", ["frame", "columns", "dicts", "file"])
def test_a_designs_rows_come_back_in_its_order(form: str, tmp_path: Path) -> None:
    DESIGN.to_csv(tmp_path / "design.csv")
    design: Any = {
        "frame": DESIGN,
        "columns": DESIGN.to_dict("list"),
        "dicts": DESIGN.to_dict("records"),
        "file": tmp_path / "design.csv",
    }[form]
    runs = pd.DataFrame(warhive.batch("pitched", range(1, 3), set=SHORT, design=design))
    assert list(runs["design_row"]) == [1, 1, 2, 2, 3, 3]
    assert list(runs["defenders_deployed"]) == [30, 30, 10, 10, 30, 30]
    alone = warhive.run("pitched", 2, set={**SHORT, COUNT: 10, DELAY: 2.25})
    assert runs["state_hash"][3] == alone["state_hash"]


def test_a_folder_is_resumed_and_gives_only_the_rows_asked_for(tmp_path: Path) -> None:
    warhive.batch("pitched", "1..2", set=SHORT, out=tmp_path)
    rows = warhive.batch("pitched", "2..3", set=SHORT, out=tmp_path)
    assert [row["seed"] for row in rows] == [2, 3]
    assert len((tmp_path / "runs.jsonl").read_text().splitlines()) == 3


def test_a_bad_cell_is_named_before_any_battle(tmp_path: Path) -> None:
    design = DESIGN.assign(**{DELAY: [0.5, float("nan"), 1]})
    with pytest.raises(warhive.ScenarioError, match=r"row 3, column 2 \(`messages.delay`\)"):
        warhive.batch("pitched", 1, design=design, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
    with pytest.raises(TypeError, match="needs a path for each column"):
        warhive.batch("pitched", 1, design=DESIGN.to_numpy())


@pytest.mark.parametrize(
    ("design", "words"),
    [
        (pd.DataFrame([[1, 2]], columns=[DELAY, DELAY]), "an earlier column has this path"),
        (pd.DataFrame({DELAY: []}), "it has no rows"),
        ({"command.doctrine": "Bold"}, "a list of values"),
        ({DELAY: [1], COUNT: [1, 2]}, "equally long"),
        ([{DELAY: 1}, {COUNT: 1}], "this is empty"),
    ],
)
def test_a_design_of_the_wrong_shape_is_refused(design: Any, words: str) -> None:
    with pytest.raises((TypeError, ValueError), match=words):
        warhive.batch("pitched", 1, design=design)
