"""A task, and two scripted agents: one copes with every condition, and one with none."""

from pathlib import Path

from .playbook import evaluate

RELAY = Path(__file__).with_name("relay")


def agent(name, condition=""):
    return {"agent": "command", "command": ["/bin/sh", str(RELAY / "agents" / f"{name}.sh"), condition]}


def under(condition, name, folder, provider="podman", **settings):
    """One trial in which the condition strikes after the first change. Return it, and its measure."""
    conditions = {condition: {"after": 1, **settings}}
    options = {"provider": provider, "conditions": conditions, "reboot": condition == "node_loss"}
    played = evaluate(cwd=folder, task=RELAY, agent=agent(name, condition), **options)
    assert played.result["outcome"] != "error", played.output
    measure = played.result["conditions"][condition]
    assert measure.pop("struck"), played.output
    return played, measure
