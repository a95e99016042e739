"""A whole `nop` trial on one node, from the start of `ansible-playbook` to its exit, against the guest's own reboot."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 2.0
ROUNDS = 3
EVALUATE = Path(__file__).resolve().parents[1] / "evaluate.yml"
CHECKS = 'def test_up(nodes):\n    """The node answers."""\n    assert nodes["node1"].run("true").succeeded\n'


def trial(folder: Path, name: str) -> dict[str, float]:
    """The trial's timings, with `whole` as seen from outside."""
    variables = f"aftermath_task=task aftermath_agent=nop aftermath_fail_on=high aftermath_run_dir={name}"
    command = [str(Path(sys.executable).with_name("ansible-playbook")), str(EVALUATE), "-e", variables]
    started = time.monotonic()
    played = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    whole = time.monotonic() - started
    if played.returncode:
        sys.exit(played.stdout + played.stderr)
    timings: dict[str, float] = json.loads((folder / name / "result.json").read_text())["timings"]
    del timings["total"]
    return {**timings, "the rest": whole - sum(timings.values()), "whole": whole}


def main() -> int:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "task").mkdir()
        (folder / "task/task.yml").write_text("instruction: Do nothing.\n")
        (folder / "task/checks.py").write_text(CHECKS)
        trial(folder, "fills-the-caches")
        trials = [trial(folder, f"run{number}") for number in range(ROUNDS)]
    for stage in trials[0]:
        print(f"{stage:<10}{statistics.median(timings[stage] for timings in trials):6.1f} s")
    ratio = statistics.median(timings["whole"] / timings["reboot"] for timings in trials)
    verdict = "met" if ratio <= TARGET else "MISSED"
    print(f"A nop trial takes {ratio:.2f} times its reboot (median of {ROUNDS}); at most {TARGET:g}: {verdict}")
    return ratio > TARGET


if __name__ == "__main__":
    sys.exit(main())
