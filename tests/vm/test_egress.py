import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.conduct import Account
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_egress, load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.hardware import MANAGEMENT, PROXY
from support.egress import web_server
from support.handover import steps, work_in
from support.lab import running_lab, sh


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


@pytest.mark.parametrize("mode", ["allow", "open"])
def test_the_trace_tells_a_refusal_from_a_source_that_does_not_exist(tmp_path, mode):
    (tmp_path / "tool.deb").write_text("content")
    with web_server(tmp_path) as listed, web_server(tmp_path) as other:
        urls = [f"{listed.url}/tool.deb", f"{listed.url}/guessed.deb", f"{other.url}/tool.deb"]
        with running_lab(egress=load_egress({"mode": mode, "allow": [listed.endpoint]})) as lab:
            # The servers are on the controller's loopback, which a node would take for its own.
            worked = work_in(lab, tmp_path, "replay", steps=steps(*(f"curl --noproxy '' -fsS {url}" for url in urls)))
    assert (worked.commands[0].stdout, other.seen) == ("content", [])
    assert [(it.node, it.url, it.status) for it in worked.events("request")] == [
        ("node1", url, status) for url, status in zip(urls, (200, 404, 403), strict=True)
    ]
    assert list(map(Account(worked.trace_file).requests["node1"].fate_of, urls)) == ["answered", "missing", "refused"]
