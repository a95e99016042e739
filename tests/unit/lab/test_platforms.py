"""Each platform's commands in a real shell, with stand-ins for the vendor's programs and a folder for its root."""

import json
import re
import subprocess
import sys
from ipaddress import IPv4Interface
from xml.etree import ElementTree

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.doors.ssh_files import write_files
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms import PLATFORMS, Nic, Wiring, apk
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms.base import shell_file
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms.linux import packages_script
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.programs import SYSTEM_PATH
from support.standin import StandIn as Folder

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
    apt_proxy="the proxy",
    mirrors=["http://mirror.example/debian"],
)
SONIC = {"DEVICE_METADATA": {"localhost": {"hwsku": "S6000"}}, "PORT": {"Ethernet4": {}}, "BGP_NEIGHBOR": {"a": {}}}
PKG = "/usr/local/etc/pkg.conf"
# It behaves like vyatta-cfg's functions, most of which lose their programs' status.
VYOS_TEMPLATE = """
shopt -s expand_aliases
alias set=my_set
configure() { :; }
my_set() {
    changed=$*
    [ $# -gt 0 ] || printf '\\n  Need to specify the config node to set\\n\\n'
    [ "$1" != sytsem ] || printf '\\n  Configuration path: [%s] is not valid\\n  Set failed\\n\\n' "$1" >&2
}
co() { printf '\\n  Ambiguous command: [co]\\n' >&2; return 1; }
run() { printf '\\n  Incomplete command: run\\n\\n'; return 1; }
compare() { echo "+ description \\"$changed\\""; }
commit() {
    [ -n "$changed" ] || { echo 'No configuration changes to commit'; return 1; }
    [ "$changed" != locked ] || echo 'Configuration system temporarily locked due to another commit in progress'
    changed=
}
"""
each_platform = pytest.mark.parametrize("name", PLATFORMS)


class StandIn:
    def __init__(self, root):
        self.root = root
        self.program("python3", f'exec {sys.executable} -S "$@"')
        self.program("sg", 'echo "group $1"; exec sh -c "$3"')
        for path in ("/etc/hosts", "/etc/apt/apt.conf.d/a", "/etc/apt/sources.list.d/docker.list", PKG):
            self.file(path, "")
        self.file("/etc/os-release", "VERSION_CODENAME=bookworm")

    def file(self, path, text=None):
        file = self.root / path.lstrip("/")
        if text is not None:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return file

    def program(self, name, script):
        self.file(f"/bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def run(self, command):
        moved = re.sub(
            r"(?<![\w/])/(?:etc|conf|tmp|run|sys|proc|opt|usr/local/etc|usr/local/sbin)/", rf"{self.root}\g<0>", command
        )
        environment = {"PATH": f"{self.root}/bin:/usr/bin:/bin"}
        return subprocess.run(["bash", "-c", moved], env=environment, capture_output=True, text=True)


@pytest.fixture
def system(tmp_path):
    return StandIn(tmp_path)


@each_platform
def test_every_command_is_valid_shell(name):
    platform = PLATFORMS[name]
    commands = [platform.state, platform.boot_id, platform.activity, platform.prepare, platform.set_clock]
    commands.append(platform.identity(WIRING))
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


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("set system host-name a\ncommit", 0),
        ("set description 'this is not valid; Set failed'\ncompare\ncommit", 0),
        ("commit", 0),
        ("commit\nsett system", 1),
        *((f"set system host-name a\n{line}\ncommit", 1) for line in ("sett a", "co", "run", "set", "set sytsem")),
        ("set locked\ncommit", 1),
        ("builtin exit 3", 3),
    ],
)
def test_the_status_of_a_vyos_session(system, script, status):
    system.file("/opt/vyatta/etc/functions/script-template", VYOS_TEMPLATE)
    system.program("vbash", 'exec bash "$@"')
    system.program("cli-shell-api", "false")  # as after `exit`, which has ended the session
    done = system.run(PLATFORMS["vyos"].configure(script))
    assert done.returncode == status, done.stdout


@pytest.mark.parametrize("name", ["linux", "sonic", "opnsense"])
def test_a_program_that_reads_its_input_eats_no_lines(system, name):
    system.file("/conf/config.xml", "<opnsense/>")
    system.program("vtysh", "cat >/dev/null")
    outcomes = [system.run(PLATFORMS[name].configure(f"vtysh\n{line}\necho saved")) for line in ("true", "false")]
    assert [(it.returncode, it.stdout) for it in outcomes] == [(0, "saved\n"), (1, "")]


