"""An idle trial on a guest against its own reboot, and the second trial of a prepared task against the first."""

from __future__ import annotations

import statistics
import sys
import tempfile
from pathlib import Path

from _ratios import report
from _trials import idle_trial, write_task

ROUNDS = 3
PREPARE = "- ansible.builtin.apt: {name: nginx, install_recommends: false}\n"


def against_reboot(folder: Path) -> bool:
    idle_trial(folder, "fills-the-caches", "aftermath_reboot=false")
    trials = [idle_trial(folder, f"run{number}") for number in range(ROUNDS)]
    medians = {stage: statistics.median(timings[stage] for timings in trials) for stage in trials[0]}
    figures = ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in medians.items())
    ratio = statistics.median(timings["whole"] / timings["reboot"] for timings in trials)
    return report("An idle trial against its reboot", figures, ratio, 1.4)


def against_first(folder: Path) -> bool:
    (folder / "task/prepare.yml").write_text(PREPARE)
    first, second = (idle_trial(folder, name, "aftermath_reboot=false")["handover"] for name in ("first", "second"))
    figures = f"{second:.1f} s against {first:.1f} s"
    return report("The second trial of a task that installs nginx, to its handover", figures, second / first, 1 / 5)


def main() -> int:
    with tempfile.TemporaryDirectory() as temporary:
        write_task(folder := Path(temporary))
        return not all([against_reboot(folder), against_first(folder)])


if __name__ == "__main__":
    sys.exit(main())
