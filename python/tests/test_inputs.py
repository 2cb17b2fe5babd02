"""Orders and interventions, given to a `Battle`."""

import pickle
from collections.abc import Callable

import numpy as np
import pytest

import warhive

APART = {"map.line_gap": 200}


def begun() -> warhive.Battle:
    battle = warhive.Battle("pitched", seed=5, set=APART)
    battle.take_command(0)
    battle.step(100)
    return battle


def test_whoever_takes_command_has_his_staffs_options_and_can_choose_one() -> None:
    battle = begun()
    assert "FrontalAttack" in [it["name"] for it in battle.observe(0)["options"]]
    assert battle.observe(0)["manoeuvre"] is None
    battle.manoeuvre(0, "frontalattack")
    battle.step(40)
    assert battle.observe(0)["manoeuvre"] == "FrontalAttack"


def test_a_body_marches_to_its_place() -> None:
    def middle() -> np.ndarray:
        men = battle.units()
        men = men[(men["group"] == "Left") & (men["side"] == "defenders")]
        return np.array([men["x"].mean(), men["y"].mean()])

    battle = begun()
    goal = middle() + np.array([25, 0])
    battle.place(0, "Left", goal, (1, 0))
    battle.step(800)
    assert np.linalg.norm(middle() - goal) < 6


def test_a_retreat_a_death_and_a_driven_unit_take_effect() -> None:
    battle = begun()
    north = battle.units()["y"][7]
    battle.order(0, "Retreat")
    battle.intervene(60, "Kill")
    battle.drive(7, (0, 1))
    battle.step(100)
    assert "recall" in battle.events()["kind"]
    assert not battle.units()["on_field"][60]
    assert battle.units()["y"][7] > north + 3


def test_a_pickle_and_a_snapshot_keep_the_inputs_even_those_that_wait() -> None:
    battle = begun()
    battle.intervene(60, "Kill")
    snapshot = battle.snapshot()
    copies = [pickle.loads(pickle.dumps(battle)), warhive.Battle()]
    copies[1].restore(pickle.loads(pickle.dumps(snapshot)))
    for it in (battle, *copies):
        it.release(0)
        it.step(50)
    copies.append(pickle.loads(pickle.dumps(copies[0])))
    assert {it.state_hash for it in copies} == {battle.state_hash}


@pytest.mark.parametrize(
    ("give", "words"),
    [
        (lambda it: it.place(0, "Lefd", (50, 50), (1, 0)), "did you mean `Left`"),
        (lambda it: it.place(0, "Left", (-5, 50), (1, 0)), "off the map"),
        (lambda it: it.place(0, "Left", (50, 50, 0), (1, 0)), "at is two numbers"),
        (lambda it: it.place(0, "Left", (50, 50), (1, 0), gait="fly"), "unknown gait"),
        (lambda it: it.manoeuvre(0, "Dance"), "unknown manoeuvre"),
        (lambda it: it.intervene(0, "Bless"), "unknown deed"),
        (lambda it: it.drive(0, (np.nan, 0)), "not a number"),
        (lambda it: it.take_command(9999), "no unit 9999"),
    ],
)
def test_a_bad_input_is_named_and_changes_nothing(
    give: Callable[[warhive.Battle], None], words: str
) -> None:
    battle = begun()
    before = battle.state_hash
    with pytest.raises((ValueError, IndexError), match=words):
        give(battle)
    assert battle.state_hash == before
