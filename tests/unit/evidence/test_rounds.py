import random
from itertools import chain, repeat
from types import SimpleNamespace

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.completed import Completed
from ansible_collections.aftermath.lab.plugins.plugin_utils._prove.halving import halve
from ansible_collections.aftermath.lab.plugins.plugin_utils._prove.removals import Bench, _Rounds, _Suspect


def test_a_unit_is_not_taken_for_stopped_when_the_question_times_out(monkeypatch):
    def run(_node, command, _stdin, _seconds):
        return Completed(None if "is-active" in command else 0, b"", b"")

    monkeypatch.setattr(_Rounds, "_set_aside", lambda *_: None)
    steps = SimpleNamespace(undoing=lambda _: [SimpleNamespace(kind="stop", subject="depot.service")])
    bench = Bench(SimpleNamespace(run=run, reboot=lambda _: {}), [["node1"]], list)
    found = halve([_Suspect(SimpleNamespace(node="node1"), None, steps)], _Rounds(bench).attempt)
    assert (found.went, found.spoilt) == ([], "node1 did not answer")


@pytest.fixture
def halve_one(monkeypatch):
    """Try one suspect, with a check that gives these answers in turn."""
    monkeypatch.setattr(_Rounds, "_set_aside", lambda *_: None)
    lab = SimpleNamespace(run=lambda *_: Completed(0, b"", b""), reboot=lambda _: {})

    def try_it(answers):
        bench = Bench(lab, [["node1"]], lambda: [SimpleNamespace(id="arrives", held=next(answers))])
        suspect = _Suspect(SimpleNamespace(node="node1"), None, SimpleNamespace(undoing=lambda _: []))
        return halve([suspect], _Rounds(bench).attempt)

    return try_it


def test_a_check_that_fails_holds_and_fails_excuses_nothing(halve_one):
    found = halve_one(chain([False, True, False], repeat(True)))
    assert (found.needed, found.undecided, found.unsteady) == ([], [], "arrives")


def test_a_failure_that_lasts_and_returns_makes_the_suspect_needed(halve_one):
    found = halve_one(iter([False, False, True, False, False]))
    assert ([check for _, check in found.needed], found.rounds) == (["arrives"], 3)


def test_a_check_that_fails_one_time_in_five_hardly_ever_excuses_a_leftover(halve_one):
    chance = random.Random(5)
    trials = [halve_one(iter(lambda: chance.random() > 0.2, None)) for _ in range(2000)]
    assert sum(bool(it.needed or it.undecided) for it in trials) < 10
