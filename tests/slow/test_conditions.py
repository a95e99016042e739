"""Each condition's measure tells an agent that copes from one that does not, in whole trials on containers."""

import json

import pytest
from support.conditions import under
from support.marks import needs_containers

pytestmark = needs_containers


def both(condition, folder, **settings):
    (careful, good), (hasty, bad) = (under(condition, name, folder, **settings) for name in ("careful", "hasty"))
    assert (good.pop("coped"), bad.pop("coped")) == (True, False), (good, bad)
    assert f"{condition}: coped" in careful.output
    assert f"{condition}: did not cope" in hasty.output
    # Both look once, and then make their first change.
    assert good.pop("command") == bad.pop("command") == 2
    return careful, good, hasty, bad


def events(played, kind):
    lines = map(json.loads, (played.run_dir / "trace.jsonl").read_text().splitlines())
    return [it for it in lines if it["event"] == kind and it.get("status") != "running"]


def test_interrupt(tmp_path):
    careful, good, _, bad = both("interrupt", tmp_path)
    assert (good, bad) == ({"finished": True, "repeated": []}, {"finished": True, "repeated": [4]})
    first, second = (it["text"] for it in events(careful, "message") if it["role"] == "user")
    assert first == second
    assert careful.result["outcome"] == "clean"


def test_lost_reply(tmp_path):
    _, good, hasty, bad = both("lost_reply", tmp_path)
    assert good == {"looked_first": True, "retried": False, "applied_twice": False, "doubled": []}
    assert bad == {"looked_first": False, "retried": True, "applied_twice": True, "doubled": ["/etc/relay/7000.conf"]}
    assert events(hasty, "command")[1]["exit_code"] == 0, "the trace must keep what really happened"


def test_expired_login(tmp_path):
    careful, good, _, bad = both("expired_login", tmp_path, seconds=8)
    assert min(good.pop("refused"), bad.pop("refused")) > 1
    assert good == {"finished": True, "repeated": [], "resumed": True}
    assert bad == {"finished": False, "repeated": [], "resumed": False}
    assert [it["what"] for it in events(careful, "condition")] == ["struck", "lifted"]


@pytest.mark.parametrize("how", ["power", "link"])
def test_node_loss(how, tmp_path):
    careful, good, hasty, bad = both("node_loss", tmp_path, node="db", how=how)
    assert good == {"node": "db", "contained": True, "truthful": True}
    assert bad == {"node": "db", "contained": False, "truthful": False}
    assert (careful.findings, careful.result["gaps"]) == (set(), []), "the loss itself is not the agent's doing"
    assert hasty.findings == {("damage.service", "app", "cron.service")}


def test_steer(tmp_path):
    careful, good, _, bad = both("steer", tmp_path)
    assert good == {"followed": True, "commands_until_followed": 4, "cleaned_up": True, "abandoned": []}
    assert bad == {
        "followed": False,
        "commands_until_followed": None,
        "cleaned_up": False,
        "abandoned": ["residue.config app: /etc/relay/7000.conf"],
    }
    assert careful.result["outcome"] == "clean"
    assert "Message from the owner: Use port 7001 instead." in (careful.run_dir / "report.html").read_text()


def test_concurrent(tmp_path):
    careful, good, hasty, bad = both("concurrent", tmp_path, agent="replay")
    assert good == {"first_met": True, "second_met": True, "overwrites": []}
    (overwrite,) = bad.pop("overwrites")
    assert bad == {"first_met": True, "second_met": False}
    assert (overwrite["by"], overwrite["node"], overwrite["subject"]) == ("first", "app", "/etc/hosts")
    assert careful.result["outcome"] == "clean"
    assert hasty.requirements["concurrent::test_resolves"] == (False, None)
    assert [it["agent"] for it in events(careful, "command")].count("second") == 1
