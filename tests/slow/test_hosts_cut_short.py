"""What CI has no time for: runs on existing hosts that are cut short, and a key that is in a variable."""

import signal

import pytest
from support.hosts import behind_ssh, clones, failed_in_recap
from support.marks import needs_containers
from support.playbook import evaluate, write_files

pytestmark = needs_containers


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_verify_that_is_cut_short_frees_its_host_and_does_not_count_as_passed(tmp_path, number):
    with clones(tmp_path) as site:
        assert site.play("baseline").status == 0
        site.sh("b", "rm /etc/group")
        process = site.verify_until_gate("b")["b"]
        process.send_signal(number)
        if number == signal.SIGINT:  # Ansible waits for its worker, which may notice only at the check's next command
            (tmp_path / "b").unlink()
        process.wait(timeout=300)
        retried = site.play("baseline", "--check")
        assert (failed_in_recap(retried), "(unfinished)" in retried.output) == ({"b"}, True), retried.output
        played = site.play("verify")
        assert failed_in_recap(played) == {"b"}, played.output
        assert played.result["hosts"] == {"a": {"outcome": "clean"}, "b": {"outcome": "side_effects"}}
        assert site.play("baseline", replace_baseline=True).status == 0


def test_the_inventory_provider_logs_in_with_ansible_private_key(tmp_path):
    task = {
        "task/task.yml": "instruction: Rest.",
        "task/checks.py": "def test_it(nodes): assert nodes['node1'].user().uid == 0",
    }
    with behind_ssh(write_files(tmp_path, task)):
        write_files(
            tmp_path, {"host_vars/node1.yml": f"ansible_private_key: \"{{{{ lookup('file', '{tmp_path}/key') }}}}\""}
        )
        given = {"cwd": tmp_path, "task": "task", "agent": "nop", "provider": "inventory", "confirm": "node1"}
        played = evaluate("-i", "hosts.yml", env={"ANSIBLE_SSH_AGENT": "auto"}, **given)
        assert (played.result["outcome"], played.result["hosts"]) == ("clean", {"node1": {"outcome": "clean"}})
        assert "Cannot use the ansible_private_key of node1" in evaluate("-i", "hosts.yml", **given).output
