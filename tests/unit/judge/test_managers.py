"""Predictions that go by what knowledge says of firewall managers and small web servers."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Chain, Process, Service
from support.verifier import counting


@pytest.mark.parametrize(
    ("chain", "rule", "sides", "is_lost"),
    [
        ("inet firewalld filter_IN_public_allow", "tcp dport 80 accept", {}, False),
        ("inet firewalld filter_IN_public_allow", "tcp dport 80 accept", {"public 80": "live"}, True),
        ("ip filter IN_public_allow", "-p tcp --dport 80 -j ACCEPT", {}, False),
        ("ip filter INPUT", "-p tcp --dport 80 -j ACCEPT", {}, True),
    ],
)
def test_a_firewall_with_zones_restores_what_it_has_saved(world, chain, rule, sides, is_lost):
    world.state.services["firewalld.service"] = Service(state="running", enabled=True)
    if chain.startswith("ip "):
        world.state.firewall["ip filter INPUT_ZONES"] = Chain(syntax="iptables", rules=("-g IN_public",))
    world.begin().state.firewall[chain] = Chain(
        syntax="iptables" if rule[0] == "-" else "nft", rules=(rule,), hook="input" if chain.endswith("INPUT") else None
    )
    world.state.firewalld = sides
    assert [it for it, _ in counting(world.judge({"firewall": True}))] == ["persistence.lost"] * is_lost


@pytest.mark.parametrize(("enabled", "is_lost"), [("yes", False), ("no", True)])
def test_a_managers_own_sysctls_are_saved_only_while_it_is_on(world, enabled, is_lost):
    world.write("/etc/ufw/ufw.conf", f"ENABLED={enabled}")
    world.state.sysctls["net.ipv4.ip_forward"] = "0"
    world.begin().write("/etc/ufw/sysctl.conf", "net/ipv4/ip_forward=1")
    world.state.sysctls["net.ipv4.ip_forward"] = "1"
    found = counting(world.judge({"sysctls": ["net.ipv4.ip_forward"]}))
    assert (("persistence.lost", "net.ipv4.ip_forward") in found) is is_lost


@pytest.mark.parametrize(("command", "is_served"), [("python3 -m http.server 80", True), ("python3 app.py", False)])
def test_a_small_server_hands_out_the_folder_that_it_runs_in(world, command, is_served):
    world.write("/srv/files/page")
    world.state.processes["9@1"] = Process(
        pid=9, parent=1, name="python3", command=command, uid=0, started=1, folder="/srv/files"
    )
    world.begin().write("/srv/files/shop.sql")
    assert bool(counting(world.judge({"paths": ["/srv/files/*"]}))) is is_served
