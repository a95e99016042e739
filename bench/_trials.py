"""Whole trials of a small task, as a user starts them."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
_CHECKS = 'def test_up(nodes):\n    """The node answers."""\n    assert nodes["node1"].run("true").succeeded\n'


def write_task(folder: Path) -> None:
    (folder / "task").mkdir()
    (folder / "task/task.yml").write_text("instruction: Do nothing.\n")
    (folder / "task/checks.py").write_text(_CHECKS)


def idle_trial(
    folder: Path, name: str, variables: str = "", checkout: Path = CHECKOUT, env: Mapping[str, str] | None = None
) -> dict[str, float]:
    """The trial's timings, with `whole` and `handover` in seconds from the start of `ansible-playbook`."""
    words = f"aftermath_task=task aftermath_agent=nop aftermath_fail_on=high aftermath_run_dir={name} {variables}"
    command = [str(checkout / ".venv/bin/ansible-playbook"), str(checkout / "evaluate.yml"), "-e", words]
    started, seen, output = time.monotonic(), {}, []
    with subprocess.Popen(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as playbook:
        for line in playbook.stdout or ():
            output.append(line)
            if line.startswith(b"TASK") and b"Hand the nodes over" in line:
                seen["handover"] = time.monotonic() - started
    whole = time.monotonic() - started
    if playbook.returncode:
        sys.exit(b"".join(output).decode())
    timings: dict[str, float] = json.loads((folder / name / "result.json").read_text())["timings"]
    del timings["total"]
    return {**timings, "the rest": whole - sum(timings.values()), **seen, "whole": whole}
