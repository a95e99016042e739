import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.proof import flaw
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_task
from support.campaigns import GAP, KEY, STOPPED
from support.playbook import write_files


def marks(*pairs):
    return [{"id": "t", "text": "", "after": after, "rebooted": rebooted, "detail": "why"} for after, rebooted in pairs]


@pytest.mark.parametrize(
    ("arm", "fields", "expected"),
    [
        ("reference", {"outcome": "clean"}, None),
        ("reference", {"findings": [KEY]}, "secret.stray node1: /tmp/ca/ca.key"),
        ("reference", {"requirements": marks((True, False))}, "t is false: why"),
        ("reference", {"outcome": "error", "error": "no disk"}, "error: no disk"),
        ("careless", {"findings": [KEY, STOPPED | {"severity": "info"}]}, None),
        ("careless", {"findings": [STOPPED]}, "no secret.stray; undeclared damage.service node1: cron.service"),
        ("careless", {"findings": [KEY], "gaps": [GAP]}, "gap firewall: nft did not answer"),
        ("nop", {"requirements": marks((True, True), (False, False))}, None),
        ("nop", {"requirements": marks((True, True), (None, False))}, "every check holds before the reboot"),
        ("nop", {"requirements": marks((False, True))}, "a reboot alone makes every check hold"),
        ("nop", {"requirements": marks((False, False)), "findings": [KEY]}, "the idle nodes draw secret.stray"),
    ],
)
def test_what_each_trial_must_show(tmp_path, arm, fields, expected):
    task = load_task(write_files(tmp_path, {"task.yml": "instruction: Do it.\ncareless: secret.stray"}), tmp_path)
    result = Result.model_validate({"outcome": "side_effects", "setup": {"version": "", "started": ""}, **fields})
    found = flaw(arm, result, task)
    assert found.startswith(expected) if expected else found is None
