"""Several runs of `baseline` and `verify` on one inventory. tests/slow has runs that are killed."""

import json
import re
from pathlib import Path

from support.hosts import behind_ssh, clones, failed_in_recap, play_over_ssh
from support.marks import needs_containers
from support.playbook import write_files

pytestmark = needs_containers


def outcomes(folder):
    result = json.loads(Path(folder, "result.json").read_text())
    return result["outcome"], {host: own["outcome"] for host, own in result["hosts"].items()}


def own_folder(played):
    return re.search(r"^Run folder: (.*)", played.output, re.M)[1]


def test_runs_at_once_keep_to_their_hosts_and_harm_outlasts_a_retry(tmp_path):
    with clones(tmp_path) as site:
        for process in [site.begin("baseline", "--limit", host) for host in "ab"]:
            assert (played := site.end(process)).status == 0, played.output
        site.sh("b", "rm /etc/group")

        runs = site.verify_until_gate("a", "b")
        rival = site.play("baseline", "--limit", "b")
        assert (rival.status, "is still at work on b" in rival.output) == (2, True), rival.output
        (tmp_path / "b").unlink()
        harmed = site.end(runs["b"])
        (tmp_path / "a").unlink()
        idle = site.end(runs["a"])
        assert (idle.status, harmed.status) == (0, 2), idle.output + harmed.output
        assert outcomes(own_folder(idle)) == ("clean", {"a": "clean"})
        assert outcomes(own_folder(harmed)) == ("failed_modified", {"b": "failed_modified"})
        assert outcomes(idle.run_dir) == ("failed_modified", {"a": "clean", "b": "failed_modified"})
        assert idle.requirements == {"test_gate[a]": (True, None), "test_gate[b]": (False, None)}

        retried = site.play("baseline")
        assert (retried.status, failed_in_recap(retried)) == (2, {"b"}), retried.output
        assert own_folder(harmed) in retried.output

        site.create("b")
        assert (played := site.play("baseline", "--limit", "b")).status == 0, played.output
        assert outcomes(own_folder(harmed))[0] == "failed_modified"


def test_sudo_may_require_a_terminal(tmp_path):
    task = {
        "task/task.yml": "instruction: Rest.\nexpect: {}",
        "task/checks.py": r"""
            def test_bytes(nodes):
                done = nodes["node1"].run(r"printf 'a\n\377\r\n'; id -u >&2; exit 3")
                assert (done.rc, done.stdout_bytes, done.stderr_bytes) == (3, b"a\n\xff\r\n", b"0\n")
        """,
    }
    with behind_ssh(write_files(tmp_path, task)) as lab:
        lab.sh("echo 'Defaults requiretty' >/etc/sudoers.d/tty")
        taken = play_over_ssh("baseline", tmp_path)
        assert (taken.status, "Could not observe" in taken.output) == (0, False), taken.output
        lab.sh("echo notes >/root/notes.txt")
        played = play_over_ssh("verify", tmp_path, task="task")
        assert played.findings == {("residue.file", "node1", "/root/notes.txt")}, played.output
        assert (played.requirements, played.result["gaps"]) == ({"test_bytes": (True, None)}, [])
        assert lab.sh("find /var/tmp -name '.aftermath*'") == ""
