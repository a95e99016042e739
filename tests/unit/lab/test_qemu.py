import asyncio
import socket
import subprocess
import sys
import time
from ipaddress import IPv4Address

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.console import Console
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import load_provider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu import health, host, relay
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.machine import Machine
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.switch import Switch
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import (
    HarnessError,
    InputError,
    NodeUnreachableError,
)


@pytest.mark.parametrize(
    ("layout", "complaint"),
    [
        ({"nodes": {f"n{n}": {} for n in range(17)}}, "at most 16 nodes"),
        ({"nodes": {"a": {"memory": 64}}}, "a asks for 64 MiB"),
        ({"nodes": {"a": {"disks": [1] * 9}}}, "9 further disks"),
        ({"nodes": {"a": {}}, "networks": {"lan": "198.18.0.0/15"}}, "lan overlaps"),
    ],
)
def test_a_lab_beyond_the_limits_is_refused(layout, complaint, monkeypatch):
    monkeypatch.setattr(host, "require_qemu", str)
    with pytest.raises(InputError, match=complaint):
        load_provider("qemu").check(LabSpec.model_validate(layout))


def test_missing_qemu_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs qemu-system-x86_64"):
        load_provider("qemu").check(LabSpec.model_validate({"nodes": {"a": {}}}))


def test_a_name_resolves_to_the_address_on_a_shared_network():
    nodes = {
        "router": {"networks": {"left": "10.1.0.1", "right": "10.2.0.1"}},
        "near": {"networks": {"right": "10.2.0.2"}},
        "far": {"networks": {"left": "10.1.0.2"}},
        "blank": {"networks": {"right": None}},
    }
    spec = LabSpec.model_validate({"networks": {"left": "10.1.0.0/24", "right": "10.2.0.0/24"}, "nodes": nodes})
    assert spec.hosts_seen_by("near") == {"router": IPv4Address("10.2.0.1"), "far": IPv4Address("10.1.0.2")}


def test_the_switch_learns_floods_and_reassembles():
    a, b, everyone = b"\x02aaaaa", b"\x02bbbbb", b"\xff" * 6
    hello, reply = ((16).to_bytes(4) + to + sender + b"\x08\x00hi" for to, sender in ((everyone, a), (a, b)))

    async def scenario():
        switch = Switch()
        ports = [await switch.add_port() for _ in range(3)]
        for port, data in ((0, hello[:2]), (0, hello[2:9]), (0, hello[9:]), (1, reply * 2)):
            ports[port].send(data)
            await asyncio.sleep(0.02)
        switch.close()
        received = [port.recv(999) for port in ports]
        for port in ports:
            port.close()
        return received

    assert asyncio.run(scenario()) == [reply * 2, hello, hello]


def test_the_relay_reaches_a_socket_with_a_long_path(tmp_path, monkeypatch):
    folder = tmp_path / ("long, " * 30)
    folder.mkdir()
    monkeypatch.chdir(folder)
    guest, far = socket.socketpair()
    with guest, far, socket.create_server("proxy", family=socket.AF_UNIX) as server:
        with subprocess.Popen([sys.executable, "-IS", relay.__file__, folder / "proxy"], stdin=far, cwd="/") as process:
            guest.send(b"ping")
            with server.accept()[0] as proxy:
                proxy.send(proxy.recv(9).upper())
        assert (guest.recv(9), process.returncode) == (b"PING", 0)


def test_the_console_notices_an_alarm_once_however_it_is_split_and_shows_plain_text():
    console = Console()
    for byte in b"\x1b[31mYou are in emergency mode\x07\r\n":
        console.data_received(bytes([byte]))
    assert (console.alarm, console.text()) == ("it is in emergency mode", "You are in emergency mode\n")
    console.alarm = None
    console.data_received(b"x")
    assert console.alarm is None


class SilentMachine(Machine):
    """A machine that never answers, and gets the given share of a processor."""

    def __init__(self, share, status):
        super().__init__("node1")
        self.share, self.status = share, status

    def own_time(self):
        return time.monotonic() * self.share

    async def execute(self, command, arguments=None):
        return {"status": self.status}


def watch(monkeypatch, share=1.0, status="running", resets=0):
    monkeypatch.setattr(health, "TICK", 0.01)

    async def scenario():
        machine = SilentMachine(share, status)
        watcher = health.Health(machine, health.Patience(boot=0.05))
        machine.resets, machine.monitored = resets, True
        await asyncio.wait_for(watcher.until(lambda: False), 1)

    asyncio.run(scenario())


@pytest.mark.parametrize(
    ("conditions", "error", "words"),
    [
        ({}, NodeUnreachableError, "did not come back"),
        ({"resets": 4}, NodeUnreachableError, "keeps rebooting"),
        ({"status": "internal-error"}, HarnessError, "stopped running"),
        ({"share": 0.001}, TimeoutError, None),
    ],
    ids=["never boots", "boot loop", "qemu fails", "starved, so still awaited"],
)
def test_who_is_blamed_for_silence(monkeypatch, conditions, error, words):
    with pytest.raises(error, match=words):
        watch(monkeypatch, **conditions)
