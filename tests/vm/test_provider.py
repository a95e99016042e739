"""The qemu provider's nodes. The tests share one lab, and the last of them ruins node1."""

import socket
import time

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import DisconnectedError
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.hardware import MANAGEMENT
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files.listing import from_find
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files.seed import built_digests
from support.conformance import NodeConformance
from support.provider import STATE, provider_lab

NETWORKS = {"lan": "10.0.2.0/24", "back": "10.9.0.0/28"}
NODES = {
    "node1": {"networks": {"lan": "10.0.2.1", "back": "10.9.0.1"}, "disks": [1]},
    "node2": {"networks": {"back": None, "lan": "10.0.2.2"}},
}


@pytest.fixture(scope="module")
def lab():
    with provider_lab({"networks": NETWORKS, "nodes": NODES}) as lab:
        lab.first_random = [lab.sh("od -N16 -An -tx1 /dev/urandom", node) for node in NODES]
        assert lab.settle() == ["running", "running"]
        yield lab


def test_nodes_share_no_identity(lab):
    facts = "hostname; cat /etc/machine-id /sys/class/net/eth*/address; ssh-keyscan -T 300 127.0.0.1 2>/dev/null"
    first, second = (set(lab.sh(facts, node).splitlines()) for node in NODES)
    assert len(first) == len(second) == 7
    assert not first & second
    assert lab.first_random[0] != lab.first_random[1]


def test_interfaces_that_nodes_make_get_different_addresses(lab):
    make = "ip link add br0 type bridge; udevadm settle; cat /sys/class/net/br0/address; ip link del br0"
    assert lab.sh(make) != lab.sh(make, "node2")


def test_the_journal_is_the_nodes_own(lab):
    assert lab.sh("logger -t test hello; journalctl --sync; journalctl -qt test").endswith(": hello")
    assert lab.sh("journalctl -F _HOSTNAME") == "node1"
    assert lab.sh("ls /var/log/journal") == lab.sh("cat /etc/machine-id")


def test_timers_wait_and_have_not_fired(lab):
    assert lab.sh("systemctl is-active cron apt-daily.timer logrotate.timer").split() == ["active"] * 3
    assert lab.sh("systemctl is-enabled nftables; ls /var/backups") == "disabled"


def test_the_builds_digests_are_those_of_the_files_that_have_not_changed(lab):
    lab.sh("printf x | dd of=/usr/bin/znew conv=notrunc")
    listed = lab.run(r"find /usr/bin/[x-z]* -printf '%y %m %U %G %s %C@ %i %p\0%l\0'").stdout
    true = dict(line.split()[::-1] for line in lab.sh("find /usr/bin/[x-z]* -type f | xargs sha256sum").splitlines())
    del true["/usr/bin/znew"]
    assert built_digests(ensure_image("debian12").folder, dict(from_find(listed))) == true


def test_a_command_is_roots_with_a_clean_environment(lab):
    assert lab.sh("id -un; pwd; umask; grep -E 'Sig(Blk|Ign)' /proc/self/status | cut -f2 | sort -u").split() == [
        *("root", "/root", "0022", "0" * 16)
    ]
    names = {line.partition("=")[0] for line in lab.sh("env").splitlines()}
    assert names == {"HOME", "LANG", "LOGNAME", "PATH", "PWD", "SHELL", "SHLVL", "USER", "_"}


def test_networks_are_separate_and_carry_vlans_and_multicast(lab):
    assert lab.sh("ip -4 -o address show eth1", "node2") == ""
    vlan = "ip link set {0} up; ip link add link {0} name v7 type vlan id 7; ip a add {1}/24 dev v7; ip link set v7 up"
    lab.sh(vlan.format("eth2", "10.7.0.1"))
    lab.sh(vlan.format("eth2", "10.7.0.2"), "node2")
    assert lab.run("ping -c1 -W1 10.7.0.2").status == 1
    lab.sh("ip link del v7; sysctl net.ipv4.icmp_echo_ignore_broadcasts=0; " + vlan.format("eth1", "10.7.0.2"), "node2")
    assert "from 10.7.0.2" in lab.sh("ping -c1 -w20 -I v7 224.0.0.1 && ip link del v7")


def test_a_lab_beside_it_with_the_same_addresses_is_not_seen(lab):
    nodes = {"node1": {"networks": {"lan": "10.0.2.9"}}}
    with provider_lab({"networks": NETWORKS, "nodes": nodes}) as other:
        assert other.run("ping -c2 -W1 10.0.2.1").status == 1


def test_the_controllers_services_are_out_of_reach(lab):
    controller = MANAGEMENT.network[2]
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        lab.sh(f"echo hello >/dev/udp/{controller}/{udp.getsockname()[1]}")
        assert lab.run(f"timeout 5 bash -c ': >/dev/tcp/{controller}/{tcp.getsockname()[1]}'").status
        tcp.setblocking(False)
        with pytest.raises(BlockingIOError):
            tcp.accept()
        with pytest.raises(BlockingIOError):
            udp.recv(9, socket.MSG_DONTWAIT)


class TestConformance(NodeConformance):
    pass


def test_the_channel_returns_after_it_is_killed(lab):
    with pytest.raises(DisconnectedError):
        lab.run("kill -KILL $PPID; sleep 5", "node2")
    assert lab.sh("echo back", "node2") == "back"


def test_a_node_that_reboots_itself_is_the_same_node_and_answers_however_it_is_broken(lab):
    node = lab.nodes["node1"]
    before, boot_id = lab.sh(STATE), lab.call(node.boot_id())
    lab.sh("rm /usr/bin/python3*")
    with pytest.raises(DisconnectedError):
        lab.run("reboot")
    assert lab.sh(STATE).splitlines() == before.splitlines()
    assert lab.call(node.boot_id()) != boot_id
    asked = time.time()
    assert asked - 5 < int(lab.sh("date +%s")) < time.time() + 5
    assert "Reached target" in node.console_log()
    emulated = "emulated" in lab.sh("cat /proc/cmdline").split()
    assert lab.sh("cat /proc/$(systemctl show -P MainPID ssh)/personality") == ("00040000" if emulated else "00000000")

    lab.sh(
        "systemctl stop ssh; nft add table t; nft 'add chain t c { type filter hook input priority 0; policy drop; }'"
    )
    lab.run("fallocate -l 20G /full; cat /dev/zero >/fuller")
    assert lab.run("echo more >/root/more").status == 1
    assert lab.run("cat", stdin=b"still here").stdout == b"still here"
