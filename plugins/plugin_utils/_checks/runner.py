"""Starts the checks' process, and reads what it found."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from .._analysis.redaction import redact
from .._lab.location import LAB_MARK
from .._model.errors import HarnessError
from .._model.trial import CheckPhase, CheckRun

MAX_DETAIL = 600

_BOOTSTRAP = f"import sys; sys.path.insert(0, sys.argv[1]); from {__package__}.session import main; main()"
_USERS_SETTINGS = ("PYTEST_", "PYTHONOPTIMIZE", "PYTHONWARNINGS", "PY_COLORS", "FORCE_COLOR")
_PYTEST_OK, _PYTEST_FAILURES, _PYTEST_NO_TESTS = 0, 1, 5


def run_checks(
    file: Path,
    lab: str | dict[str, str],
    phase: CheckPhase,
    *,
    nodes: Iterable[str],
    witnesses: Iterable[str] = (),
    down: Iterable[str] = (),
    disruptive: bool = False,
    questions: list[str] | None = None,
) -> list[CheckRun]:
    """Run the ordinary checks and then, if asked, the disruptive ones. Nodes in `down` are not waited for.

    `lab` is a lab's id, or for existing hosts the address of each one's relay.
    """
    request = {"file": file.name, "lab": lab, "disruptive": disruptive, "questions": questions}
    events, output = _run_session(file.parent, request, nodes=[*nodes], witnesses=[*witnesses], down=[*down])
    if not events:
        raise HarnessError(f"Cannot start pytest: {_last_line(output)}")
    if fault := events[-1].get("fault"):
        raise HarnessError(fault)
    checks = {event["id"]: event for event in events if "id" in event}
    if not checks and events[-1].get("ended") not in (_PYTEST_OK, _PYTEST_FAILURES, _PYTEST_NO_TESTS):
        detail = f"pytest stopped: {_last_line(output)}"
        checks[file.name] = {"text": "The checks can be loaded.", "held": None, "detail": detail}
    return [
        CheckRun(id=redact(name), text=redact(check["text"]), phase=phase, held=check["held"], detail=_brief(check))
        for name, check in checks.items()
    ]


def _run_session(folder: Path, request: dict[str, Any], **more: object) -> tuple[list[dict[str, Any]], str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_USERS_SETTINGS)}
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    if isinstance(request["lab"], str):
        environment[LAB_MARK] = request["lab"]  # the mark ends it together with the lab
    import_root = Path(__file__).absolute().parents[__name__.count(".")]
    with _memory_file() as report, _memory_file() as output:
        subprocess.run(
            [sys.executable, "-P", "-c", _BOOTSTRAP, import_root],
            input=json.dumps(request | more).encode(),
            stdout=report,
            stderr=output,
            cwd=folder,
            env=environment,
            check=False,
        )
        report.seek(0)
        output.seek(0)
        return [json.loads(line) for line in report if line.endswith(b"\n")], output.read().decode(errors="replace")


def _memory_file() -> IO[bytes]:
    """Unlike a pipe, it is not held open by what a check left running; unlike a file, it needs no disk."""
    return os.fdopen(os.memfd_create("checks"), "w+b")


def _last_line(output: str) -> str:
    return redact(output).strip().rpartition("\n")[2][:MAX_DETAIL] or "it said nothing"


def _brief(check: dict[str, Any]) -> str | None:
    """Keep the assertion and the values in it, but not how pytest arrived at each."""
    if check["detail"] is None:
        return None
    detail = redact(check["detail"].replace("\\n", "\n"))
    detail = re.split(r"\n *\+ {4,}(?:where|and) |\n\s*Full diff:", detail)[0].strip()
    detail = re.sub(r"assert (not )?(True|False)\n *\+ +where \2 = ", r"assert \1", detail)
    return detail if len(detail) <= MAX_DETAIL else detail[: MAX_DETAIL - 3] + "..."
