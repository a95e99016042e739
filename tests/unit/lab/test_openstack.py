"""What the openstack provider decides without a cloud. `make test-openstack` has the rest."""

import json
import os
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack import errors, guest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.builder import Builder
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.cloud import Cloud
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.provider import OpenStackProvider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.rules import rules
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.settings import read
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.site import Site
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.survey import (
    Survey,
    root_disk,
    smallest_flavor,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec, NodeSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.ssh.key import Key
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError

PASSWORD = "s3cret-Pw"
AUTH = {"auth_url": "https://cloud.invalid/v3", "username": "me", "password": PASSWORD, "project_id": "p"}
SETTINGS = {
    "cloud": "work",
    "images": {"debian12": {"glance": "Debian 12", "user": "debian"}},
    "external_network": "public",
    "controller": "198.51.100.7",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("OS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "clouds.yaml").write_text(yaml.safe_dump({"clouds": {"work": {"auth": AUTH}}}))
    return tmp_path


def check(folder, layout, settings=SETTINGS):
    provider = OpenStackProvider()
    provider.check(LabSpec.model_validate({**layout, "settings": provider.read_settings(settings, folder)}))


def test_the_example_inventory_is_valid(folder):
    example = Path(__file__).parents[3] / "inventories/openstack/group_vars/all.yml"
    variables = yaml.safe_load(example.read_text())
    assert variables["aftermath_image"] in read(variables["aftermath_openstack"], folder).images


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"network": "office"}, "either external_network"),
        ({"external_network": None}, "either external_network"),
        ({"controller": None}, "'controller' is required"),
        ({"controller": "my-laptop"}, "controller"),
        ({"cloud": None}, "Say which cloud"),
        ({"clouds_file": "other.yaml"}, "other.yaml does not exist"),
        ({"password": PASSWORD}, "unknown key 'password'"),
    ],
    ids=["both-ways", "no-way", "no-controller", "controller-name", "no-cloud", "no-file", "password"],
)
def test_bad_settings_are_refused(folder, changes, complaint):
    with pytest.raises(InputError, match=complaint) as caught:
        read({key: value for key, value in (SETTINGS | changes).items() if value is not None}, folder)
    assert PASSWORD not in str(caught.value)


@pytest.mark.parametrize(
    ("layout", "complaint"),
    [
        ({"nodes": {"db": {"disks": [1]}}}, "gives db an empty disk"),
        ({"nodes": {"db": {"image": "debian13"}}}, "db has the unknown image 'debian13'"),
        ({"nodes": {"db": {}}, "networks": {"lan": "198.19.0.0/16"}}, "lan .* overlaps"),
    ],
    ids=["disk", "image", "overlap"],
)
def test_a_lab_that_cannot_be_made_is_refused(folder, layout, complaint):
    with pytest.raises(InputError, match=complaint):
        check(folder, layout)


def test_without_the_sdk_the_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "openstack", None)
    with pytest.raises(InputError, match=r"ansible-aftermath\[openstack\]"):
        check(folder, {"nodes": {"db": {}}})


def test_the_record_finds_the_credentials_from_anywhere_and_holds_none(folder, monkeypatch):
    (folder / "clouds.yaml").write_text(yaml.safe_dump({"clouds": {"work": {"auth": AUTH | {"password": "old"}}}}))
    (folder / "secure.yaml").write_text(yaml.safe_dump({"clouds": {"work": {"auth": {"password": PASSWORD}}}}))
    monkeypatch.setenv("OS_REGION_NAME", "north")
    stored = Site.of(read(SETTINGS, folder), "0" * 12).model_dump_json()
    assert PASSWORD not in stored

    (folder / "other.yaml").write_text("clouds: {work: {auth: {auth_url: 'https://other.invalid'}}}")
    monkeypatch.setenv("OS_CLIENT_CONFIG_FILE", str(folder / "other.yaml"))
    monkeypatch.setenv("OS_REGION_NAME", "south")
    region = Site.model_validate_json(stored).load()
    assert (region.auth, region.region_name) == (AUTH, "north")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (f'clouds:\n  work:\n    auth: {{password: "{PASSWORD}\n', "is not valid YAML"),
        (f"clouds:\n  work:\n    auth: {PASSWORD}\n", "Cannot use the cloud 'work'"),
        ("clouds: {play: {}}", "work was not found"),
    ],
    ids=["syntax", "shape", "name"],
)
def test_a_bad_clouds_file_is_not_quoted(folder, caplog, content, complaint):
    (folder / "clouds.yaml").write_text(content)
    with pytest.raises(InputError, match=complaint) as caught:
        Site.of(read(SETTINGS, folder), "0" * 12).load()
    assert PASSWORD not in str(caught.value) + caplog.text


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (403, {"forbidden": {"message": "Quota exceeded for cores"}}, errors.OverQuotaError),
        (403, {"forbidden": {"message": "Policy doesn't allow it"}}, errors.CloudError),
        (409, {"NeutronError": {"type": "OverQuota", "message": "Quota exceeded"}}, errors.OverQuotaError),
        (409, {"NeutronError": {"type": "NetworkInUse", "message": "quota-net has ports"}}, errors.InUseError),
        (404, [], errors.NotFoundError),
        (429, {}, errors.ThrottledError),
        (502, "<h1>Bad Gateway</h1>", errors.PassingError),
    ],
    ids=["nova-quota", "policy", "neutron-quota", "in-use", "not-found", "throttled", "gateway"],
)
def test_refusals_are_told_apart(status, body, expected):
    assert type(errors.refusal("POST /ports", status, body if isinstance(body, str) else json.dumps(body))) is expected


