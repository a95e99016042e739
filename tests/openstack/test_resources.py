"""What a lab is in the cloud, and what is refused before anything exists."""

from contextlib import closing

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.cloud import Cloud
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.provider import OpenStackProvider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.settings import read
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.site import Site
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, InputError
from support.openstack_cloud.labs import mark_of, unbooted_lab
from support.openstack_cloud.project import NEUTRON

ROUTED = {
    "networks": {"front": "10.0.1.0/24", "back": "10.0.2.0/24"},
    "nodes": {
        "web": {"networks": {"front": "10.0.1.2"}},
        "gate": {"networks": {"front": "10.0.1.1", "back": "10.0.2.1"}, "cpus": 2},
        "db": {"networks": {"back": None}, "memory": 4096},
    },
}


def rules_of(group):
    keys = ("direction", "protocol", "port_range_min", "port_range_max", "remote_ip_prefix")
    return {tuple(rule[key] for key in keys) for rule in group["security_group_rules"]}


def test_a_lab_behind_floating_addresses(cloud, tmp_path):
    with unbooted_lab(cloud.settings(tmp_path), tmp_path, ROUTED) as lab:
        mark = mark_of(lab)
        held = {path: cloud.team.neutron(path) for path in NEUTRON}
        held["ports"] = [it for it in held["ports"] if not it["device_owner"].startswith("network:")]
        assert all(it["tags"] == [mark] for found in held.values() for it in found)
        servers = {it["name"].removeprefix(f"{mark}-"): it for it in cloud.team.servers()}
        assert {name: (it["flavor"]["original_name"], it["tags"]) for name, it in servers.items()} == {
            "web": ("small", [mark]),
            "gate": ("medium", [mark]),
            "db": ("large", [mark]),
        }

        [group] = held["security-groups"]
        assert rules_of(group) == {
            ("ingress", "tcp", 22, 22, "198.51.100.7/32"),
            ("egress", "udp", 67, 67, "255.255.255.255/32"),
            ("egress", "udp", 67, 67, "198.19.255.0/24"),
        }
        ports = {it["name"].removeprefix(f"{mark}-"): it for it in held["ports"]}
        first = [ports.pop(f"{node}.0") for node in servers]
        assert all(it["port_security_enabled"] and it["security_groups"] == [group["id"]] for it in first)
        assert {it["port_id"] for it in held["floatingips"]} == {it["id"] for it in first}
        assert not any(it["port_security_enabled"] or it["security_groups"] for it in ports.values())
        assert {name: [ip["ip_address"] for ip in it["fixed_ips"]] for name, it in ports.items()} == {
            "web.1": ["10.0.1.2"],
            "gate.1": ["10.0.1.1"],
            "gate.2": ["10.0.2.1"],
            "db.1": [],
        }

        gate = servers["gate"]["id"]
        networks = cloud.drive(gate, "network_data.json")["networks"]
        assert [(it["ip_address"], it["routes"]) for it in networks[1:]] == [("10.0.1.1", []), ("10.0.2.1", [])]
        config = yaml.safe_load(cloud.drive(gate, "user_data"))
        assert config["hostname"] == "gate"
        assert f"gate {config['ssh_keys']['ed25519_public']}\n" in (lab.folder / "known_hosts").read_text()
        assert list(cloud.drive(gate, "meta_data.json")["public_keys"]) == [f"{mark}-key"]
        assert lab.nodes["gate"].console_log().startswith("FAKE CONSOLE OUTPUT")
        assert len(lab.provider.images_used()["web"].digest) == 128


def test_a_lab_on_an_existing_network(cloud, tmp_path):
    settings = cloud.settings(tmp_path, external_network=None, network="office", reachable="192.0.2.53")
    with unbooted_lab(settings, tmp_path) as lab:
        kinds = sorted(kind for kind, _, _ in cloud.team.holdings())
        assert kinds == ["keypairs", "ports", "security-groups", "servers"]
        [port], [group] = cloud.team.neutron("ports"), cloud.team.neutron("security-groups")
        assert lab.nodes["node1"]._connection.target.host == port["fixed_ips"][0]["ip_address"]
        assert port["security_groups"] == [group["id"]]
        assert ("egress", None, None, None, "192.0.2.53/32") in rules_of(group)
        assert ("egress", "udp", 67, 67, "192.0.2.0/24") in rules_of(group)


