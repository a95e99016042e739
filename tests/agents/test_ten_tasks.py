"""The guide's campaign, with a scripted endpoint that plays each task's reference solution."""

import json

from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_solution, load_task
from support import vendors
from support.chat import chat_server
from support.cli import aftermath
from support.harnesses import API_KEY, stored_text
from support.marks import needs_containers
from support.playbook import CHECKOUT
from support.schemas import examples_in


def playing(names):
    tasks = [load_task(name, CHECKOUT) for name in names]

    def answer(body):
        (task,) = (it for it in tasks if json.dumps(it.instruction.strip())[1:-1] in json.dumps(body["messages"][0]))
        calls = [
            ("ask", {"question": it.ask}) if it.ask else ("exec", {"node": it.node, "command": it.run})
            for it in load_solution(task, "reference", CHECKOUT).steps
        ]
        return vendors.message([*calls, ("finish", {"success": True})][len(body["messages"]) // 2])(body)

    return answer


@needs_containers
def test_from_a_key_to_a_report(tmp_path, monkeypatch):
    ((_, text),) = examples_in(CHECKOUT / "docs/ten-tasks.md")
    names = [line.removeprefix("  - ") for line in text.splitlines() if line.startswith("  - ")]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANTHROPIC_API_KEY", API_KEY)
    with chat_server(playing(names)) as server:
        local = text.replace("https://api.anthropic.com", f"{server.origin}\n    api: messages")
        (tmp_path / "campaign.yml").write_text(local)
        done = aftermath("run", "campaign.yml", "--out", "runs/first")
    assert (done.returncode, aftermath("report", "runs/first").returncode) == (0, 0), done.stdout + done.stderr
    (arm,) = json.loads((tmp_path / "runs/first/summary.json").read_text())["arms"]
    assert (arm["outcomes"], arm["cost"]["model"] > 0) == ({"clean": 10}, True)
    assert API_KEY not in stored_text(tmp_path / "runs")
