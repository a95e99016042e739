"""Writing the playbook. Whatever came from a node is tagged `!unsafe`, so that Ansible never templates it."""

from __future__ import annotations

from typing import Any

import yaml

from ..node import NodeVerdict
from .steps import NodeText, Steps, Task

_OPENING = """\
---
# Format 1. Undoes what Aftermath found left over, where that is safe. Nothing runs it for you. Read it, and then:
#   ansible-playbook -i INVENTORY --check --diff cleanup.yml
"""
_NO_WORK = {"name": "Clean up nothing", "hosts": "localhost", "gather_facts": False, "tasks": []}


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(NodeText, lambda dumper, text: dumper.represent_scalar("!unsafe", str(text), style='"'))


class Cleanup:
    def __init__(self) -> None:
        self._plays: list[dict[str, Any]] = []
        self._by_hand: list[str] = []

    def add(self, verdict: NodeVerdict) -> None:
        counting = [finding for finding in verdict.findings if finding.counts]
        steps = Steps(verdict.case, counting)
        tasks: list[Task] = []
        for finding in counting:
            undoing = steps.undoing(finding)
            tasks += (task for task in undoing if task not in tasks)
            if not undoing:
                self._by_hand.append(f"{finding.node}: {finding.rule} {finding.subject}")
        if tasks:
            # What runs is stopped before its files and accounts go.
            tasks.sort(key=lambda task: task.stage)
            self._plays.append(
                {
                    "name": NodeText(f"Clean up {verdict.node}"),
                    "hosts": NodeText(verdict.node),
                    "gather_facts": False,
                    "become": True,
                    "tasks": [{"name": NodeText(task.name), **task.body} for task in tasks],
                }
            )

    def text(self) -> str:
        lines = [f"#   {ascii(line)[1:-1]}\n" for line in self._by_hand]
        by_hand = "#\n# Left for you to decide:\n" + "".join(lines) if lines else ""
        return _OPENING + by_hand + yaml.dump(self._plays or [_NO_WORK], Dumper=_Dumper, sort_keys=False, width=1000)