def test_credentials_from_the_environment(cloud, tmp_path, monkeypatch):
    for name, value in cloud.auth().items():
        monkeypatch.setenv(f"OS_{name.upper()}", value)
    with unbooted_lab(cloud.settings(tmp_path, cloud=None, clouds_file=None), tmp_path) as lab:
        assert [it["tags"] for it in cloud.team.servers()] == [[mark_of(lab)]]
        assert cloud.auth()["password"] not in str(lab.resources)


def assert_refused(cloud, settings, folder, complaint, layout=ROUTED):
    with pytest.raises(InputError, match=complaint), unbooted_lab(settings, folder, layout):
        pass
    assert {path for method, path in cloud.front.requests if method != "GET"} == {"/v3/auth/tokens"}


def image(**changes):
    return {"images": {"debian12": {"glance": "Debian 12", "user": "debian"} | changes}}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        (image(glance="Debian 21"), "unknown image 'Debian 21'; did you mean 'Debian 12'"),
        (image(flavor="smal"), "unknown flavor 'smal'"),
        (image(flavor="small"), "gate needs 512 MiB of memory, 2 CPUs"),
        ({"flavors": ["diskless"]}, "web needs .* a disk of 8 GiB.* no volume service"),
        ({"external_network": "office"}, "unknown external network 'office'.* public"),
        ({"external_network": None, "network": "ofice"}, "unknown network 'ofice'"),
    ],
    ids=["image", "flavor", "small-flavor", "diskless-flavor", "external-network", "network"],
)
def test_what_the_cloud_lacks_is_found_first(cloud, tmp_path, changes, complaint):
    assert_refused(cloud, cloud.settings(tmp_path, **changes), tmp_path, complaint)


def test_glance_is_read_to_its_last_page(cloud, tmp_path):
    with closing(Cloud(Site.of(read(cloud.settings(tmp_path), tmp_path), "0" * 12))) as ours:
        names = [it["name"] for it in ours.listed("image", "/images", "images", limit="1")]
    assert sorted(names) == ["Debian 12", "unbootable"]


def test_a_ban_on_switching_port_security_off_is_met_before_anything_exists(cloud, tmp_path):
    policy = cloud.folder / "etc/policy.yaml"
    policy.write_text('"create_network:port_security_enabled": "!"')
    try:
        refused = pytest.raises(InputError, match=r"needs port security switched off.*403")
        with refused, unbooted_lab(cloud.settings(tmp_path), tmp_path, ROUTED):
            pass
    finally:
        policy.write_text("{}")
    assert {path for method, path in cloud.front.requests if method != "GET"} == {"/v3/auth/tokens", "/v2.0/networks"}


def test_nova_takes_a_server_that_boots_from_a_volume(cloud, tmp_path):
    """This cloud only lists a volume service, so the server fails once Nova asks for the volume."""
    identity = cloud.admin.sdk.identity
    service = identity.create_service(type="volumev3", name="volumes")
    identity.create_endpoint(service_id=service.id, interface="public", url="http://127.0.0.1:8776", region_id="here")
    try:
        failed = pytest.raises(HarnessError, match=r"The server of node1 failed: .*127.0.0.1:8776")
        with failed, unbooted_lab(cloud.settings(tmp_path, flavors=["diskless"]), tmp_path):
            pass
    finally:
        identity.delete_service(service)


def set_quotas(cloud, cores, floating):
    cloud.admin.sdk.compute.put(f"/os-quota-sets/{cloud.team.id}", json={"quota_set": {"cores": cores}})
    cloud.admin.sdk.network.put(f"/quotas/{cloud.team.id}", json={"quota": {"floatingip": floating}})


@pytest.fixture
def quotas(cloud):
    yield
    set_quotas(cloud, 20, 50)


