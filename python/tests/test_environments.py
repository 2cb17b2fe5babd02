import json
import multiprocessing
import pickle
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

MORALE = {"morale.enabled": True}
SKIRMISH = {"defenders.units.0.count": 12, "aggressors.units.0.count": 12, "map.line_gap": 10}
KINDS: list[dict[str, Any]] = [
    {"control": "officers", "set": MORALE},
    {"control": "officers", "scenario": "raid", "set": {"time_limit": 60}},
    {"control": "units", "set": {**SKIRMISH, "time_limit": 30}},
    {"control": "units", "set": SKIRMISH, "continuous": True, "opponent": "Bold"},
]


def seen(env: warhive.ArrayEnv, observation: np.ndarray, ending: str) -> dict[str, float]:
    named = zip(env.observation_names, observation.tolist(), strict=True)
    return {name: value for name, value in named if name.endswith(ending)}


@pytest.mark.filterwarnings("ignore:reset has no option 'options'")
@pytest.mark.parametrize("options", KINDS)
def test_pettingzoos_own_tests_pass(options: dict[str, Any]) -> None:
    parallel_api_test(warhive.parallel_env(**options), num_cycles=1000)
    parallel_seed_test(lambda: warhive.parallel_env(**options))


def test_gymnasiums_own_check_passes() -> None:
    check_env(gymnasium.make("warhive/General-v0", render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("options", KINDS)
def test_a_whole_episode_stays_in_its_spaces_and_ends_with_a_result(
    options: dict[str, Any],
) -> None:
    env = pickle.loads(pickle.dumps(warhive.parallel_env(**options)))
    observations, infos = env.reset(seed=1)
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(number)
    while env.agents:
        assert all(it in env.observation_space(agent) for agent, it in observations.items())
        assert env.state() in env.state_space
        observations, *_, infos = env.step({it: env.action_space(it).sample() for it in env.agents})
    assert all(info["result"]["seed"] == 1 for info in infos.values())
    with pytest.raises(RuntimeError, match="call reset"):
        env.step({})


def test_a_general_sees_nothing_of_an_enemy_out_of_sight() -> None:
    def first_look(role: str) -> tuple[np.ndarray, np.ndarray]:
        far = {"map.size": (600, 200), "map.line_gap": 300, "aggressors.units.0.role": role}
        env = warhive.GeneralEnv(set=far)
        return env.reset(seed=1)[0], env.state()

    (seen_a, true_a), (seen_b, true_b) = first_look("Attacker"), first_look("Cavalry")
    assert np.array_equal(seen_a, seen_b)
    assert not np.array_equal(true_a, true_b)


def test_an_order_moves_a_body_only_once_it_has_got_there() -> None:
    def metres_left(**messages: Any) -> float:
        changes = {f"defenders.messages.{key}": value for key, value in messages.items()}
        env = warhive.GeneralEnv(set={"map.line_gap": 300, **changes}, seconds=1)
        env.reset(seed=1)
        place = env.arrays.state_names.index("defenders_body_1.place_y")
        before = env.state()[place]
        action = env.arrays.action_names.index("body_1.left")
        assert env.action_masks()[action]
        for step in range(30):
            env.step(0 if step else action)
        return float(env.state()[place] - before)

    assert metres_left() > 0.05
    assert abs(metres_left(couriers=False, loss=1)) < 0.01


def test_a_subordinate_learns_his_order_and_may_disobey() -> None:
    env = warhive.ArrayEnv(1, side="defenders", set={"map.line_gap": 120})
    assert len(env.agents) == 4
    observations = env.reset(seed=1)
    act = env.action_names.index
    assert not env.action_masks()[0, 1, act("manoeuvre.FrontalAttack")]
    observations, *_ = env.step([[act("manoeuvre.FrontalAttack"), 0, 0, 0]])
    assert seen(env, observations[0, 1], "has_order") == {"self_0.has_order": 1}

    open_to_him = np.array(env.action_names)[env.action_masks()[0, 1] == 1]
    (back,) = [name for name in open_to_him if name.endswith(".back")]
    observations, *_ = env.step([[0, act(back), 0, 0]])
    assert seen(env, observations[0, 1], "obeys") == {"self_0.obeys": 0}
    for _ in range(2):
        env.step([[0, 0, 0, 0]])
    state = dict(zip(env.state_names, env.state()[0], strict=True))
    ahead = {f"body_{it}": state[f"defenders_body_{it}.place_x"] for it in range(3)}
    assert min(ahead, key=ahead.__getitem__) == back.removesuffix(".back")
    observations, *_ = env.step([[0, act("obey"), 0, 0]])
    assert seen(env, observations[0, 1], "obeys") == {"self_0.obeys": 1}


@pytest.mark.parametrize("delay", [3, 100])
def test_a_captain_can_move_his_body_before_he_has_word_from_his_general(delay: int) -> None:
    env = warhive.ArrayEnv(1, side="defenders", set={"map.line_gap": 300, "messages.delay": delay})
    observations = env.reset(seed=1)
    (left,) = [at for at, it in enumerate(env.agents) if env.titles[it].endswith("of the Left")]
    open_to_him = np.array(env.action_names)[env.action_masks()[0, left] == 1]
    assert [it for it in open_to_him if it.endswith(".left")] == ["body_1.left"]
    assert seen(env, observations[0, left], "body_1.count") == {"body_1.count": pytest.approx(0.28)}

    before = env.units()
    actions = np.zeros((1, 4), int)
    actions[0, left] = env.action_names.index("body_1.left")
    for _ in range(3):
        env.step(actions)
        actions[0, left] = 0
    is_his = (before["group"] == "Left") & (before["side"] == "defenders")
    assert np.count_nonzero((env.units()["y"] - before["y"])[is_his] > 3) == 14


def test_a_body_in_sight_has_no_age_however_slow_its_reports() -> None:
    env = warhive.GeneralEnv(set={"map.line_gap": 300, "messages.delay": 100})
    env.reset(seed=1)
    env.step(0)
    ages = seen(env.arrays, env.step(0)[0], "body_0.age")
    assert 30 * ages["body_0.age"] < 1


def test_a_masked_action_is_to_carry_on() -> None:
    hashes = set()
    for name in ["carry_on", "call.Rally", "obey", "manoeuvre.CommitReserve"]:
        env = warhive.GeneralEnv()
        _, info = env.reset(seed=1)
        action = env.arrays.action_names.index(name)
        assert info["action_mask"][action] == (name == "carry_on")
        env.step(action)
        hashes.add(env.arrays.result()["state_hash"])
    assert len(hashes) == 1


def test_an_officers_rewards_add_up_to_the_result() -> None:
    env = warhive.GeneralEnv(set=MORALE, opponent="Paper", shaping=0.5)
    _, info = env.reset(seed=2)
    total, action = 0.0, env.arrays.action_names.index("manoeuvre.ExtendLine")
    while "result" not in info:
        _, reward, terminated, truncated, info = env.step(action)
        total, action = total + reward, 0
    result = info["result"]
    won = 1 + 0.5 * result[result["winner"]]["standing"] / 50
    assert (terminated, truncated) == (True, False)
    assert total == pytest.approx(won if result["winner"] == "defenders" else -won)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_quitting_at_once_earns_less_than_standing_to_fight(seed: int) -> None:
    def earned(first: str) -> float:
        env = warhive.GeneralEnv()
        _, info = env.reset(seed=seed)
        total, action = 0.0, env.arrays.action_names.index(first)
        while "result" not in info:
            _, reward, _, _, info = env.step(action)
            total, action = total + reward, 0
        return total

    assert earned("call.Retreat") < earned("carry_on")


def test_the_time_limit_truncates() -> None:
    env = warhive.GeneralEnv(set={"time_limit": 1})
    env.reset()
    assert env.step(0)[1:4] == (0, False, True)


@pytest.mark.parametrize("side", [0, 1])
def test_units_who_close_and_strike_beat_those_who_stand(side: int) -> None:
    env = warhive.ArrayEnv(1, control="units", continuous=True, set=SKIRMISH)
    observations = env.reset(seed=1)
    ours = slice(12 * side, 12 * side + 12)
    offset = env.observation_names.index("enemy_0.offset_x")
    earned = np.zeros(24)
    while not env.is_over()[0]:
        actions = np.zeros((1, 24, 6))
        actions[0, ours, :2] = 20 * observations[0, ours, offset : offset + 2]
        actions[0, ours, 2] = 1
        observations, rewards, *_ = env.step(actions)
        earned += rewards[0]
    result = env.result()
    assert (result["winner"], result["ending"]) == (
        ["defenders", "aggressors"][side],
        "annihilation",
    )
    assert (earned[ours] >= 1).all()
    assert np.delete(earned, ours) == pytest.approx(-2, abs=1e-4)  # All its health, and its fall.


def test_battles_on_threads_are_those_fought_alone() -> None:
    options: dict[str, Any] = {"set": {"time_limit": 20}, "opponent": "Bold"}
    many = gymnasium.make_vec("warhive/General-v0", 3, threads=2, **options)
    alone = warhive.GeneralEnv(**options)
    assert np.array_equal(many.reset(seed=4)[0][2], alone.reset(seed=6)[0])
    is_over = False
    while not is_over:
        observations, _, _, truncations, infos = many.step(np.array([0, 0, 7]))
        observation, _, _, is_over, info = alone.step(7)
        assert np.array_equal(observations[2], observation)
    assert truncations.all()
    assert infos["result"]["state_hash"][2] == info["result"]["state_hash"]
    _, rewards, _, truncations, infos = many.step(np.array([0, 0, 0]))
    assert (rewards.any(), truncations.any(), "result" in infos) == (False, False, False)


def test_a_saved_episode_is_fought_again_by_the_command_line(
    command_line: CommandLine, tmp_path: Path
) -> None:
    env = warhive.parallel_env(set=MORALE)
    _, infos = env.reset(seed=9)
    while env.agents:
        *_, infos = env.step(
            {it: int(np.flatnonzero(infos[it]["action_mask"])[-5:][0]) for it in env.agents}
        )
    env.arrays.save(tmp_path / "episode.ron")
    printed = json.loads(command_line("run", str(tmp_path / "episode.ron"), "--json").stdout)
    for key in ("state_hash", "scenario_hash"):
        assert printed[key] == infos["defenders_0"]["result"][key]


@pytest.mark.parametrize(
    ("continuous", "action", "words"),
    [
        (False, 29, "defenders_3 is 29, and actions run from 0 to 28"),
        (False, -1, "defenders_3 is -1"),
        (False, float("nan"), "whole numbers"),
        (False, 1.5, "whole numbers"),
        (False, None, "whole numbers"),
        (False, [1, 2], "defenders_3 has shape"),
        (True, [0, 0], "defenders_3 has shape"),
        (True, [0, np.nan, 0, 0, 0, 0], "defenders_3 holds NaN"),
        (True, [0, 0, 0, np.inf, 0, 0], "defenders_3 holds inf"),
    ],
)
def test_a_bad_action_raises_and_changes_nothing(continuous: bool, action: Any, words: str) -> None:
    env = warhive.parallel_env(control="units", continuous=continuous, set=SKIRMISH)
    env.reset(seed=1)
    before = env.arrays.result()["state_hash"]
    good = dict.fromkeys(env.agents, np.ones(6) if continuous else 1)
    with pytest.raises(ValueError, match=words):
        env.step(good | {"defenders_3": action})
    with pytest.raises(ValueError, match="no agent 'nobody'"):
        env.step(good | {"nobody": 0})
    with pytest.raises(ValueError, match="no action for defenders_0"):
        env.step({})
    assert env.arrays.result()["state_hash"] == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"control": "generals"}, "control is"),
        ({"autoreset": True}, "no option 'autoreset'"),
        ({"side": 1, "opponent": "Bold"}, "side is"),
        ({"side": "defender"}, "did you mean `defenders`"),
        ({"opponent": "Bolder"}, "did you mean `Bold`"),
        ({"seconds": float("nan")}, "a step lasts"),
        ({"shaping": float("inf")}, "shaping"),
        ({"render_mode": "human"}, "render_mode is"),
        ({"set": {"command.mode": "Leaderless"}}, "no officer to play"),
    ],
)
def test_a_bad_option_is_named(options: dict[str, Any], words: str) -> None:
    with pytest.raises((TypeError, ValueError), match=words):
        warhive.parallel_env(**options)


def test_a_step_before_the_start_raises() -> None:
    with pytest.raises(RuntimeError, match="call reset"):
        warhive.GeneralEnv().step(0)


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_are_started_again_in_a_forked_child() -> None:
    many = pickle.loads(pickle.dumps(warhive.GeneralVectorEnv(2, threads=2)))
    large = warhive.Battle("pitched", set={"defenders.units.0.count": 900}, threads=2)
    many.reset(seed=1)
    large.step()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: (many.step([0, 0]), large.step(5)), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0
