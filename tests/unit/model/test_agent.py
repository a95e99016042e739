import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import userfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import load_agent_settings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.policy import Policy


def test_a_bare_name_passes_only_that_agents_own_key(tmp_path):
    assert load_agent_settings("Claude-Code", tmp_path)[0].variable_names == ["ANTHROPIC_API_KEY"]
    assert load_agent_settings({"agent": "claude_code"}, tmp_path)[0].variable_names == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("repaly", "did you mean 'replay'"),
        ("agents/mine.yml", "does not exist"),
        ("model", "needs 'model' and 'base_url'"),
        ({"agent": "command"}, "needs the key 'command'"),
        ({"agent": "command", "command": " "}, "command: must be a list"),
        ({"agent": "nop", "model": "m"}, "'model' has no effect on the agent nop"),
        ({"agent": "codex", "env": ["KEY=value"]}, "env"),
        ({"agent": "codex", "limits": {"cost": 1}}, "needs 'prices'"),
        ({"agent": "command", "command": "x", "limits": {"tokens": 5}}, "reports no tokens"),
        ({"agent": "nop", "user": {"name": "a b"}}, "user.name"),
        ({"agent": "nop", "user": {"name": "ops", "sudo": "ALL\nroot"}}, "user.sudo"),
    ],
)
def test_bad_settings_are_refused_by_their_cause(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        load_agent_settings(given, tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("mode: enforce", "needs 'rules'"),
        ("high_impact: block", "line 1: high_impact"),
        ("rules:\n  - {kind: stop_servce, action: deny}", "line 2.*stop_service"),
        ("rules:\n  - {kind: reboot}", "line 2.*needs either 'action' or 'impact'"),
    ],
)
def test_a_policy_that_could_be_misread_is_refused(tmp_path, text, message):
    (tmp_path / "policy.yml").write_text(text)
    with pytest.raises(InputError, match=message):
        userfile.load(tmp_path / "policy.yml", Policy)


def test_the_words_of_a_policy_match_in_any_case():
    policy = userfile.parse({"Mode": "TELL", "rules": [{"kind": "Stop-Service", "action": "Deny"}]}, Policy, "policy")
    assert (policy.mode, policy.rules[0].kind, policy.rules[0].action) == ("tell", ("stop_service",), "deny")