def test_the_flavor_must_also_fit_the_image():
    sizes = {"volume": (1024, 0), "tiny": (512, 20), "cramped": (1024, 2), "big": (4096, 20), "right": (2048, 20)}
    flavors = [{"name": name, "ram": ram, "vcpus": 1, "disk": disk} for name, (ram, disk) in sizes.items()]
    image = {"id": "i", "min_ram": 1024, "virtual_size": 3 * 2**30}
    flavor = smallest_flavor("db", NodeSpec(), image, flavors, volumes=True)
    assert (flavor["name"], root_disk(image, flavor)) == ("right", {"imageRef": "i"})


def test_a_cloud_with_only_diskless_flavors_boots_from_a_volume_that_goes_with_the_server():
    image, flavors = {"id": "i", "min_disk": 12}, [{"name": "volume", "ram": 1024, "vcpus": 1, "disk": 0}]
    disk = root_disk(image, smallest_flavor("db", NodeSpec(), image, flavors, volumes=True))
    ((volume,),) = disk.values()
    assert (volume["uuid"], volume["volume_size"], volume["delete_on_termination"]) == ("i", 12, True)
    with pytest.raises(InputError, match="no volume service"):
        smallest_flavor("db", NodeSpec(), image, flavors, volumes=False)


def test_only_dhcp_gets_out_and_not_beyond_the_subnet(folder):
    made = rules(read(SETTINGS, folder), Survey({}, {}, {}, ["192.0.2.0/24"]))
    keys = ("protocol", "port_range_min", "port_range_max", "remote_ip_prefix")
    assert [tuple(it[key] for key in keys) for it in made if it["direction"] == "egress"] == [
        ("udp", 67, 67, "255.255.255.255/32"),
        ("udp", 67, 67, "192.0.2.0/24"),
    ]


def test_glances_pages_are_followed_even_through_an_empty_one():
    pages = {
        None: {"images": [{"id": "a"}], "next": "/v2/images?status=active&marker=a"},
        "a": {"images": [], "next": "/v2/images?marker=hidden"},
        "hidden": {"images": [{"id": "c"}]},
    }
    cloud = Mock(call=lambda *_, marker=None: pages[marker])
    assert Cloud.listed(cloud, "image", "/images", "images") == [{"id": "a"}, {"id": "c"}]


@pytest.mark.parametrize(
    ("status", "words", "expected"),
    [
        (
            403,
            "(rule:create_network and rule:create_network:port_security_enabled) is disallowed by policy",
            InputError,
        ),
        (400, "Unrecognized attribute(s) 'port_security_enabled'", InputError),
        (503, "No tenant network is available", errors.PassingError),
    ],
)
def test_a_ban_on_plain_networks_is_named(status, words, expected):
    maker = Mock(**{"make.side_effect": errors.refusal("POST /networks", status, json.dumps({"message": words}))})
    with pytest.raises(expected, match="port security switched off" if expected is InputError else words):
        Builder(maker, Mock(), Mock(), Survey({"id": "n"}, {}, {}, [])).task_network("lan")


def test_user_data_names_the_other_nodes():
    nodes = {"web": {"networks": {"lan": "10.0.2.1"}}, "no": {"networks": {"lan": None}}}
    spec = LabSpec.model_validate({"networks": {"lan": "10.0.2.0/24"}, "nodes": nodes})
    config = yaml.safe_load(guest.user_data(spec, "no", "debian", Key.new()))
    hosts, apt = (it["content"] for it in config["write_files"])
    assert config["hostname"] == "no"
    assert hosts.endswith("127.0.1.1\tno\n10.0.2.1\tweb\n")
    assert 'Proxy::web "DIRECT"' in apt
