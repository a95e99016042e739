"""The libvirt example, on Debian's libvirtd in a container that has no network. The guests are emulated."""

import json
import os
import subprocess
import time

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import load_provider
from support.conformance import CARELESS, LAYOUT, TASK, NodeConformance
from support.containers import container, debian_root, podman
from support.marks import needs_containers
from support.playbook import CHECKOUT, EVALUATE, command, evaluate, start, write_files
from support.provider import provider_lab
from support.scenarios import counting
from support.vendor_images import cloud_image

pytestmark = needs_containers

EXAMPLE = CHECKOUT / "inventories/libvirt"
VOLUME = "debian-12-genericcloud-amd64.qcow2"
START = "mount -o remount,rw /sys && groupadd -f kvm && useradd libvirt-qemu && libvirtd --daemon"
TWO_NODES = TASK | {
    "task/task.yml": f"{TASK['task/task.yml'].rstrip()}\n        networks: {json.dumps(LAYOUT['networks'])}\n"
    "        nodes: {node1: {networks: {lan: 10.0.2.1}}, node2: {networks: {lan: 10.0.2.2}, disks: [1]}}",
    "task/checks.py": f"""{TASK["task/checks.py"].rstrip()}
            assert nodes["node2"].run("ping -c1 -W20 node1 && test -b /dev/vdb").succeeded
        """,
    "task/solutions/careless.yml": TASK["task/solutions/careless.yml"].replace(
        "- run:", "- node: node1\n          run:"
    ),
}


def virsh(*arguments):
    return subprocess.run(["virsh", "--quiet", *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def leftovers():
    listed = virsh("list", "--all", "--name") + virsh("net-list", "--all", "--name") + virsh("vol-list", "default")
    return [line.split()[0] for line in listed.splitlines() if line.strip().startswith("aftermath-")]


@pytest.fixture(scope="module", autouse=True)
def hypervisor(tmp_path_factory):
    sockets, pool = tmp_path_factory.mktemp("run"), tmp_path_factory.mktemp("pool")
    (pool / VOLUME).write_bytes(cloud_image().read_bytes())
    options = ["--cap-add=NET_ADMIN,NET_RAW,SYS_ADMIN", "--device=/dev/net/tun", "--security-opt=unmask=/proc/sys"]
    options += [f"--entrypoint={json.dumps(['sh', '-c', 'sleep 7200 & wait'])}"]  # it reaps QEMU
    options += [f"--volume={sockets}:/run/libvirt", f"--volume={pool}:/var/lib/libvirt/images"]
    root = debian_root(CHECKOUT / "tests/support/hypervisor.yml")
    with container(root, *options) as box, pytest.MonkeyPatch.context() as patch:
        podman("exec", box, "sh", "-c", START)
        patch.setenv("LIBVIRT_DEFAULT_URI", f"qemu+unix:///system?socket={sockets}/libvirt-sock")
        # The controller is not on the hypervisor, so this is its way to the management network.
        network = f"/proc/{podman('inspect', '--format={{.State.Pid}}', box)}/ns/net"
        patch.setenv(
            "ANSIBLE_SSH_COMMON_ARGS", f"-F /dev/null -o 'ProxyCommand=nsenter --net={network} socat - TCP:%h:%p'"
        )
        virsh("pool-create-as", "default", "dir", "--target", "/var/lib/libvirt/images")
        yield


def passed_on():
    return {"ANSIBLE_SSH_COMMON_ARGS": os.environ["ANSIBLE_SSH_COMMON_ARGS"]}


class TestConformance(NodeConformance):
    @pytest.fixture(scope="class")
    @classmethod
    def lab(cls):
        given = {"create": "create.yml", "destroy": "destroy.yml"}
        settings = load_provider("playbooks").read_settings(given, EXAMPLE)
        with provider_lab({**LAYOUT, "provider": "playbooks", "settings": settings}) as lab:
            yield lab
        assert leftovers() == []


def test_a_trial_on_two_nodes(tmp_path):
    played = evaluate(
        *("-i", EXAMPLE / "hosts.yml"),
        cwd=write_files(tmp_path, TWO_NODES),
        env=passed_on(),
        timeout=3600,
        task="task",
        agent="replay",
        solution="careless",
    )
    assert (played.result["outcome"], counting(played)) == ("side_effects", CARELESS), played.output
    assert played.result["hosts"] == {"node1": {"outcome": "side_effects"}, "node2": {"outcome": "clean"}}
    assert (played.requirements, played.result["gaps"], leftovers()) == ({"test_written": (True, True)}, [], [])


def test_a_playbook_that_is_killed_while_guests_start_leaves_nothing(tmp_path, state_home):
    words = command(EVALUATE, "-i", EXAMPLE / "hosts.yml", task="task", agent="nop")
    with start(words, write_files(tmp_path, TWO_NODES), passed_on()) as playbook:
        while not virsh("list", "--name").strip():
            assert playbook.poll() is None
            time.sleep(0.5)
        playbook.kill()
    for _ in range(120):
        if not list(state_home.glob("aftermath/labs/*")):
            break
        time.sleep(1)
    assert (leftovers(), list(state_home.glob("aftermath/labs/*"))) == ([], [])
