"""The benchmark's tasks, its Generals and its commands. The manual has their scores."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from conftest import CommandLine
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import warhive
from warhive import benchmark
from warhive.benchmark.baseline import CHOICES, MOVES_OUT, WAITS, WIDENS
from warhive.benchmark.layout import layout

SHORT = {"time_limit": 600}


def order(env: warhive.ArrayEnv, slot: int, name: str) -> np.ndarray:
    actions = np.zeros((env.num_envs, len(env.agents), 17), int)
    actions[:, 0, 1 + slot] = layout().body_actions.index(name)
    return actions


def true(env: warhive.ArrayEnv, name: str) -> np.ndarray:
    return env.state()[:, env.state_names.index(name)]


@pytest.mark.filterwarnings("ignore:reset has no option 'options'")
@pytest.mark.parametrize("task", warhive.tasks())
def test_pettingzoos_and_gymnasiums_own_tests_pass(task: str) -> None:
    parallel_api_test(warhive.parallel_env(task=task, set=SHORT), num_cycles=20)
    parallel_seed_test(lambda: warhive.parallel_env(task=task, split="test", set=SHORT))
    check_env(gymnasium.make(f"warhive/{task.capitalize()}").unwrapped, skip_render_check=True)


def test_one_vector_holds_every_task_and_any_scenario_of_bouts() -> None:
    tasks = warhive.tasks()
    env = gymnasium.make_vec("warhive/Duel-v1", len(tasks) + 1)
    options = {"task": [*tasks, None], "scenario": [*[None] * len(tasks), "generals"]}
    observations, infos = env.reset(seed=1, options=options)
    assert observations in env.observation_space
    bodies = benchmark.as_sets(observations).bodies[..., 0].sum(axis=1)
    assert (bodies[0], bodies.min(), bodies.max() > 5) == (1, 1, True)
    env.step(np.stack([env.single_action_space.sample(it) for it in infos["action_mask"]]))
    assert [it["scenario"] for it in env.unwrapped.call("result")][:7] == tasks[:7]


def test_an_action_moves_the_body_that_it_names_and_no_other() -> None:
    env = warhive.ArrayEnv(task="line-v1")
    env.reset(seed=1)
    before = [true(env, f"defenders_body_{it}.place_x") for it in range(3)]
    for step in range(5):
        env.step(order(env, 1, "carry_on" if step else "forward"))
    moved = [true(env, f"defenders_body_{it}.place_x") - before[it] for it in range(3)]
    assert [bool(it > 0.05) for it in moved] == [False, True, False]


def test_a_manoeuvre_that_does_not_apply_is_masked_and_is_not_taken_for_the_one_in_hand() -> None:
    env, harass = (
        warhive.GeneralEnv(task="line-v1"),
        layout().army_actions.index("manoeuvre.Harass"),
    )
    _, info = env.reset(seed=1)
    assert info["action_mask"][0][[harass, 2]].tolist() == [0, 1]
    observation, *_ = env.step([harass, *[0] * 16])
    assert observation[env.arrays.observation_names.index("army_0.manoeuvre_Harass")] == 0


def test_a_reset_that_fails_on_its_seed_leaves_the_battle_as_it_was() -> None:
    env = warhive.ArrayEnv(task="duel-v1")
    env.reset(1)
    before = env.result()
    # This is too coarse for the small armies of some seeds only.
    with pytest.raises(ValueError, match="resolution"):
        env.reset(2, set={"resolution": 100})
    assert env.result() == before


def test_a_snapshot_holds_the_seeds_that_later_resets_draw() -> None:
    env, seeds = warhive.GeneralEnv(task="duel-v1"), []
    env.reset(seed=1)
    snapshot = env.snapshot()
    for _ in range(2):
        env.reset()
        seeds.append(env.arrays.result()["seed"])
        env.restore(snapshot)
    assert seeds[0] == seeds[1] != 1


@pytest.mark.parametrize("general", [None, warhive.ArrayPolicy(benchmark.scripted), Path("a.json")])
def test_only_a_function_or_a_name_is_scored(general: Any) -> None:
    with pytest.raises(TypeError, match="a General is a function"):
        benchmark.score(general, None, "duel-v1", 1)


def test_the_dials_slow_an_order_and_lose_it() -> None:
    env = warhive.ArrayEnv(3, task="duel-v1")
    env.reset([1, 1, 1], delay=[0, 600, 0], loss=[0, 0, 1])
    before = true(env, "defenders_body_0.place_x")
    moved = []
    for _ in range(10):
        observations, *_ = env.step(order(env, 0, "attack"))
        moved.append(true(env, "defenders_body_0.place_x") - before > 0.02)
    prompt, late, never = np.sum(moved, axis=0)
    assert prompt > late + 2 > 2
    assert never == 0
    unanswered = observations[:, 0, env.observation_names.index("body_0.unanswered")]
    assert unanswered[[0, 2]].tolist() == [0, 1]


def test_in_the_mist_the_enemy_is_at_first_only_a_guess() -> None:
    env = warhive.ArrayEnv(2, task="arms-v1")
    enemies = benchmark.as_sets(env.reset(1, task=["arms-v1", "mist-v1"])[:, 0]).enemies
    is_seen = (enemies[..., 0] == 1) & (enemies[..., layout().features.enemies.index("guess")] == 0)
    assert is_seen.any(axis=1).tolist() == [True, False]


@pytest.mark.parametrize("task", warhive.tasks())
def test_quitting_loses_at_once(task: str) -> None:
    assert benchmark.score(benchmark.quit_at_once, None, task, 2) == benchmark.Score(lost=2)


def test_the_script_beats_one_who_stands_and_doing_nothing_cannot() -> None:
    # In the first two battles the task's own opponent stands.
    assert benchmark.score(benchmark.do_nothing, None, "line-v1", 2) == benchmark.Score(drawn=2)
    assert benchmark.score(benchmark.scripted, benchmark.do_nothing, "line-v1", 6).won >= 4


def test_an_interval_is_wilsons() -> None:
    assert benchmark.Score(8, 1, 1).interval == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_a_saved_episode_is_fought_again(command_line: CommandLine, tmp_path: Path) -> None:
    env, act = warhive.ArrayEnv(task="wings-v1", set=SHORT), benchmark.RandomOrders()
    observations = env.reset(seed=5)
    while not env.is_over()[0]:
        observations, *_ = env.step([act(observations[0], env.action_masks()[0])])
    env.save(tmp_path / "episode.ron")
    printed = command_line("run", str(tmp_path / "episode.ron"), "--json").stdout
    assert env.result()["state_hash"] in printed
    assert env.result()["scenario_hash"] in printed


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"task": "dual-v1"}, "did you mean `duel-v1`"),
        ({"task": "duel-v1", "split": "tset"}, "split"),
        ({"task": "duel-v1", "delay": -1}, "messages.delay"),
        ({"task": "duel-v1", "loss": float("nan")}, "messages.loss"),
        ({"task": "duel-v1", "delay": {"ours": 1}}, "not 'ours'"),
        ({"task": "duel-v1", "scenario": "cannae"}, "takes no scenario"),
        ({"task": "duel-v1", "control": "units"}, 'needs control="bodies"'),
        ({"delay": 3}, "need a task"),
        ({"control": "bodies"}, "needs a battle of bouts"),
    ],
)
def test_a_bad_option_is_named(options: dict[str, Any], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        warhive.parallel_env(**options)


@pytest.mark.filterwarnings("error")
def test_a_setting_goes_over_the_tasks_own_and_is_warned_of_only_if_it_is_idle() -> None:
    warhive.ArrayEnv(task="duel-v1", set={"fight.luck": 0})
    with pytest.warns(warhive.ScenarioWarning, match="economy.load"):
        warhive.ArrayEnv(task="duel-v1", set={"economy.load": 3})


def test_a_bad_action_changes_nothing_and_a_masked_one_is_to_carry_on() -> None:
    env, other = (warhive.GeneralEnv(task="duel-v1") for _ in range(2))
    for it in (env, other):
        it.reset(seed=1)
    for action, words in [(0, "of shape"), ([0, 13, *[0] * 15], "part 1 of the action")]:
        with pytest.raises(ValueError, match=words):
            env.step(action)
    env.step([0, 0, *[3] * 15])
    other.step([0] * 17)
    assert env.arrays.result() == other.arrays.result()


def test_a_policy_of_arrays_enters_a_league_and_forfeits_for_a_bad_action() -> None:
    entrants = {
        "Script": warhive.ArrayPolicy(benchmark.scripted),
        "Broken": warhive.ArrayPolicy(lambda seen, _: np.full((len(seen), 17), 99)),
    }
    script, broken = warhive.league(entrants, 2, rivals=[])
    assert (script["name"], script["forfeits"], broken["forfeits"]) == ("Script", 0, 2)
    assert "not in the space of actions" in broken["first_forfeit"]


def command(folder: Path, words: str) -> subprocess.CompletedProcess[str]:
    program = [sys.executable, "-m", "warhive.benchmark", *words.split()]
    return subprocess.run(program, cwd=folder, capture_output=True, text=True)


def test_the_commands_train_report_plot_and_enter_a_league(tmp_path: Path) -> None:
    assert "Round 2 of 2" in command(tmp_path, "train --rounds 2 --battles 2").stdout
    assert "is there already" in command(tmp_path, "train").stderr
    table = command(tmp_path, "report baseline.json --tasks duel-v1 --battles 2").stdout
    assert re.search(r"^\| All \| 0 \(0 to 66\)( \| \d+ \(\d+ to \d+\)){7} \|$", table, re.M)
    command(tmp_path, "delay baseline.json --tasks duel-v1 --battles 1").check_returncode()
    assert (tmp_path / "delay.png").read_bytes().startswith(b"\x89PNG")
    assert "baseline" in command(tmp_path, "league baseline.json --rivals Paper --battles 2").stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a trained baseline"),
        ("[1]", "not a trained baseline"),
        ('{"format": 2}', "needs a newer Warhive"),
        ('{"format": 1, "answers": {}}', 'so many metres" needs one of 75, 150, 300'),
    ],
)
def test_a_file_that_is_no_baseline_is_refused(text: str, words: str, tmp_path: Path) -> None:
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(ValueError, match=words):
        benchmark.Baseline.load(tmp_path / "mine.json")


def test_training_is_repeatable_and_its_file_is_read_back(tmp_path: Path) -> None:
    one, other = (benchmark.train(2, 3, threads=it) for it in (1, 2))
    one.save(tmp_path / "mine.json")
    assert benchmark.Baseline.load(tmp_path / "mine.json") == one == other


def test_the_baselines_bodies_move_out_widen_wait_and_then_take_their_tasks() -> None:
    answers = {f"Horse: {MOVES_OUT}": 0.5, f"Horse: {WIDENS}": 4, WAITS: 8}
    answers["Horse: then takes the task"] = "envelop"
    picks = [it.index(answers.get(name, it[0])) for name, it in CHOICES.items()]
    env = warhive.GeneralEnv(task="wings-v1")
    observation, _ = env.reset(seed=1)
    bodies = benchmark.as_sets(observation).bodies
    horse, wing, ranks = map(layout().features.bodies.index, ("arm_Horse", "wing", "ranks"))
    left, right = sorted(np.flatnonzero(bodies[:, horse]), key=lambda it: -bodies[it, wing])

    def orders(minute: int, deep: float) -> list[str]:
        observation[env.arrays.observation_names.index("army_0.time")] = minute / 60
        bodies[:, ranks] = deep / 16
        (action,) = benchmark.Baseline(tuple(picks))(observation[None], env.action_masks()[None])
        return [layout().body_actions[action[1 + it]] for it in (left, right)]

    assert orders(0, 6) == ["left", "right"]
    assert orders(5, 6) == ["attack_wider", "attack_wider"]
    assert orders(5, 4) == ["stand", "stand"]
    assert orders(8, 4) == ["envelop_left", "envelop_right"]