@pytest.mark.parametrize("name", ["vyos", "sonic"])
def test_apt_is_led_to_the_labs_mirror(system, name):
    system.program("vbash", "cat")
    system.file("/etc/sonic/config_db.json", json.dumps(SONIC))
    assert system.run(PLATFORMS[name].identity(WIRING)).returncode == 0
    assert [
        system.file(f"/etc/apt/{it}").read_text()
        for it in ("sources.list.d/aftermath.list", "apt.conf.d/80aftermath-proxy")
    ] == [
        "deb http://mirror.example/debian bookworm main\n",
        "the proxy",
    ]


def test_sonic_awaits_the_delayed_features_that_are_enabled(system):
    system.program(
        "sonic-db-cli",
        """case "$2 $3 $4" in KEYS*) printf 'FEATURE|%s\\n' gbsyncd sflow snmp lldp gnmi;;
        *gbsyncd\\ delayed) echo False;; *delayed) echo True;; *sflow*) echo disabled;; *) echo enabled;; esac""",
    )
    system.program("systemctl", "case $2 in lldp) echo active;; gnmi) echo failed;; *) echo inactive;; esac")
    assert re.findall("awaited .*", system.run(PLATFORMS["sonic"].activity).stdout) == ["awaited FEATURE|snmp"]


def test_opnsense_notices_a_broken_file_and_rules_that_did_not_load(system):
    system.file("/conf/config.xml", "<opnsense>")
    assert "ParseError" in system.run(PLATFORMS["opnsense"].configure("true")).stdout
    system.file("/conf/config.xml", "<opnsense/>")
    system.file("/tmp/rules.error", "syntax error")
    assert system.run(PLATFORMS["opnsense"].configure("true")).returncode == 1


def test_vyos_commits_its_identity_in_the_right_group(system):
    system.program("vbash", "cat")
    lines = system.run(PLATFORMS["vyos"].identity(WIRING)).stdout.splitlines()
    assert (lines[0], lines[-4:-2]) == ("group vyattacfg", ["commit", "save"])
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


def test_opkg_is_told_of_the_proxy(system):
    system.program("uci", "cat")
    setting = system.file("/etc/opkg/distfeeds.conf", "").with_name("aftermath-proxy.conf")
    assert system.run(PLATFORMS["openwrt"].identity(WIRING)).returncode == 0
    assert setting.read_text() == "option http_proxy http://proxy.example\n"
    assert not system.file("/usr/local/sbin/apk").exists()


def test_apk_is_led_to_the_proxy(tmp_path):
    node = Folder(tmp_path, "busybox")
    node.write("/etc/apk/repositories", "")
    node.tool("/sbin/apk", 'echo "$http_proxy $no_proxy $2"')
    direct = "".join(f'Acquire::http::Proxy::{host} "DIRECT";\n' for host in ("desk", "10.1.0.9"))
    script = f"{packages_script(WIRING.proxy, direct)}PATH={SYSTEM_PATH}; apk add 'a b'; http_proxy=own apk add c"
    assert node.shell(script.encode())[1].decode().splitlines() == [f"{WIRING.proxy} desk,10.1.0.9 a b", "own  c"]
    for name in ("linux", "openwrt"):
        assert apk.use_proxy(WIRING.proxy, WIRING.apt_proxy) in PLATFORMS[name].identity(WIRING)


@pytest.mark.parametrize(
    ("image", "file", "line"),
    [
        ("openwrt", "/etc/opkg/distfeeds.conf", "src/gz core {}/24.10.0/packages"),
        ("openwrt", "/etc/apk/repositories.d/distfeeds.list", "{}/25.12.0/packages.adb"),
        ("alpine", "/etc/apk/repositories", "{}/v3.22/main"),
    ],
)
def test_an_images_sources_become_its_mirror(system, image, file, line):
    definition = load_definition(image)
    (mirror,), (script,) = definition.mirrors, definition.scripts
    assert definition.url.startswith(mirror)
    sources = system.file(file, line.format(mirror))
    assert system.run(f"set -eu; {script}").returncode == 0
    assert sources.read_text() == line.format(mirror.replace("https:", "http:"))


@pytest.mark.parametrize(
    ("log", "process", "state"),
    [
        ("- init -", "/sbin/netifd", "starting"),
        ("- init complete -", "/bin/sh\0/etc/rc.common\0/etc/init.d/dnsmasq\0reload", "starting"),
        ("- init complete -", f"/bin/sh\0-c\0{PLATFORMS['openwrt'].state}", "running"),
    ],
    ids=["booting", "reloading", "at rest"],
)
def test_openwrt_has_started_when_no_init_script_runs(system, log, process, state):
    system.program("logread", f"echo 'procd: {log}'")
    system.file("/proc/uptime", "20.5 10.0\n")
    system.file("/proc/7/cmdline", process)
    assert system.run(PLATFORMS["openwrt"].state).stdout == f"{state}\n"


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
    assert 'HTTP_PROXY: "http://proxy.example"' in system.file(PKG).read_text()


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
