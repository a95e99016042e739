import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import (
    HarnessError,
    InputError,
    NodeUnreachableError,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import read_commands
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor import client, wire
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient
from support.handover import work_in
from support.leftovers import assert_nothing_left, wait_for


@pytest.fixture
def lab(launch):
    return launch("node1", "node2")


def test_bulk_bytes_pass_both_ways_side_by_side(lab):
    payloads = [random.Random(size).randbytes(size) for size in (0, 1, 70_000, 20_000_000)]
    with ThreadPoolExecutor() as pool:
        echoed = list(pool.map(lambda data: LabClient(lab.id).run("node1", "cat", data).stdout, payloads))
    assert echoed == payloads


def test_errors_say_whose_fault_they_are(lab):
    with pytest.raises(InputError, match=r"no node 'node3'.*node1, node2"):
        lab.run("node3", "say a")
    with pytest.raises(HarnessError, match="the channel broke"):
        lab.run("node1", "bug")
    with pytest.raises(NodeUnreachableError):
        lab.run("node1", "crash")
    assert lab.run("node2", "hang", timeout=0.1).timed_out

    rebooted = lab.reboot(["node1", "node2"])
    assert (rebooted["node1"].returned, rebooted["node1"].console) == (False, "Kernel panic")
    assert rebooted["node2"].returned


def test_a_reboot_tells_whether_the_node_finished_starting(lab):
    lab.run("node1", "stall boot")
    assert [(it.returned, it.started) for it in lab.reboot(["node1", "node2"]).values()] == [
        (True, False),
        (True, True),
    ]


def test_a_solution_that_names_a_witness_runs_no_step(lab, tmp_path):
    steps = [{"node": "node2", "run": "say b"}]
    trace = tmp_path / "trace.jsonl"
    with pytest.raises(InputError, match=r"no node 'node2'. Its nodes are: node1\."):
        work_in(lab, tmp_path, "replay", steps=steps, witnesses=["node2"])
    assert list(read_commands(trace)) == []


def test_destroying_a_lab_ends_its_handover_on_record(lab, tmp_path, state_home):
    trace = tmp_path / "trace.jsonl"
    with ThreadPoolExecutor() as pool:
        handover = pool.submit(work_in, lab, tmp_path, "replay", steps=[{"node": "node1", "run": "hang"}])
        assert wait_for(lambda: list(read_commands(trace)))
        with pytest.raises(InputError, match="Another agent"):
            work_in(lab, tmp_path, "nop")
        lab.destroy()
        assert isinstance(handover.exception(), HarnessError)
    assert [command.status for command in read_commands(trace)] == ["stopped"]
    assert_nothing_left(state_home)


def test_another_version_is_told_so_and_can_still_destroy_the_lab(lab, state_home, monkeypatch):
    monkeypatch.setattr(wire, "PROTOCOL", wire.PROTOCOL + 1)
    with pytest.raises(HarnessError, match="another version"):
        lab.run("node1", "say a")
    lab.destroy()
    assert_nothing_left(state_home)


@pytest.mark.parametrize("lab_id", ["", "..", "../../home", "0123456789ab/.."])
def test_an_id_cannot_name_another_folder(lab_id):
    with pytest.raises(InputError, match="not the id of a lab"):
        LabClient(lab_id)


def test_the_client_imports_nothing_heavy():
    script = f"import sys, {client.__name__}; print(sorted({{'asyncio', 'pydantic', 'psutil'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
