import re
from contextlib import closing

from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.recorder import Recorder
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.scrub import scrub_checks, scrub_run
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.private.snapshots import masked
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import Redactor
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import SecretMark
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import Command, read_commands, read_events
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import CheckRun
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker
from support.verifier import record
from support.world import World


def test_what_either_the_trace_or_a_snapshot_knows_is_masked_in_both(tmp_path):
    world = World(tmp_path)
    world.write("/usr/bin/python3")
    run = world.begin().store()
    mark = SecretMark("password", Marker(run.read_trial().fingerprint_key).fingerprint(b"winter2026"))
    world.write("/etc/app.conf", "password = [redacted]", secrets=[mark])
    world.write("/etc/other.conf", 'auth "Zq81vLk02mPw" winter2026 python3')
    world.now.write(run.snapshot_file("node1", "after"))
    record(run, Command(id=1, node="node1", command="awk ...", started=0, stdout="app:winter2026 winter2025\n"))

    scrub_run(run, Redactor(["Zq81vLk02mPw", "python3"]))
    assert [it.stdout for it in read_commands(run.trace_file)] == ["app:[redacted] winter2025\n"]
    files = Snapshot.read(run.snapshot_file("node1", "after")).files
    assert files["/etc/other.conf"].text == 'auth "[redacted]" [redacted] python3'


def test_an_earlier_line_is_masked_as_soon_as_the_secret_is_known(tmp_path):
    with closing(Recorder(tmp_path / "trace.jsonl", Redactor())) as recorder:
        for text in ("I will use winter2026", "mysql -pwinter2026", "done"):
            recorder.say("agent", text)
        said = [event.text for event in read_events(tmp_path / "trace.jsonl")]
    assert said == ["I will use [redacted]", "mysql -p[redacted]", "done"]


def test_a_failed_check_does_not_show_the_private_file_that_it_read(tmp_path):
    world = World(tmp_path)
    run = world.begin().store()
    text = "thing = Wren7Tulip9Oak\nother = plainwren\n"
    world.write("/etc/a.conf", masked("/etc/a.conf", text, Marker(run.read_trial().fingerprint_key).fingerprint))
    world.now.write(run.snapshot_file("node1", "after"))
    check = CheckRun(id="a", text="", phase="after", held=False, detail=f"assert 'x' in '{text}' winter2026")
    scrub_checks([check], run, ["winter2026"])
    assert check.detail.startswith("assert 'x' in 'thing = [redacted]")
    assert not re.search("(?i)wren|winter", check.detail)
