"""When a system has stopped moving."""

import asyncio
import itertools
import socket
import subprocess
from types import SimpleNamespace

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab import quiet
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import Guest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms import PLATFORMS
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.imported import node as imported
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts import reboot
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.plan import Inspection
from support.verifier import new_run

DHCP = "/proc/net/udp:  67: 00000000:0043 00000000:0000 07 0\n"


def process(name, pid=9, parent=1):
    return f"{pid} ({name}) S {parent} 0 0\n"


def late_dnsmasq(now):
    return process("dnsmasq") * (now < 2) + (process("dnsmasq", 10) + DHCP) * (now >= 17)


def late_containers(now):
    return "awaited FEATURE|snmp\n" if now < 180 else process("supervisord") * (1 + (now >= 200))


@pytest.mark.parametrize(
    ("activity", "seconds"),
    [
        (lambda now: process("init"), 20),
        (late_dnsmasq, 37),
        (late_containers, 220),
        (lambda now: f"is a.service {'start' if now < 15 else 'running'}\n", 35),
        (lambda now: process("sleep", now), 20),
        (lambda now: process("job") * (now % 10 == 5), 26),
        (lambda now: process("kthreadd", 2, 0) + process(f"kworker/{now}", 9, 2), 20),
        (lambda now: f"/proc/net/udp: 1: 00000000:{0x9000 + now:X} 00000000:0000 07 0\n", 20),
        (lambda now: process(f"new{now}"), 301),
        (lambda now: "awaited FEATURE|snmp\n", 301),
    ],
    ids="still daemon containers unit loop job kernel client restless never".split(),  # noqa: SIM905
)
def test_seconds_until_it_is_quiet(activity, seconds):
    watch = quiet.Quiet(20, 300)
    assert next(now for now in range(999) if watch.is_reached(activity(now), now)) == seconds


def test_the_script_sees_a_real_process_and_a_real_listener():
    def things():
        return quiet._things(subprocess.run(["sh", "-c", quiet.ACTIVITY], capture_output=True, text=True).stdout)

    script = "printf 'late) S (one' >/proc/$$/comm; echo; read -r _"
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(["sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as late,
    ):
        late.stdout.readline()
        wanted = {"late) S (one", f"tcp0100007F:{server.getsockname()[1]:04X}"}
        assert wanted <= set(things())
    assert wanted.isdisjoint(things())


def test_an_imported_node_waits_once_for_each_boot(tmp_path, monkeypatch):
    node = imported.ImportedNode("gate", Guest(platform="openwrt", user="root"), tmp_path, tmp_path)
    clock = SimpleNamespace(now=0)

    async def connected():
        return "boot"

    async def ask(script):
        if script == node.platform.state:
            return "running"
        clock.now += 1
        return late_dnsmasq(clock.now)

    monkeypatch.setattr(imported, "_PAUSE", 0)
    for name, value in {"_connected": connected, "_ask": ask, "_now": lambda: clock.now}.items():
        monkeypatch.setattr(node, name, value)
    assert [(asyncio.run(node.wait_until_started()), clock.now) for _ in range(2)] == [("running", 37)] * 2


@pytest.mark.parametrize(("systems", "platform", "looks"), [(["sonic"], "sonic", 231), ([], "linux", 0)])
def test_a_users_device_is_rebooted_and_awaited_in_its_own_way(tmp_path, monkeypatch, systems, platform, looks):
    run, asked, seconds = new_run(tmp_path), [], itertools.count()
    Snapshot(Header(node="node1", boot_id="first", systems=systems)).write(run.snapshot_file("node1", "after"))

    def shell(script):
        asked.append(script.decode())
        if "/stat\n" in asked[-1]:
            return 0, late_containers(next(seconds)).encode(), b""
        return 1, b"boot=second running", b""

    monkeypatch.setattr(reboot, "time", SimpleNamespace(sleep=lambda _: None, monotonic=lambda: len(asked)))
    inspection = Inspection(run_dir=run.path, hosts=["node1"], task=None, has_checks=False, fail_on="never")
    assert reboot.reboot_host(shell, lambda: None, inspection, "node1", 600, check_mode=False)["returned"]
    assert (PLATFORMS[platform].state in asked[2], next(seconds)) == (True, looks)
