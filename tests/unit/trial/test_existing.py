"""The inventory provider refuses before it connects to anything."""

import pytest
from support.conformance import TASK
from support.playbook import CHECKOUT, evaluate, write_files

EXAMPLE = ("-i", CHECKOUT / "inventories/inventory")


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ({}, [], "-e aftermath_confirm=web01"),
        ({"confirm": True}, [], "name exactly these hosts"),
        ({"confirm": "web02", "inventory": {"nodes": {"node1": "web02"}}}, [], "did you mean 'web01'"),
        ({"confirm": "web01"}, ["-c", "local"], "has the connection local"),
        ({"confirm": "web01"}, ["-e", "ansible_private_key=text"], "Cannot use the ansible_private_key of web01"),
        ({"confirm": "web01", "task": "disk"}, [], "an empty disk"),
        ({"confirm": "web01", "policy": "policy.yml"}, [], "cannot fork"),
        ({"confirm": "web01", "prove": True, "reboot": True}, [], "aftermath_prove cannot be true"),
    ],
    ids=["unconfirmed", "blanket", "unknown host", "local", "key without agent", "disk", "rehearsal", "removals"],
)
def test_what_cannot_be_done_is_refused_before_it_starts(tmp_path, variables, options, message):
    files = {"disk/task.yml": "{instruction: Grow., nodes: {node1: {disks: 1}}}", "policy.yml": "opaque: rehearse"}
    # Should a guard fail, there is no ssh to reach the example's address with.
    options = [*options, "-e", "ansible_ssh_executable=/bin/false"]
    played = evaluate(
        *EXAMPLE, *options, cwd=write_files(tmp_path, TASK | files), **{"task": "task", "agent": "nop", **variables}
    )
    assert (played.status, played.run_dir) == (2, None), played.output
    assert message in played.output
