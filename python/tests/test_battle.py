import copy
import json
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import CommandLine

import warhive

MORALE = {"morale.enabled": True}


@pytest.mark.parametrize(
    ("scenario", "options", "flags"),
    [
        ("pitched", {"set": MORALE}, ["--set", "morale.enabled=true"]),
        ("hastings", {"what_if": "hold", "ticks": 200}, ["--what-if", "hold", "--ticks", "200"]),
    ],
)
def test_run_gives_the_command_lines_result(
    command_line: CommandLine, scenario: str, options: dict[str, Any], flags: list[str]
) -> None:
    printed = json.loads(command_line("run", scenario, "--seed", "7", "--json", *flags).stdout)
    result = warhive.run(scenario, seed=7, **options)
    assert result | {"wall_seconds": 0} == printed | {"wall_seconds": 0}


def test_python_values_mean_what_their_ron_does(command_line: CommandLine) -> None:
    values = {
        "map.size": (300, np.float32(200.5)),
        "defenders.units": [{"role": "Archer", "count": np.int64(9)}],
        "aggressors.units.0.count": 12.0,
        "aggressors.command.doctrine": "Bold",
        "name": "A small fight",
    }
    typed = ["(300, 200.5)", "[(role: Archer, count: 9)]", "12", "Bold", "A small fight"]
    flags = [f"--set={path}={value}" for path, value in zip(values, typed, strict=True)]
    printed = json.loads(command_line("run", "pitched", "--json", "--ticks=1", *flags).stdout)
    assert warhive.run("pitched", set=values, ticks=1)["scenario_hash"] == printed["scenario_hash"]


@pytest.mark.parametrize(
    ("scenario", "path", "value"),
    [("pitchd", "seed", 1), ("pitched", "moral.enabled", 1), ("pitched", "time_limit", np.nan)],
)
def test_a_bad_scenario_raises_the_command_lines_message(
    command_line: CommandLine, scenario: str, path: str, value: float
) -> None:
    with pytest.raises(warhive.ScenarioError) as raised:
        warhive.run(scenario, set={path: value})
    assert (
        str(raised.value) == command_line("run", scenario, f"--set={path}={value}").stderr.strip()
    )


def test_a_setting_with_no_effect_is_warned_of() -> None:
    with pytest.warns(warhive.ScenarioWarning, match="morale.range"):
        warhive.Battle("pitched", set={"morale.range": 9})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seed": -1}, "a seed runs from 0"),
        ({"seed": 1.5}, "a seed is a whole number"),
        ({"threads": 0}, "threads runs from 1"),
        ({"set": ["seed=1"]}, "set maps each path"),
        ({"set": {"name": object()}}, "no place for"),
    ],
)
def test_a_bad_argument_is_named(options: dict[str, Any], words: str) -> None:
    with pytest.raises((TypeError, ValueError), match=words):
        warhive.run("pitched", **options)


def test_stepping_restoring_copying_and_pickling_all_give_one_battle() -> None:
    battle = warhive.Battle("pitched", 3, set=MORALE)
    battle.step(900)
    snapshot, at_900 = battle.snapshot(), battle.state_hash
    copies = [copy.deepcopy(battle), pickle.loads(pickle.dumps(battle))]
    whole = warhive.run("pitched", 3, set=MORALE)["state_hash"]
    assert battle.finish()["state_hash"] == whole != at_900
    with pytest.raises(RuntimeError, match="the battle is over"):
        battle.step()
    assert pickle.loads(pickle.dumps(battle)).is_over

    battle.restore(pickle.loads(pickle.dumps(snapshot)))
    for other in [battle, *copies]:
        assert (other.tick, other.state_hash) == (900, at_900)
        assert other.finish()["state_hash"] == whole
        assert other.result()["scenario_hash"] == copies[0].result()["scenario_hash"]


def test_a_pickle_needs_no_scenario_file_and_keeps_a_saved_battles_inputs(tmp_path: Path) -> None:
    env = warhive.ArrayEnv(1, levels=1, side="defenders")
    env.reset(seed=5)
    for _ in range(3):
        env.step([[env.action_names.index("body_0.left")]])
    file = tmp_path / "played.ron"
    env.save(file)
    battle = warhive.Battle(file)
    battle.step(100)
    pickled = pickle.dumps(battle)
    file.unlink()
    again = pickle.loads(pickled)
    again.step(env.result()["ticks"] - 100)
    assert again.state_hash == env.result()["state_hash"]


