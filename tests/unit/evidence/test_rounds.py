from types import SimpleNamespace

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
