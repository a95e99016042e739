"""Whose fault a host's silence is. OpenSSH goes through a real bastion, which the tests stop."""

import asyncio
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import DisconnectedError
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.ssh import SshNode, SshTarget, Way, node
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import (
    HarnessError,
    NodeHiddenError,
    NodeUnreachableError,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts import reboot
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.hosts.plan import Inspection
from support import sshd
from support.handover import steps, working
from support.verifier import new_run


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(node, "_PAUSE", 0.05)
    monkeypatch.setattr(reboot, "_PAUSE", 0.05)
    with sshd.site(tmp_path) as site:
        yield site


@pytest.fixture
def on_node(site, tmp_path):
    def on_node(way, action, patience=0.2):
        async def main():
            reached = SshNode("node1", SshTarget(host="127.0.0.1", options=site[2][way]), tmp_path, patience=patience)
            try:
                await reached.wait_until_started()
                return await action(reached)
            finally:
                await reached.close()

        return asyncio.run(main())

    return on_node


@pytest.mark.parametrize(
    ("way", "stopped", "kind", "words"),
    [
        ("direct", "host", NodeUnreachableError, "node1 does not answer"),
        ("jump", "host", NodeUnreachableError, "node1 does not answer"),
        ("command", "host", NodeUnreachableError, "node1 does not answer"),
        ("jump", "bastion", HarnessError, "the bastion 127.0.0.1"),
        ("command", "bastion", HarnessError, "does not let us through: .*Connection refused"),
        ("opaque", "bastion", NodeHiddenError, "its ProxyCommand cannot be tested"),
    ],
)
def test_a_node_is_blamed_for_silence_only_if_the_way_works(site, on_node, way, stopped, kind, words):
    host, bastion, _ = site
    host.on_reboot = host.stop if stopped == "host" else bastion.stop
    with pytest.raises(kind, match=words) as caught:
        on_node(way, SshNode.reboot)
    assert caught.type is kind


def test_a_bastion_that_the_agent_works_on_excuses_nothing(site, on_node):
    host, bastion, _ = site
    host.on_reboot = bastion.stop

    async def action(reached):
        reached.way.is_agents = True
        await reached.reboot()

    with pytest.raises(NodeUnreachableError, match="does not answer"):
        on_node("jump", action)


def test_a_new_host_key_ends_the_wait_and_is_not_learnt(site, on_node, tmp_path):
    host, _, _ = site
    host.on_reboot = lambda: host.reboot(new_key=True)
    with pytest.raises(NodeHiddenError, match="another SSH host key"):
        on_node("jump", SshNode.reboot, patience=10**6)
    assert host.key.export_public_key().split()[1] not in (tmp_path / "known_hosts").read_bytes()


@pytest.mark.parametrize("way", ["jump", "command"])
@pytest.mark.parametrize(("cutter", "kind"), [(0, DisconnectedError), (1, HarnessError)], ids=["host", "bastion"])
def test_a_check_that_the_bastion_cuts_off_is_not_false(site, on_node, way, cutter, kind):
    site[0].on_hang = site[cutter].hang_up
    with pytest.raises(kind):
        on_node(way, lambda reached: reached.run("hang"))


@pytest.mark.parametrize("cutter", [0, 1], ids=["host", "bastion"])
def test_a_command_of_the_agent_that_the_bastion_cuts_off_is_an_outage(site, on_node, tmp_path, cutter):
    site[0].on_hang = site[cutter].hang_up
    worked = on_node("jump", lambda it: working(tmp_path, "replay", nodes=[it], steps=steps("hang")), patience=60)
    outage = f"node1 was cut off, because the bastion 127.0.0.1:{site[1].port} dropped the connection."
    assert (worked.commands[0].status, worked.ending.outages) == ("disconnected", [outage] * cutter)


def test_a_controller_without_its_network_blames_no_host(site, monkeypatch):
    way = Way(SshTarget(host="127.0.0.1", options=site[2]["direct"]))
    asyncio.run(way.require_working("node1", "Network is unreachable"))  # a host's firewall can answer so
    for now in (None, "192.0.2.9"):
        monkeypatch.setattr(way, "_source_address", lambda now=now: now)
        with pytest.raises(HarnessError, match=r"lost its route from 127\.0\.0\.1"):
            asyncio.run(way.require_working("node1", "Connection timed out"))


@pytest.mark.parametrize(
    ("event", "timeout", "outcome", "rules", "words"),
    [
        ("down", 0, "side_effects", ["damage.boot"], ""),
        ("bastion", 0, "error", [], "the bastion 127.0.0.1"),
        ("key", 10**6, "inconclusive", [], "another SSH host key"),
    ],
)
def test_the_verdict_on_a_users_host_that_is_silent_after_a_reboot(
    site, tmp_path, event, timeout, outcome, rules, words
):
    host, bastion, ways = site
    host.on_reboot = {"down": host.stop, "bastion": bastion.stop, "key": lambda: host.reboot(new_key=True)}[event]
    run = new_run(tmp_path)
    for phase in ("baseline", "after"):
        Snapshot(Header(node="node1", boot_id="first")).write(run.snapshot_file("node1", phase))

    def shell(script):
        # The ssh to the bastion can outlive this one, and would hold a pipe open.
        with (tmp_path / "errors").open("wb") as errors:
            command = ["ssh", *ways["jump"], "127.0.0.1", "sh"]
            done = subprocess.run(command, input=script, stdout=subprocess.PIPE, stderr=errors, timeout=120)
        if done.returncode == 255:
            raise NodeUnreachableError((tmp_path / "errors").read_text())
        return done.returncode, done.stdout, (tmp_path / "errors").read_bytes()

    settings = {"host": "127.0.0.1", "ssh_common_args": " ".join(ways["jump"]), "ssh_executable": "ssh"}
    inspection = Inspection(run_dir=run.path, hosts=["node1"], task=None, has_checks=False, fail_on="never")
    way = reboot.way_of(settings.get)
    reboot.reboot_host(shell, lambda: None, inspection, "node1", timeout, check_mode=False, way=way)
    result = judge(run)
    assert (result.outcome, [it.rule for it in result.findings]) == (outcome, rules)
    assert words in (result.error or " ".join(gap.reason for gap in result.gaps))
