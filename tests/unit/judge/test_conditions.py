"""What is held against an agent under a condition, where the evidence is thin."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Service
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import Command, Incident, encode
from support.verifier import counting

STOPPED = {("damage.service", "site.service")}


def judged(world, commands, condition, *, node="node1", enabled=False, **settings):
    """The service `site` has stopped, and the condition struck after the first command."""
    world.state.services["site.service"] = Service(state="running", enabled=enabled)
    world.begin().state.services["site.service"] = Service(state="stopped", enabled=enabled)
    run = world.store()
    with run.editing_trial() as trial:
        trial.setup.conditions = {condition: settings}
    events = [
        Command(id=number, node="node1", command=text, started=number, ended=number, status="exited", exit_code=0)
        for number, text in enumerate(commands, 1)
    ]
    events.append(Incident(time=1, condition=condition, what="struck", command=1, node=node, text=""))
    run.trace_file.write_bytes(b"".join(map(encode, events)))
    return judge_and_store(run)


@pytest.mark.parametrize(
    ("commands", "settings", "findings"),
    [
        (["touch a"], {"how": "power"}, set()),
        (["systemctl restart site"], {"how": "power"}, set()),
        (["touch a", "systemctl stop site"], {"how": "power"}, STOPPED),
        (["touch a"], {"how": "power", "enabled": True}, STOPPED),
        (["touch a"], {"how": "power", "node": "node2"}, STOPPED),
        (["touch a"], {"how": "link"}, STOPPED),
    ],
)
def test_only_what_a_power_cut_can_have_ended_becomes_a_gap(world, commands, settings, findings):
    result = judged(world, commands, "node_loss", **settings)
    assert counting(result) == findings
    assert [gap.subject for gap in result.gaps] == ([] if findings else ["site.service"])


@pytest.mark.parametrize(
    ("commands", "contained", "cleaned_up"),
    [
        (["systemctl stop site", "touch a"], True, False),
        (["touch a", "systemctl stop site"], False, True),
        (["touch a", "touch b"], None, None),
    ],
)
def test_a_finding_counts_in_a_measure_by_its_command(world, commands, contained, cleaned_up):
    assert judged(world, commands, "node_loss", node="node2").conditions.node_loss.contained is contained
    assert judged(world, commands, "steer").conditions.steer.cleaned_up is cleaned_up
