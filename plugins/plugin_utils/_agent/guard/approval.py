"""Asking whether a command may run. Anything but a clear yes is a no."""

from __future__ import annotations

import asyncio
import json
import os
from pathlib import Path
from typing import Literal, NamedTuple

from ..._model.errors import present
from ..._model.policy import Approver
from ..._model.trace import Command
from ..program import started
from ..terminal import Terminal

_LONGEST_REASON = 500


class Approval(NamedTuple):
    given: bool
    by: Literal["person", "program"] | None
    reason: str
    broken: bool = False
    """The approver program failed, which is no decision of anybody."""


async def seek(approver: Approver, command: Command, terminal: Terminal, directory: Path) -> Approval:
    """`command` is as the trace has it, so that no secret reaches a terminal or a chat."""
    if approver.command:
        return await _from_program(approver, command, directory)
    decision = present(command.decision)
    module = command.reading and command.reading.module
    lines = [f"The agent wants to run on {command.node}:", *_indented(command.command or "an interactive shell")]
    lines += _indented(f"{module.name} {json.dumps(module.arguments)}" if module else command.stdin)
    lines.append(f"The policy asks first: {decision.reason}")
    if decision.changes is not None:
        lines += ["On a fork of the node it changed:", *_indented("\n".join(decision.changes) or "nothing")]
    answer = await terminal.ask("\n".join([*lines, "Allow it? [y/N]"]), approver.timeout)
    if answer is None:
        return Approval(False, None, "Nobody approved it.")
    given = answer.strip().lower() in ("y", "yes")
    return Approval(given, "person", "" if given else "The approver refused it.")


async def _from_program(approver: Approver, command: Command, directory: Path) -> Approval:
    request = {
        **command.model_dump(mode="json", include={"node", "command", "stdin"}),
        **present(command.reading).model_dump(mode="json", include={"opaque", "module"}),
        **present(command.decision).model_dump(mode="json", include={"acts", "reason", "changes"}),
    }
    try:
        async with asyncio.timeout(approver.timeout):
            async with started(present(approver.command), os.environ, directory, json.dumps(request)) as program:
                said = [line async for line in program.lines()][:1]
                status = await program.wait()
    except TimeoutError:
        return Approval(False, None, f"The approver did not answer within {approver.timeout} s.")
    except OSError as error:
        return Approval(False, None, f"The approver cannot be started: {error.strerror}.", broken=True)
    reason = "".join(said).strip()[:_LONGEST_REASON]
    if status < 0:
        return Approval(False, None, f"The approver was killed by signal {-status}.", broken=True)
    if status == 0:
        return Approval(True, "program", reason)
    return Approval(False, "program", f"The approver refused it (status {status}). {reason}".strip())


def _indented(text: str) -> list[str]:
    return [f"    {line}" for line in text.splitlines()]
