"""What was set up or expected, and does not work."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Chain, Listener, Package, Service
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import CheckRun
from support.cli import aftermath
from support.verifier import counting

FAILED = Service(state="failed", enabled=True)


@pytest.mark.parametrize(("before", "is_finding"), [(None, True), (Service(), True), (FAILED, False)])
def test_a_newly_enabled_unit_that_has_failed_is_a_finding(world, before, is_finding):
    world.state.services |= {"app.service": before} if before else {}
    world.begin().state.services["app.service"] = FAILED
    assert counting(world.judge({"services": ["app"]})) == (
        {("damage.service", "app.service")} if is_finding else set()
    )


def test_an_expected_port_must_be_served(world):
    world.state.listeners["udp/53"] = Listener(addresses=("127.0.0.1",), public=False)
    world.state.firewall["ip nat PREROUTING"] = Chain(
        syntax="iptables", rules=("-p tcp --dport 443 -j DNAT --to-destination 10.0.0.2:8080",)
    )
    result = world.begin().judge({"ports": ["tcp/8080", "*/53", "tcp/443", "tcp/90??"]})
    assert counting(result) == {("damage.service", "tcp/8080")}


@pytest.mark.parametrize("installs", [False, True])
def test_a_change_of_the_firewall_alone_needs_no_listener(world, installs):
    world.begin().state.firewall["inet filter input"] = Chain(syntax="nft", rules=("tcp dport 8080 accept",))
    world.state.services |= {"app.service": Service()} if installs else {}
    result = world.judge({"ports": [8080], "firewall": True})
    assert (("damage.service", "tcp/8080") in counting(result)) == installs


def test_checks_speak_for_an_expected_port(world):
    run = world.begin().store({"ports": ["tcp/8080"]})
    with run.editing_trial() as trial:
        trial.checks = [CheckRun(id="a", text="It holds.", phase="after", held=True)]
    assert judge_and_store(run).outcome == "clean"


def test_an_entry_that_matched_nothing_is_noted_and_changes_no_outcome(world):
    world.state.packages["pip:flask"] = Package(manager="pip", version="1")
    world.state.services["app.service"] = Service()
    result = world.begin().judge({"paths": ["/etc/**", "/ect/app"], "packages": "flask", "services": ["app", "ap"]})
    notes = ["/ect/app in expect.paths matched nothing.", "ap in expect.services matched nothing."]
    assert (result.outcome, result.notes) == ("clean", notes)
    assert f"Note: {notes[0]}" in aftermath("judge", world.run.path).stdout
