"""Telling a node that is at fault from a harness that is."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.health import Patience
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.provider import QemuProvider
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, NodeUnreachableError
from support.provider import provider_lab


@pytest.fixture
def lab():
    with provider_lab() as lab:
        yield lab


def qemu_of(lab):
    return lab.nodes["node1"].machine.pid


@pytest.mark.parametrize(
    ("command", "why"), [("echo o >/proc/sysrq-trigger", "powered off"), ("echo c >/proc/sysrq-trigger", "panicked")]
)
def test_a_node_that_ends_itself_is_at_fault(lab, command, why):
    with pytest.raises(NodeUnreachableError):
        lab.run(f"{command}; sleep 60")
    with pytest.raises(NodeUnreachableError, match=why):
        lab.run("true")


def test_words_on_the_console_do_not_condemn_a_node_that_answers(lab):
    assert lab.sh("echo Kernel panic - not syncing >/dev/console; sleep 5; echo fine") == "fine"


def test_a_hung_node_is_at_fault_until_it_recovers():
    with provider_lab(provider=QemuProvider(Patience(silence=3))) as lab:
        lab.settle()
        with pytest.raises(NodeUnreachableError, match="hung"):
            lab.run("kill -STOP $PPID; sleep 8; kill -CONT $PPID")
        deadline = time.monotonic() + 60
        while lab.nodes["node1"].health.failure() and time.monotonic() < deadline:
            time.sleep(0.2)
        assert lab.sh("echo back") == "back"


def test_a_node_that_does_not_boot_again_is_at_fault_and_its_console_says_why(lab):
    lab.sh("echo 'none /data nonesuch defaults 0 0' >>/etc/fstab")
    with pytest.raises(NodeUnreachableError, match="emergency"):
        lab.call(lab.nodes["node1"].reboot())
    assert "Failed to mount" in lab.nodes["node1"].console_log()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=lambda number: number.name)
def test_a_qemu_that_is_killed_is_the_harnesss_fault(lab, number):
    process = lab.call(lab.nodes["node1"].start("sleep 600"))
    os.kill(qemu_of(lab), number)
    with pytest.raises(HarnessError, match="QEMU"):
        lab.call(process.wait())
    with pytest.raises(HarnessError, match="QEMU"):
        lab.call(lab.nodes["node1"].reboot())


def test_an_overlay_that_cannot_grow_is_the_harnesss_fault(lab):
    resource.prlimit(qemu_of(lab), resource.RLIMIT_FSIZE, (2**23, 2**23))
    with pytest.raises(HarnessError):
        lab.run("head -c 30M /dev/zero >/big; sync")


def test_a_lab_is_destroyed_from_its_record_and_leaves_no_file(lab):
    qemu = qemu_of(lab)
    for _ in range(2):
        QemuProvider().destroy(lab.folder, lab.resources)
    assert not psutil.pid_exists(qemu)
    assert not list(lab.folder.iterdir())


def test_qemu_dies_with_its_owner(tmp_path):
    program = (
        "from support.provider import provider_lab\n"
        "with provider_lab() as lab: print(lab.nodes['node1'].machine.pid, flush=True); input()"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(tmp_path.parent)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], env=environment, **pipes) as owner:
        qemu = psutil.Process(int(owner.stdout.readline()))
        owner.kill()
    _, alive = psutil.wait_procs([qemu], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