def test_a_pickle_that_goes_differently_is_given_as_it_was() -> None:
    battle = warhive.Battle("pitched", 3)
    battle.step(400)
    # Other rules would give the same text another battle. Here another text stands for that.
    altered = pickle.dumps(battle).replace(b"count: 50", b"count: 49")
    for _ in range(2):
        with pytest.warns(warhive.ScenarioWarning, match="can only be read as it was"):
            again = pickle.loads(altered)
        assert (again.result(), again.tick) == (battle.result(), 400)
        assert again.units().tobytes() == battle.units().tobytes()
        assert again.event_details() == battle.event_details()
        with pytest.raises(RuntimeError, match="pickled under other rules"):
            copy.deepcopy(again).step()
        altered = pickle.dumps(again)


def test_a_pickle_in_the_first_format_says_when_it_has_been_fought_anew() -> None:
    text = (Path(__file__).parents[2] / "tests/fixtures/saved-battle-1.ron").read_text()
    battle = object.__new__(warhive.Battle)
    with pytest.warns(warhive.ScenarioWarning, match="fought anew"):
        battle.__setstate__(("pickled.ron", text, 7, None))
    assert battle.tick == 610


def test_units_and_events_agree_with_the_result() -> None:
    battle = warhive.Battle("pitched", 3, set=MORALE)
    assert len(battle.events()) == 0
    result = battle.finish()
    units, events = pd.DataFrame(battle.units()), pd.DataFrame(battle.events())
    assert list(units["id"]) == list(range(100))
    deaths = events[events["kind"] == "death"]
    for side in ("defenders", "aggressors"):
        dead = units[(units["side"] == side) & (units["state"] == "Dead")]
        assert len(dead) == result[side]["dead"] > 0
        assert set(dead["id"]) == set(deaths[deaths["side"] == side]["unit"])
    where = units.loc[deaths["unit"], ["x", "y"]].to_numpy()
    assert np.array_equal(where, deaths[["x", "y"]].to_numpy())
    blows = events[events["kind"] == "blow"]
    assert (blows["target"] >= 0).all()
    assert blows["damage"].sum() > 0
    assert [it["kind"] for it in battle.event_details()] == list(events["kind"])


def test_a_general_knows_less_than_the_truth() -> None:
    battle = warhive.Battle("generals")
    battle.step(40)
    assert len(battle.observe(0)["enemies"]) < np.sum(battle.units()["side"] == "aggressors")
    with pytest.raises(IndexError, match="no unit -1"):
        battle.observe(-1)


def test_a_frame_shows_each_army_where_it_stands() -> None:
    battle = warhive.Battle("pitched", set={"map.size": (200, 100)})
    frame = battle.render(1000)
    assert (frame.shape, frame.dtype) == ((500, 1000, 3), np.uint8)
    colours = {
        (unit["side"], *frame[int(500 - 5 * unit["y"]), int(5 * unit["x"])].tolist())
        for unit in battle.units()
    }
    assert len(colours) == len({it[1:] for it in colours}) == 2
    with pytest.raises(ValueError, match="from 16 to 4096"):
        battle.render(10**6)


def test_other_threads_run_while_it_fights() -> None:
    battle = warhive.Battle("pitched", threads=1)
    fight = threading.Thread(target=battle.finish)
    fight.start()
    # Only a thread that runs in the middle of `finish` can find the battle in use.
    was_in_use = False
    while fight.is_alive() and not was_in_use:
        try:
            _ = battle.tick
        except RuntimeError:
            was_in_use = True
    fight.join()
    assert was_in_use


ENDLESS = '{"time_limit": 86400, "defenders.assaults": False, "aggressors.assaults": False}'


@pytest.mark.parametrize(
    "call",
    [
        f"warhive.run('horde', set={ENDLESS})",
        f"warhive.batch('pitched', range(1000), set={ENDLESS})",
        f"env = warhive.GeneralEnv('horde', set={ENDLESS}, seconds=3600); env.reset(); env.step(0)",
    ],
    ids=["run", "batch", "step"],
)
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a Unix signal")
def test_ctrl_c_stops_it(call: str) -> None:
    script = (
        "import signal, warhive\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"print(flush=True)\n{call}"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdout=pipe, stderr=pipe) as child:
        try:
            assert child.stdout
            child.stdout.readline()
            time.sleep(3)
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=120)[1]
        finally:
            child.kill()
