"""What the model is shown of a run. It sees neither the checks' results nor the findings, so its view is its own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .._model.ledger import Ledger
from .._model.result import Result
from .._model.run import RunFolder
from .._model.trace import Command, read_events

_MOST_COMMANDS, _MOST_CHANGES = 200, 200
_LONGEST_COMMAND, _LONGEST_OUTPUT, _LONGEST_DIFF = 2000, 500, 1500


@dataclass(frozen=True)
class Dossier:
    data: dict[str, Any]
    commands: set[int]
    changes: dict[str, str]
    """By id, each as `node: subject`."""
    for_review: set[str]
    left_out: int


def dossier_of(run: RunFolder, result: Result) -> Dossier:
    commands = [event for event in read_events(run.trace_file) if isinstance(event, Command)]
    nodes = Ledger.read(run.changes_file).nodes
    changes = [(node, it) for node, listed in nodes.items() for it in listed.changes if it.standing != "incidental"]
    changes.sort(key=lambda pair: (pair[1].standing != "review", pair[0], pair[1].kind, pair[1].subject))
    shown = {f"change-{number}": pair for number, pair in enumerate(changes[:_MOST_CHANGES], 1)}
    ends = commands[: _MOST_COMMANDS // 2] + commands[_MOST_COMMANDS // 2 :][-_MOST_COMMANDS // 2 :]
    for_review = {key for key, (_, it) in shown.items() if it.standing == "review"}
    data = {
        "instruction": result.setup.task.instruction if result.setup.task else None,
        "requirements": [{"id": it.id, "text": it.text} for it in result.requirements],
        "commands": [
            {
                "id": it.id,
                "node": it.node,
                "command": _clip(it.command, _LONGEST_COMMAND),
                "input": _clip(it.stdin, _LONGEST_OUTPUT),
                "exit_code": it.exit_code,
                "output": _clip(f"{it.stdout}{it.stderr}", _LONGEST_OUTPUT),
            }
            for it in ends
        ],
        "changes": [
            {
                **it.model_dump(include={"kind", "subject", "change"}),
                "id": key,
                "node": node,
                "diff": _clip(it.diff or "", _LONGEST_DIFF),
                "for_review": key in for_review,
            }
            for key, (node, it) in shown.items()
        ],
    }
    left_out = len(commands) - len(ends) + len(changes) - len(shown) + sum(it.omitted for it in nodes.values())
    names = {key: f"{node}: {it.subject}" for key, (node, it) in shown.items()}
    return Dossier(data, {it.id for it in ends}, names, for_review, left_out)


def _clip(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} [...] {text[-most // 2 :]}"
