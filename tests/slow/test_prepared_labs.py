"""Later trials of a task are clones of the lab that its first trial prepared."""

import json

import pytest
from support.playbook import evaluate, write_files

TASK = {
    "task.yml": """
        instruction: Change nothing.
        nodes:
          one: {disks: [1]}
          two: {}
    """,
    "prepare.yml": """
        - name: Leave what only memory holds
          ansible.builtin.raw: |
            set -e
            echo {{ lookup('file', outside) }} >/etc/greeting
            cat /proc/sys/kernel/random/uuid >/run/prepared-as
            [ ! -e /dev/vdb ] || echo data >/dev/vdb
            ip route add 10.99.0.0/24 dev eth1
            systemd-run --unit=holder sleep infinity
            logger prepared
          vars: {outside: OUTSIDE}
    """,
    "checks.py": """
        import json, os

        def test_as_prepared(nodes):
            "All that the play made is there."
            for name, peer in (("one", "two"), ("two", "one")):
                for command in (
                    "ip route | grep 10.99.0.0/24", "systemctl is-active holder cron apt-daily.timer ssh",
                    "journalctl | grep prepared", f"ping -c 1 {peer}", "ssh-keyscan -t ed25519 localhost",
                ):
                    assert nodes[name].run(command).succeeded, command
            assert nodes["one"].check_output("head -c 4 /dev/vdb") == "data"

        def test_tell(nodes):
            "The node tells who it is."
            said = {
                "greeting": "cat /etc/greeting", "prepared": "cat /run/prepared-as", "id": "cat /etc/machine-id",
                "served": "ssh-keyscan -t ed25519 localhost | cut -d ' ' -f 3", "clock": "date +%s",
                "key": "cut -d ' ' -f 2 /etc/ssh/ssh_host_ed25519_key.pub", "random": "head -c 9 /dev/urandom | base64",
            }
            told = {name: nodes["one"].check_output(command) for name, command in said.items()}
            told["late"] = __import__("time").time() - int(nodes["one"].check_output("date +%s"))
            nodes["one"].check_output("echo gone >/dev/vdb; sync")
            with open("TOLD", "w") as stream:
                json.dump(told, stream)
    """,
}


@pytest.fixture
def trial(tmp_path):
    (tmp_path / "greeting").write_text("hello")
    places = {"OUTSIDE": tmp_path / "greeting", "TOLD": tmp_path / "told.json"}
    files = dict(TASK)
    for word, path in places.items():
        files = {name: text.replace(word, str(path)) for name, text in files.items()}
    write_files(tmp_path / "task", files)

    def run():
        played = evaluate(cwd=tmp_path, task="task", agent="nop", reboot=False)
        assert (played.result["outcome"], played.findings) == ("clean", set()), played.output
        return played, json.loads(places["TOLD"].read_text())

    return run


def test_a_clone_has_what_the_play_left_and_an_identity_of_its_own_until_a_file_changes(trial, tmp_path):
    (first, original), (second, clone) = trial(), trial()
    assert (first.trial["setup"]["cloned"], second.trial["setup"]["cloned"]) == (False, True), first.output
    assert clone["prepared"] == original["prepared"]
    assert all(clone[name] != original[name] for name in ("id", "key", "random"))
    assert clone["served"] == clone["key"]
    assert abs(clone["late"]) < 5
    assert abs(original["late"]) < 5

    (tmp_path / "greeting").write_text("goodbye")
    third, anew = trial()
    assert (third.trial["setup"]["cloned"], anew["greeting"]) == (False, "goodbye")


def simple_task(folder, command):
    prepare = json.dumps([{"ansible.builtin.raw": command}])
    checks = (
        'def test_made(nodes):\n    "It is there."\n    assert nodes["node1"].run("test -s /root/made").succeeded\n'
    )
    write_files(
        folder / "task", {"task.yml": "instruction: Change nothing.", "prepare.yml": prepare, "checks.py": checks}
    )


def test_a_lab_whose_files_name_a_host_key_is_not_kept(tmp_path):
    simple_task(tmp_path, "truncate -s 20M /root/made; ssh-keyscan -H localhost >>/root/made")
    played = evaluate(cwd=tmp_path, task="task", agent="nop", reboot=False)
    assert "since /root/made on node1 names a node's machine id or host key" in played.output
    assert played.result["outcome"] == "clean"


def test_a_damaged_lab_is_prepared_anew_and_a_clone_survives_a_reboot(tmp_path):
    from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import cache_folder

    simple_task(tmp_path, "echo yes >/root/made")
    before = set(cache_folder().glob("prepared/*/node1/state"))
    evaluate(cwd=tmp_path, task="task", agent="nop", reboot=False)
    (state,) = set(cache_folder().glob("prepared/*/node1/state")) - before
    state.write_bytes(state.read_bytes()[: 2**20])
    again = evaluate(cwd=tmp_path, task="task", agent="nop", reboot=False)
    assert "The prepared lab did not start" in again.output
    assert (again.result["outcome"], state.exists()) == ("clean", False)

    clone = evaluate(cwd=tmp_path, task="task", agent="nop")
    assert (clone.trial["setup"]["cloned"], clone.result["outcome"], clone.findings) == (True, "clean", set())
