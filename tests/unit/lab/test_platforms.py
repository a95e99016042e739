"""Each platform's commands in a real shell, with stand-ins for the vendor's programs and a folder for its root."""

import json
import re
import subprocess
import sys
from ipaddress import IPv4Interface
from xml.etree import ElementTree

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.doors.ssh_files import write_files
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms import PLATFORMS, Nic, Wiring
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms.base import shell_file

WIRING = Wiring(
    name="edge",
    machine_id="ab" * 16,
    nics=[
        Nic("trunk", "02:00:00:00:00:01", None, "52:54:00:00:01:00"),
        Nic("back-end", "02:00:00:00:00:02", IPv4Interface("10.1.0.1/24"), "52:54:00:00:01:01"),
    ],
    peers={"desk": "10.1.0.9"},
    hosts="10.1.0.9\tdesk\n",
    proxy="http://proxy.example",
    apt_proxy="",
)
SONIC = {"DEVICE_METADATA": {"localhost": {"hwsku": "S6000"}}, "PORT": {"Ethernet4": {}}, "BGP_NEIGHBOR": {"a": {}}}
each_platform = pytest.mark.parametrize("name", PLATFORMS)


class StandIn:
    def __init__(self, root):
        self.root = root
        self.program("python3", f'exec {sys.executable} -S "$@"')
        self.program("sg", 'echo "group $1"; exec sh -c "$3"')
        self.file("/etc/hosts", "")

    def file(self, path, text=None):
        file = self.root / path.lstrip("/")
        if text is not None:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return file

    def program(self, name, script):
        self.file(f"/bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def run(self, command):
        moved = re.sub(r"(?<![\w/])/(?:etc|conf|tmp|run|sys|proc)/", rf"{self.root}\g<0>", command)
        environment = {"PATH": f"{self.root}/bin:/usr/bin:/bin"}
        return subprocess.run(["bash", "-c", moved], env=environment, capture_output=True, text=True)


@pytest.fixture
def system(tmp_path):
    return StandIn(tmp_path)


@each_platform
def test_every_command_is_valid_shell(name):
    platform = PLATFORMS[name]
    commands = [platform.state, platform.boot_id, platform.prepare, platform.set_clock, platform.identity(WIRING)]
    commands += (command for change in platform.changes() for command in (change.make, change.is_live))
    assert subprocess.run(["sh", "-n"], input="\n".join(commands), text=True).returncode == 0


@each_platform
def test_a_script_reaches_its_program_as_it_was_written(system, name):
    for program in ("vbash", "uci", "sh", "bash"):
        system.program(f"stand-in-{program}", "cat")
    script = "set a 'b' \"$(c)\" `d` \\\nEND\nEND_"
    done = system.run(re.sub(r"(?m)^(\w+ \S+ <<)", r"stand-in-\1", PLATFORMS[name].configure(script), count=1))
    assert (done.returncode, script in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("name", "program", "script", "said"),
    [
        ("vyos", "vbash", "commit", "[[firewall]] failed\nCommit failed"),
        ("vyos", "vbash", "set x", "  Configuration path: [x] is not valid\n  Set failed"),
        ("openwrt", "uci", "set a.b.c=d", "uci: Invalid argument"),
        ("sonic", "vtysh", "vtysh -c routr", "% Unknown command: routr"),
        ("opnsense", "configctl", "configctl filter reload", "Execute error"),
    ],
    ids=["vyos commit", "vyos set", "openwrt", "sonic", "opnsense"],
)
def test_a_failure_that_exits_with_0_is_noticed(system, name, program, script, said):
    system.file("/conf/config.xml", "<opnsense/>")
    outcomes = []
    for behaviour in ("echo fine", f"echo '{said}' >&2", "exit 7"):
        system.program(program, behaviour)
        done = system.run(PLATFORMS[name].configure(script))
        outcomes.append((done.returncode, done.stdout.rstrip()))
    assert outcomes == [(0, "fine"), (1, said.rstrip()), (7, "")]


def test_opnsense_notices_a_broken_file_and_rules_that_did_not_load(system):
    system.file("/conf/config.xml", "<opnsense>")
    assert "ParseError" in system.run(PLATFORMS["opnsense"].configure("true")).stdout
    system.file("/conf/config.xml", "<opnsense/>")
    system.file("/tmp/rules.error", "syntax error")
    assert system.run(PLATFORMS["opnsense"].configure("true")).returncode == 1


def test_vyos_commits_its_identity_in_the_right_group(system):
    system.program("vbash", "cat")
    lines = system.run(PLATFORMS["vyos"].identity(WIRING)).stdout.splitlines()
    assert (lines[0], lines[-2:]) == ("group vyattacfg", ["commit", "save"])
    assert [line for line in lines if " ethernet " in line] == [
        "set interfaces ethernet eth1 hw-id 02:00:00:00:00:01",
        "set interfaces ethernet eth2 hw-id 02:00:00:00:00:02",
        "set interfaces ethernet eth2 address 10.1.0.1/24",
    ]


@pytest.mark.parametrize(("status", "state"), [("", "starting"), ("0\n", "running"), ("1\n", "degraded")])
def test_vyos_is_ready_when_its_configuration_is_loaded(system, status, state):
    system.program("systemctl", "echo running")
    system.file("/tmp/vyos-config-status", status)
    assert system.run(PLATFORMS["vyos"].state).stdout == f"{state}\n"


def test_openwrt_names_an_interface_after_its_network(system):
    system.program("uci", "cat")
    lines = system.run(PLATFORMS["openwrt"].identity(WIRING)).stdout.splitlines()
    assert {"set network.back_end.device=eth2", "set network.back_end.ipaddr=10.1.0.1", "commit network"} <= set(lines)
    assert not [line for line in lines if "trunk" in line]


def test_sonic_loses_its_factory_neighbours_and_addresses_a_front_port(system):
    saved = system.file("/etc/sonic/config_db.json", json.dumps(SONIC))
    system.program("sshd", "true")
    for command in (PLATFORMS["sonic"].prepare, PLATFORMS["sonic"].identity(WIRING)):
        assert system.run(command).returncode == 0
    assert json.loads(saved.read_text()) == {
        "DEVICE_METADATA": {"localhost": {"hwsku": "S6000", "hostname": "edge", "mac": "02:ab:ab:ab:ab:ab"}},
        "PORT": {"Ethernet4": {"admin_status": "up"}},
        "INTERFACE": {"Ethernet4": {}, "Ethernet4|10.1.0.1/24": {}},
    }


def test_opnsense_assigns_only_interfaces_with_an_address(system):
    saved = system.file("/conf/config.xml", "<opnsense><interfaces><lan/></interfaces></opnsense>")
    assert system.run(PLATFORMS["opnsense"].identity(WIRING)).returncode == 0
    tree = ElementTree.parse(saved)
    assert [element.tag for element in tree.find("interfaces")] == ["lan", "opt2"]
    paths = ("system/hostname", "interfaces/opt2/if", "interfaces/opt2/ipaddr")
    assert [tree.findtext(path) for path in paths] == ["edge", "vtnet2", "10.1.0.1"]


@pytest.mark.parametrize(
    ("running", "written", "holds"),
    [
        ("NetworkManager", "/said", "ifname eth1 ip4 10.1.0.1/24"),
        ("systemd-networkd", "/etc/systemd/network/80-aftermath-eth1.network", "Address=10.1.0.1/24"),
        ("nothing", "/etc/sysconfig/network-scripts/ifcfg-eth1", "IPADDR=10.1.0.1\nPREFIX=24"),
    ],
    ids=["NetworkManager", "networkd", "network-scripts"],
)
def test_linux_saves_an_address_where_its_own_network_service_looks(system, running, written, holds):
    for path in ("/run/systemd/system/unit", "/sys/class/net/eth1/address", written):
        system.file(path, "")
    system.program("systemctl", f'[ "$3" = {running} ]')
    system.program("ip", "echo inet 10.1.0.1/24")
    for program in ("nmcli", "networkctl", "ifup"):
        system.program(program, f'echo "$@" >>{system.root}/said')
    assert system.run(shell_file("linux_identity.sh") + "address_nic eth1 10.1.0.1 24 255.255.255.0").returncode == 0
    assert holds in system.file(written).read_text()


def test_the_ssh_doors_inventory_serves_each_vendors_collection(tmp_path):
    files = write_files(tmp_path, dict(zip(PLATFORMS, range(5), strict=True)), {}, "root", b"", "", PLATFORMS)
    hosts = json.loads(files.inventory.read_text())["aftermath_nodes"]["hosts"]
    assert (hosts["vyos"]["ansible_network_os"], hosts["vyos"]["ansible_port"]) == ("vyos.vyos.vyos", 1)
    assert hosts["openwrt"]["openwrt_install_recommended_packages"] is False
    assert "ansible_port" not in hosts["linux"]
