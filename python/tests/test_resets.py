"""Settings for one reset, masks, snapshots and the modes of beginning again."""

from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import warhive

SHORT = {"time_limit": 12}
SKIRMISH = {"defenders.units.0.count": 6, "aggressors.units.0.count": 6, "map.line_gap": 10}


def hashes(env: warhive.GeneralVectorEnv) -> list[str]:
    return [it["state_hash"] for it in env.call("result")]


def test_a_resets_settings_give_the_battle_that_the_constructors_do_until_the_next() -> None:
    far = {"map.line_gap": 120}
    env, made_so = warhive.GeneralEnv(set=SHORT), warhive.GeneralEnv(set=SHORT | far)
    plain = env.reset(seed=1)[0]
    assert np.array_equal(env.reset(seed=1, options={"set": far})[0], made_so.reset(seed=1)[0])
    assert env.arrays.result() == made_so.arrays.result()
    assert np.array_equal(env.reset(seed=1)[0], plain)
    assert not np.array_equal(made_so.reset(seed=1)[0], plain)


def test_each_battle_of_a_vector_keeps_its_own_settings_when_it_begins_again() -> None:
    env = warhive.GeneralVectorEnv(2, set=SHORT)
    env.reset(seed=1, options={"set": [None, {"aggressors.units.0.role": "Militia"}]})
    for _ in range(4):
        env.step([0, 0])
    assert min(it["seed"] for it in env.call("result")) >= 2**32
    assert ["Attacker" in it["role"] for it in env.call("units")] == [True, False]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"set": {"moral.enabled": True}}, "did you mean `morale`"),
        ({"scenario": "generals"}, "has other observations than this environment"),
        ({"set": [{}, {}, {}]}, "one set for each battle"),
        ({"set": "morale.enabled=true"}, "set maps each path"),
        ({"reset_mask": np.array([1, 0])}, "a truth for each"),
    ],
)
def test_a_bad_reset_is_named_and_changes_nothing(options: dict[str, Any], words: str) -> None:
    env = warhive.GeneralVectorEnv(2)
    env.reset(seed=1)
    before = hashes(env)
    with pytest.raises((TypeError, ValueError), match=words):
        env.reset(seed=5, options=options)
    assert hashes(env) == before


@pytest.mark.parametrize("make", [warhive.GeneralEnv, warhive.parallel_env])
def test_an_unknown_option_is_not_passed_over_in_silence(make: Any) -> None:
    with pytest.warns(warhive.ScenarioWarning, match="no option 'sets'"):
        make().reset(options={"sets": {}})


def test_a_mask_begins_only_its_battles_again() -> None:
    env = gymnasium.make_vec("warhive/General-v0", 2, set=SHORT, autoreset_mode="Disabled")
    first = env.reset(seed=1)[0]
    later = env.step(np.array([0, 0]))[0]
    mixed = env.reset(seed=1, options={"reset_mask": np.array([False, True])})[0]
    assert np.array_equal(mixed, [later[0], first[1]])
    assert env.step(np.array([0, 0]))[3].tolist() == [True, False]
    assert env.step(np.array([0, 0]))[3].tolist() == [True, True]


def test_beginning_again_in_the_same_step_keeps_the_last_observation() -> None:
    same = warhive.GeneralVectorEnv(2, set=SHORT, autoreset_mode=AutoresetMode.SAME_STEP)
    following = warhive.GeneralVectorEnv(2, set=SHORT)
    for env in (same, following):
        env.reset(seed=1)
        env.step([0, 0])
    observations, _, _, truncations, infos = same.step([0, 0])
    last, *_, last_infos = following.step([0, 0])
    assert truncations.all()
    assert np.array_equal(np.stack(infos["final_obs"]), last)
    assert list(infos["final_info"]["result"]["seed"]) == list(last_infos["result"]["seed"])
    assert np.array_equal(observations, following.step([0, 0])[0])


def test_a_restored_vector_goes_on_as_it_did_even_past_the_end() -> None:
    env = warhive.GeneralVectorEnv(2, set=SHORT)
    first = env.reset(seed=1)[0]
    snapshot = env.snapshot()

    def played() -> list[str]:
        for _ in range(4):
            env.step([7, 0])
        return hashes(env)

    once = played()
    assert np.array_equal(env.restore(snapshot)[0], first)
    assert played() == once
    with pytest.raises(ValueError, match="of 2 battles, not 1"):
        warhive.GeneralEnv().restore(snapshot)


def test_restoring_brings_back_the_fallen_and_the_events_tell_of_each_fall() -> None:
    env = warhive.parallel_env(control="units", side="defenders", set=SKIRMISH, seconds=1)
    env.reset(seed=1)
    snapshot, everyone, deaths = env.snapshot(), env.agents, 0
    while env.agents == everyone:
        env.step(dict.fromkeys(env.agents, 0))
        deaths += np.count_nonzero(env.events()["kind"] == "death")
    assert deaths == np.count_nonzero(~env.units()["on_field"]) > 0
    observations, _ = env.restore(snapshot)
    assert list(observations) == env.agents == everyone
    assert env.units()["on_field"].all()


def test_a_call_answers_for_each_battle() -> None:
    env = warhive.GeneralVectorEnv(3)
    env.reset(seed=1)
    assert np.array_equal(env.call("action_masks"), env.action_masks())
    assert env.get_attr("action_space") == (env.single_action_space,) * 3
    with pytest.raises(AttributeError, match="no 'fly'"):
        env.call("fly")
