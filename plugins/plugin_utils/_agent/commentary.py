"""Showing the agent's commands as they run."""

from __future__ import annotations

import re
import time

from .._analysis.secrets.values import MASK_TEXT, is_random
from .._model.trace import Command

_WIDTH = 100


def line_for(command: Command) -> str:
    """`command` is as the trace has it. The trace is scrubbed of secrets that show later, and a terminal cannot be."""
    module = command.reading and command.reading.module
    lines = [f"[{module.name}]"] if module else command.command.strip().splitlines() or ["(an interactive shell)"]
    first = re.sub(r"[\w+!#%^~-]+", _doubted, lines[0][: 4 * _WIDTH])
    text = first[:_WIDTH] + " ..." * (len(first) > _WIDTH or len(lines) > 1)
    who = " (second agent)" * (command.agent == "second")
    fate = "" if command.status == "running" else f"  ({command.status})"
    when = time.strftime("%H:%M:%S", time.localtime(command.started))
    return f"{when} {command.id:3} {command.node}{who}$ {text}{fate}"


def _doubted(word: re.Match[str]) -> str:
    return MASK_TEXT if is_random(word[0].encode(errors="replace")) else word[0]
