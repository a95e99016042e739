"""The provider with real guests, whose cloud-init reads the config drive that Nova made."""

import pytest
from support.conformance import LAYOUT, NodeConformance, conformance_trial
from support.leftovers import assert_nothing_left
from support.openstack_cloud.guests import guests_behind
from support.openstack_cloud.labs import spec_with
from support.provider import provider_lab

SPARE_NETWORK = {
    "networks": LAYOUT["networks"] | {"spare": "10.0.3.0/24"},
    "nodes": LAYOUT["nodes"] | {"node2": {"networks": {"lan": "10.0.2.2", "spare": None}}},
}


@pytest.fixture(scope="module")
def settings(openstack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guests")
    image = {"glance": "Debian 12", "user": "debian", "script": "echo prepared >/etc/image-script"}
    with guests_behind(openstack, folder) as guests:
        yield openstack.settings(folder, ssh_args=guests.ssh_args, images={"debian12": image}, timeouts={"boot": 900})


class TestNodes(NodeConformance):
    @pytest.fixture(scope="class")
    def lab(self, settings, tmp_path_factory):
        with provider_lab(spec_with(settings, tmp_path_factory.getbasetemp(), SPARE_NETWORK)) as lab:
            yield lab

    def test_cloud_init_and_the_images_script_have_run(self, lab):
        assert lab.sh("cloud-init status; cat /etc/image-script").split() == ["status:", "done", "prepared"]

    def test_an_interface_without_an_address_has_none(self, lab):
        assert len(lab.sh("ls /sys/class/net", "node2").split()) == 4
        assert len(lab.sh("ip -4 -o address show scope global", "node2").splitlines()) == 2

    def test_the_proxy_refuses_what_is_no_mirror(self, lab):
        assert "Refused by the lab" in lab.sh(f"curl -si -x {lab.provider.proxy_url} http://elsewhere.invalid/")

    def test_the_console_is_the_guests(self, lab):
        assert "Cloud-init" in lab.nodes["node1"].console_log()


def test_a_trial_gives_the_same_findings(cloud, settings, tmp_path, state_home):
    played = conformance_trial(tmp_path, "careless", provider="openstack", openstack=settings)
    assert played.trial["setup"]["images"]["node1"]["name"] == "debian12"
    stored = [file.read_bytes() for file in played.run_dir.rglob("*") if file.is_file()]
    assert cloud.auth()["password"].encode() not in b"".join([played.output.encode(), *stored])
    assert_nothing_left(state_home)
