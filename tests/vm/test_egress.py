from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.hardware import MANAGEMENT, PROXY
from support.egress import web_server
from support.lab import sh


def test_a_guest_reaches_its_mirror_and_no_service_of_the_controller(lab, tmp_path):
    def statuses(url, route=f"--proxy {PROXY} --noproxy ''"):
        return sh(lab, f"curl -sI -m 20 -o /dev/null -w '%{{http_code}} %{{http_connect}}' {route} {url}; true")

    assert statuses(f"{load_mirrors().debian.url}/dists/bookworm/InRelease") == "200 000"
    with web_server(tmp_path) as service:
        assert statuses(service.url) == "403 000"
        assert statuses(f"--proxytunnel {service.url}") == "000 403"
        # Unrestricted, QEMU would pass this address on to the controller's loopback.
        alias = f"http://{MANAGEMENT.network[2]}:{service.server_port}/"
        assert statuses(alias, "--noproxy '*' --connect-timeout 2") == "000 000"
