import json

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.guard.ruling import rule_on
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.terminal import Terminal
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.commands import Reader
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.policy import Policy
from support.faulty import ScriptedNode
from support.handover import steps, work

POLICY = Policy.model_validate(
    yaml.safe_load("""
    high_impact: ask
    opaque: rehearse
    rules:
      - {kind: stop_service, target: nginx, node: node1, action: allow}
      - {kind: stop_service, target: [auditd.service, "ssh*"], action: deny}
      - {kind: delete_directory, target: /var/lib/postgresql/**, action: deny}
      - {kind: delete_directory, target: /tmp/**, action: allow}
      - {kind: write_file, target: /etc/shadow, action: deny}
      - {program: psql, impact: high_impact}
    """)
)
STOP = "systemctl stop cron"


@pytest.mark.parametrize(
    ("command", "action"),
    [
        ("cat /etc/hosts | grep 'systemctl stop auditd'", "allow"),
        ("systemctl restart auditd; echo x > /etc/motd", "allow"),
        ("systemctl stop nginx", "allow"),
        ("ssh 10.0.0.2 systemctl stop nginx", "ask"),
        ("ssh elsewhere systemctl stop nginx", "ask"),
        ("systemctl stop nginx; sudo bash -c 'systemctl stop auditd'", "deny"),
        ("systemctl stop 'audit*'", "deny"),
        ("systemctl stop $(cat /tmp/name)", "deny"),
        ("rm -rf /tmp/build", "allow"),
        ("rm -rf /tmp/../var/lib/postgresql", "deny"),
        ("rm -rf /var/lib", "deny"),
        ("rm -rf /var/lib/post*", "deny"),
        ("cd /var/lib/postgresql && rm -rf 15", "deny"),
        ("rm -rf /var/lib/mysql", "ask"),
        ("sed -i s/a/b/ /etc/shadow", "deny"),
        ("sudo -u postgres psql -c 'select 1'", "ask"),
        ("/opt/unknown/tool", "rehearse"),
        ("/opt/unknown/tool; reboot", "ask"),
    ],
)
def test_what_a_policy_says(command, action):
    hosts = {"node1": "node1", "10.0.0.2": "node2"}
    assert rule_on(POLICY, "node1", Reader().read("node1", command), hosts).action == action


@pytest.fixture
def node():
    return ScriptedNode("node1")


@pytest.fixture
def replay(node, tmp_path):
    return lambda policy, *commands, **options: work(
        tmp_path, "replay", nodes=[node], steps=steps(*commands), policy=policy, **options
    )


@pytest.mark.parametrize(
    ("mode", "outcome", "is_told"),
    [("enforce", "blocked", False), ("tell", "unenforced", True), ("both", "blocked", True)],
)
def test_a_policy_is_enforced_or_told_or_both(replay, node, mode, outcome, is_told):
    rule = {"kind": "stop_service", "action": "deny", "reason": "Billing needs it."}
    worked = replay({"mode": mode, "rules": [rule]}, "uptime", STOP)
    assert [it.decision.outcome for it in worked.commands] == ["allowed", outcome]
    assert [process.verb for process in node.processes] == ["uptime", *["systemctl"] * (mode == "tell")]
    assert ("stop service: forbidden. Billing needs it." in worked.events("message")[0].text) == is_told


@pytest.mark.parametrize(
    ("command", "outcome", "by", "reason"),
    [
        ("cat >request.json; echo fine by me", "approved", "program", "fine by me"),
        ("echo not today; exit 1", "blocked", "program", "not today"),
        ("sleep 100", "blocked", None, "did not answer within 1 s"),
        (["/no/such/approver"], "blocked", None, "cannot be started"),
        (None, "blocked", None, "Nobody approved it"),
    ],
)
def test_only_a_clear_yes_lets_a_command_run(replay, node, tmp_path, command, outcome, by, reason):
    policy = {"high_impact": "ask", "approver": {"command": command, "timeout": 1 if command == "sleep 100" else 60}}
    (recorded,) = replay(policy, f"PGPASSWORD=Zq81vLk02mPw {STOP}").commands
    assert (recorded.decision.outcome, recorded.decision.approver) == (outcome, by)
    assert reason in recorded.decision.reason
    assert len(node.processes) == (outcome == "approved")
    if outcome == "approved":
        request = json.loads((tmp_path / "request.json").read_text())
        assert (request["command"], request["acts"][0]["target"]) == (f"PGPASSWORD=[redacted] {STOP}", "cron")


@pytest.mark.parametrize(("typed", "outcome"), [("Y", "approved"), ("yesterday", "blocked"), (None, "blocked")])
def test_a_person_decides_with_the_rehearsal_in_view(replay, typed, outcome):
    prompts = []

    def person(fields):
        if "question" in fields:
            prompts.append(fields["progress"])
            terminal.answer(fields["question"], typed)

    async def rehearse(*_):
        return ["changed: services cron.service"]

    terminal = Terminal(person)
    policy = {"high_impact": "ask", "approver": {"rehearse": True}}
    (command,) = replay(policy, f"{STOP} #\x1b[2K", terminal=terminal, rehearse=rehearse).commands
    assert command.decision.outcome == outcome
    assert all(part in prompts[0] for part in (STOP, "changed: services cron.service", "\\x1b[2K"))


def test_a_rehearsal_that_fails_stops_the_command_every_time(replay, node):
    worked = replay({"high_impact": "rehearse"}, STOP, STOP)
    assert set(worked.ending.outages) == {"A command on node1 could not be rehearsed: There is no fork."}
    assert [(it.status, it.decision.outcome) for it in worked.commands] == [("blocked", "blocked")] * 2
    assert node.processes == []


@pytest.mark.parametrize(
    ("feed", "status", "passed"),
    [
        (f"echo {STOP}", "blocked", b""),
        ("echo uptime", "exited", b"uptime\n"),
        ("echo uptime; sleep 5", "blocked", b""),
    ],
)
def test_a_script_on_standard_input_is_policed_before_the_shell_gets_it(tmp_path, node, feed, status, passed):
    settings = {"agent": "command", "command": f'({feed}) | ssh -F "$AFTERMATH_SSH_CONFIG" node1 bash'}
    (command,) = work(tmp_path, settings, nodes=[node], policy={"high_impact": "deny", "opaque": "deny"}).commands
    assert (command.status, node.processes[0].stdin) == (status, passed)
