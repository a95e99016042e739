import random

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._prove.halving import (
    MAX_ROUNDS,
    NoReturnError,
    SpoiltError,
    UnsteadyError,
    halve,
)


class Lab:
    """Each check is a set of which one must be in place. `odd` maps rounds to what happens in them instead."""

    def __init__(self, *checks, odd=()):
        self.checks, self.odd, self.gone, self.rounds = [set(it) for it in checks], dict(odd), set(), 0

    def __call__(self, group):
        self.rounds += 1
        if isinstance(odd := self.odd.get(self.rounds), Exception):
            raise odd
        failed = odd or next((f"needs {min(it)}" for it in self.checks if it <= {*self.gone, *group}), None)
        self.gone.update(() if failed else group)
        return failed


def needed(found):
    return {suspect for suspect, _ in found.needed}


@pytest.mark.parametrize(("suspects", "rounds"), [([], 0), ([1], 1), (list(range(200)), 1)])
def test_when_all_can_go_one_round_is_enough(suspects, rounds):
    found = halve(suspects, lab := Lab())
    assert (found.went, found.rounds, lab.rounds) == (suspects, rounds, rounds)


def test_a_lone_suspect_has_to_fail_twice():
    found = halve("a", Lab("a"))
    assert (found.needed, found.rounds) == ([("a", "needs a")], 3)


@pytest.mark.parametrize("wanted", range(8))
def test_one_is_found_among_eight(wanted):
    found = halve(range(8), Lab([wanted]))
    assert (needed(found), {*found.went}) == ({wanted}, {*range(8)} - {wanted})


def test_two_can_both_be_needed():
    assert halve("ab", Lab("a", "b")).needed == [("a", "needs a"), ("b", "needs b")]


def test_of_two_that_stand_in_for_each_other_one_stays():
    found = halve("ab", Lab("ab"))
    assert (found.went, needed(found)) == (["a"], {"b"})


def test_a_check_that_fails_with_all_in_place_proves_nothing():
    found = halve("ab", Lab(odd={1: "shaky", 2: "shaky"}))
    assert (found.unsteady, found.went, found.needed, found.undecided) == ("shaky", [], [], [])


def test_one_round_in_which_a_check_wavers_is_repeated():
    found = halve("ab", Lab(odd={1: UnsteadyError("shaky")}))
    assert (found.went, found.rounds, found.unsteady) == (["a", "b"], 2, None)


@pytest.mark.parametrize(
    ("odd", "undecided"),
    [
        ({1: SpoiltError("why")}, []),
        ({1: NoReturnError("why")}, ["a", "b"]),
        ({3: SpoiltError("why")}, ["a", "b"]),
    ],
)
def test_spoilt_nodes_excuse_suspects_only_if_their_removal_did_harm(odd, undecided):
    found = halve("ab", Lab("a", odd=odd))
    assert (found.spoilt, found.undecided, found.went, found.needed) == ("why", undecided, [], [])


@pytest.mark.parametrize("fault", ["none", "once", "from then on"])
def test_whatever_is_said_is_true_and_the_rounds_are_bounded(fault):
    chance, decided = random.Random(14), 0
    for _ in range(2000):
        suspects = range(chance.choice([1, 2, 3, 5, 9, 40]))
        wanted = set(chance.sample(suspects, min(len(suspects), chance.randrange(4))))
        start = chance.randint(1, MAX_ROUNDS)
        odd = {"none": (), "once": [start], "from then on": range(start, 99)}[fault]
        found = halve(suspects, lab := Lab(*([it] for it in wanted), odd=dict.fromkeys(odd, "shaky")))
        assert found.rounds == lab.rounds <= MAX_ROUNDS
        assert needed(found) <= wanted
        assert wanted.isdisjoint(found.went)
        assert sorted([*found.went, *needed(found), *found.undecided]) == ([] if found.unsteady else [*suspects])
        assert fault != "none" or not found.unsteady
        decided += len(found.needed)
    assert decided > 200