def test_the_quota_is_checked_first(cloud, tmp_path, quotas):
    set_quotas(cloud, 6, 2)
    complaint = r"cores \(needs 7, 6 free\), floatingip \(needs 3, 2 free\)"
    assert_refused(cloud, cloud.settings(tmp_path), tmp_path, complaint)


@pytest.mark.parametrize(
    ("path", "limits"), [("/servers", (0, 50)), ("/floatingips", (20, 0))], ids=["nova", "neutron"]
)
def test_a_quota_that_runs_out_meanwhile_is_not_retried(cloud, tmp_path, quotas, path, limits):
    cloud.front.fault = lambda method, asked, _: (
        set_quotas(cloud, *limits) if asked.endswith("/os-keypairs") and method == "POST" else None
    )
    with pytest.raises(HarnessError, match="over its quota"), unbooted_lab(cloud.settings(tmp_path), tmp_path):
        pass
    assert sum(method == "POST" and asked.endswith(path) for method, asked in cloud.front.requests) == 1


def test_a_server_that_fails_tells_its_fault(cloud, tmp_path):
    settings = cloud.settings(tmp_path, **image(glance="unbootable"))
    complaint = "node1 failed: .*the disk has no boot sector\nThe console of node1"
    with pytest.raises(HarnessError, match=complaint), unbooted_lab(settings, tmp_path):
        pass


def test_only_what_bears_the_mark_is_removed(cloud, tmp_path):
    team, neighbour = cloud.team.sdk, cloud.neighbour.sdk
    before = cloud.team.holdings()
    with unbooted_lab(cloud.settings(tmp_path), tmp_path) as lab:
        mark, ours = mark_of(lab), cloud.team.holdings() - before
        [server] = cloud.team.servers()
        team.compute.update_server(server["id"], name="renamed")
        twin = team.network.create_network(name=f"{mark}-management")
        similar = team.network.create_router(name=f"{mark}-router2", description=f"like {mark}")
        team.network.set_tags(similar, [f"{mark}0"])
        key = team.compute.create_keypair(name=f"{mark}-key2")
        boot = {"image_id": server["image"]["id"], "flavor_id": team.compute.find_flavor("small").id}
        namesake = team.compute.wait_for_server(
            team.compute.create_server(name=server["name"], networks="none", **boot)
        )
        foreign = neighbour.network.create_network(name=f"{mark}-management", description=mark)
        neighbour.network.set_tags(foreign, [mark])
    left = cloud.team.holdings() - before
    assert {it[2] for it in left} == {twin.id, similar.id, key.fingerprint, namesake.id}
    assert not left & ours
    assert [it["id"] for it in cloud.neighbour.neutron("networks")] == [foreign.id]
    for connection, path in ((team, f"/networks/{twin.id}"), (team, f"/routers/{similar.id}")):
        connection.network.delete(path)
    neighbour.network.delete_network(foreign)
    team.compute.delete_keypair(key)
    team.compute.delete_server(namesake)
    team.compute.wait_for_delete(namesake)


def test_a_strangers_port_keeps_the_labs_network_and_its_record(cloud, tmp_path):
    settings = cloud.settings(tmp_path, timeouts={"request": 10})
    with pytest.raises(HarnessError, match=r"is not removed.* stays: .*409"):  # noqa: PT012, SIM117
        with unbooted_lab(settings, tmp_path) as lab:
            [network] = cloud.team.neutron("networks")
            port = cloud.team.sdk.network.create_port(network_id=network["id"])
    assert sorted(kind for kind, _, _ in cloud.team.holdings()) == ["networks", "ports", "subnets"]
    cloud.team.sdk.network.delete_port(port)
    OpenStackProvider().destroy(lab.folder, lab.resources)


def test_credentials_that_now_lead_elsewhere_do_not_make_a_lab_gone(cloud, tmp_path):
    with unbooted_lab(cloud.settings(tmp_path), tmp_path) as lab:
        cloud.write_clouds(tmp_path / "clouds.yaml", "neighbour")
        with pytest.raises(HarnessError, match=f"belongs to the project {cloud.team.id}, but .* {cloud.neighbour.id}"):
            OpenStackProvider().destroy(lab.folder, lab.resources)
        cloud.write_clouds(tmp_path / "clouds.yaml")
