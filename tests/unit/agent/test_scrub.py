from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.scrub import scrub_run
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import Redactor
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import SecretMark
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import Command, read_commands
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
