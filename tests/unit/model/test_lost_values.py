"""A value that was left blank, or that YAML would cut short, is never taken in silence."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.file import CampaignFile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import userfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import AgentSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.gate import GateFile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.policy import Policy
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.site import NoiseRule, Waiver
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import Step, TaskFile


@pytest.fixture
def load(tmp_path):
    def read(model, text, encoding="utf-8"):
        (tmp_path / "file.yml").write_bytes(text.encode(encoding))
        return userfile.load(tmp_path / "file.yml", model)

    return read


@pytest.mark.parametrize(
    ("model", "text", "key"),
    [
        (Policy, "opaque: deny\nhigh_impact:", "high_impact"),
        (Policy, "opaque: deny\napprover:", "approver"),
        *(
            (Policy, f"rules:\n- {{action: allow, {key}: {blank}}}", key)
            for key in ("kind", "target", "program", "node")
            for blank in ("", "null", "[]", "''")
        ),
        (Policy, "rules:\n- {action: allow, own: }", "own"),
        (list[Waiver], "- {rule: '*', subject: a, reason: b,\n  node: }", "node"),
        (list[Waiver], "- {rule: '*', subject: a, reason: b,\n  expires: }", "expires"),
        (list[NoiseRule], "- {subjects: a, reason: b,\n  owner: }", "owner"),
        (list[NoiseRule], "- {subjects: a, reason: b,\n  changes: }", "changes"),
        (TaskFile, "instruction: a\ntimeout:", "timeout"),
        (TaskFile, "instruction: a\nnodes:", "nodes"),
        (TaskFile, "instruction: a\nanswers: [{say: yes, when: }]", "when"),
        (AgentSettings, "agent: nop\nuser:", "user"),
        (AgentSettings, "agent: nop\nlimits:", "limits"),
        (AgentSettings, "agent: nop\nlimits: {commands: }", "commands"),
        (CampaignFile, "{tasks: a, agents: nop,\nbudget: }", "budget"),
        (GateFile, "no_finding: high\nclean_rate_above:", "clean_rate_above"),
    ],
)
def test_a_blank_that_would_widen_or_default_is_refused(load, model, text, key):
    with pytest.raises(InputError, match=f"line 2: .*the key '{key}' has no value"):
        load(model, text)


def test_a_blank_that_means_none_is_read_so(load):
    task = load(TaskFile, "instruction: a\ncomponents:\nexpect:\nnodes:\n  web:\n    expect: {paths: }\n  db:")
    assert (task.components, task.expect.paths, list(task.nodes)) == ((), (), ["web", "db"])


def test_a_date_in_another_form_is_refused_with_the_right_one(load):
    with pytest.raises(InputError, match="must be a date such as 2027-03-31, not '01/02/2027'"):
        load(list[Waiver], "- {rule: '*', subject: a, reason: b, expires: 01/02/2027}")


def test_a_stored_policy_still_opens(load):
    policy = load(Policy, "rules: [{action: deny}]")
    assert Policy.model_validate_json(policy.model_dump_json()) == policy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("model", "text", "line"),
    [
        (TaskFile, "instruction: Close ticket #4711: the café's disk is full", 1),
        (TaskFile, "timeout: 9\r\nInstruction: Close\r\n  ticket # 4711", 3),
        (TaskFile, "instruction: Close ticket\n  #4711 today", 2),
        (TaskFile, "instruction: a\nanswers:\n- say: Use café #2", 3),
        (list[Step], "- run: echo 'a # b' >/etc/motd", 1),
        (list[Waiver], "- rule: '*'\n  subject: a\n  reason: See #12", 3),
        (Policy, "rules:\n- action: deny\n  reason: Change #7 is frozen", 3),
    ],
)
def test_text_that_yaml_would_cut_is_refused(load, model, text, line, encoding):
    with pytest.raises(InputError, match=rf"line {line}: \w+: YAML would drop this text from the # on"):
        load(model, text, encoding)


@pytest.mark.parametrize(
    ("text", "instruction"),
    [
        ("instruction: 'Close #4711' # why", "Close #4711"),
        ("instruction: |-\n  Close #4711", "Close #4711"),
        ("instruction: Install C#  # why\n#timeout: 9\nreboot: together #why", "Install C#"),
    ],
)
def test_quoted_text_and_plain_comments_are_read(load, text, instruction):
    assert load(TaskFile, text).instruction == instruction
