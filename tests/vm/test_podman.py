"""The podman provider, on real containers."""

from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import DisconnectedError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import NodeUnreachableError
from support.conformance import LAYOUT, NodeConformance, conformance_trial
from support.marks import needs_containers
from support.podman import ONLY_CGROUP_V2, remains_of
from support.provider import provider_lab

pytestmark = needs_containers


@pytest.fixture(scope="module")
def lab():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ftp_proxy", "http://controllers-own.invalid")
        with provider_lab({**LAYOUT, "provider": "podman"}) as lab:
            yield lab


class TestConformance(NodeConformance):
    pass


def test_each_node_has_started_with_its_own_identity(lab):
    assert lab.settle() == ["running", "running"]
    identity = "cat /etc/hostname /etc/machine-id /proc/sys/kernel/random/boot_id /sys/class/net/eth*/address"
    one, two = (set(lab.sh(f"{identity} /etc/ssh/*_key.pub", node).splitlines()) for node in lab.nodes)
    assert len(one) == 7
    assert not one & two


def test_nothing_of_the_controller_is_in_reach(lab):
    assert lab.sh("tr '\\0' ' ' </proc/1/environ") == "container=podman"
    assert "controllers-own" not in lab.sh("env; systemctl show-environment")
    assert lab.sh("ip -4 route | cut -d ' ' -f 1").split() == ["10.0.2.0/24", "198.19.255.0/24"]
    assert lab.sh("curl -sx 198.19.255.100:3128 -o /dev/null -w '%{http_code}' http://elsewhere.invalid/") == "403"


def test_root_has_its_own_network_and_not_the_kernel(lab):
    forwarding = Path("/proc/sys/net/ipv4/ip_forward")
    ours = forwarding.read_text()
    lab.sh(f"sysctl -w net.ipv4.ip_forward={1 - int(ours)} && nft add table inet own && nft delete table inet own")
    assert forwarding.read_text() == ours
    assert lab.sh("cat /proc/self/uid_map").split()[1] != "0"
    assert lab.sh("for key in vm/swappiness kernel/core_pattern; do [ ! -w /proc/sys/$key ] || echo $key; done") == ""
    assert Path("/dev/null").stat().st_uid == 0


def test_services_can_have_sandboxes(lab):
    assert lab.sh("systemd-run -qP -p DynamicUser=yes -p ProtectKernelTunables=yes id -u") != "0"


def test_services_get_their_credentials(lab):
    lab.sh("echo handed-over >/root/credential")
    service = "-p DynamicUser=yes -p LoadCredential=word:/root/credential"
    assert lab.sh(f"systemd-run -qP {service} sh -c 'cat $CREDENTIALS_DIRECTORY/word'") == "handed-over"


@pytest.mark.parametrize("name", ["brief", "cron"])
def test_a_service_that_crashes_soon_after_a_restart_has_done_so_when_the_node_is_back(lab, name):
    unit = "[Service]\\nExecStart=sh -c 'sleep 1; false'\\n[Install]\\nWantedBy=multi-user.target\\n"
    file = f"/etc/systemd/system/{name}.service"
    lab.sh(f'printf "{unit}" >{file}; systemctl reenable {name}', "node2")
    lab.call(lab.nodes["node2"].reboot())
    state = lab.sh(
        f"systemctl is-active {name}; systemctl -q disable {name}; rm {file}; systemctl reset-failed", "node2"
    )
    assert state == "failed"


def test_a_typed_reboot_is_a_reboot(lab):
    node = lab.nodes["node2"]
    before = lab.call(node.boot_id())
    lab.sh("nft add table inet unsaved", "node2")
    with pytest.raises(DisconnectedError):
        lab.run("reboot; sleep 60", "node2")
    assert lab.call(node.boot_id()) != before
    assert lab.sh("nft list tables; ping -c1 -W20 node1 >/dev/null", "node2") == ""


def test_a_second_lab_is_apart_and_can_be_recreated(lab):
    layout = {
        "provider": "podman",
        "settings": {"restart": "recreation", "volumes": ["/srv/a, b"]},
        "networks": {**LAYOUT["networks"], "spare": "10.0.3.0/24"},
        "nodes": {"node1": {"networks": {"lan": "10.0.2.1", "spare": None}}},
    }
    with provider_lab(layout) as other:
        node = other.nodes["node1"]
        assert other.run("ping -c1 -W1 10.0.2.2").status == 1
        assert other.sh("ip -o address show dev eth2") == ""
        other.sh("install -o daemon /dev/null /opt/prepared; rm /etc/issue")
        other.call(other.provider.before_handover())
        other.sh("touch /opt/lost '/srv/a, b/kept'")
        other.call(node.reboot())
        assert other.settle() == ["running"]
        found = other.sh("find /opt /srv /etc -type f \\( ! -path '/etc/*' -o -path /etc/issue \\) -printf '%f:%u '")
        assert found.split() == ["prepared:daemon", "kept:root"]
        with pytest.raises(DisconnectedError):
            other.run("poweroff; sleep 60")
        with pytest.raises(NodeUnreachableError, match="powered off"):
            other.run("true")
        lab_id = other.resources[0].id.split("-")[1]
        assert len(remains_of(lab_id)) == 2
    assert remains_of(lab_id) == []
    assert lab.sh("ping -c1 -W20 node2")


def test_the_same_task_gives_the_same_findings_where_only_cgroup_v2_is_mounted(tmp_path):
    setup = conformance_trial(tmp_path, "careless", provider="podman", wrapper=ONLY_CGROUP_V2).result["setup"]
    assert (setup["machines"], setup["restart"]) == ("container", "restart")
