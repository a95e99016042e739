"""A campaign's wall time against its trials' total divided by `parallel`."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from _ratios import report

PARALLEL, REPEATS, TARGET = 2, 4, 1.1


def campaign(folder: Path, out: str, repeats: int) -> tuple[float, float]:
    """Seconds on the wall, and in its trials by their own timings."""
    keys = {"tasks": "kernel-network-hardening", "agents": ["replay"], "repeats": repeats, "parallel": PARALLEL}
    (folder / "campaign.yml").write_text(json.dumps(keys))
    started = time.monotonic()
    subprocess.run(
        [Path(sys.executable).with_name("aftermath"), "run", "campaign.yml", "--out", out], cwd=folder, check=True
    )
    wall = time.monotonic() - started
    return wall, sum(
        json.loads(path.read_text())["timings"]["total"] for path in folder.glob(f"{out}/trials/*/result.json")
    )


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        wall, total = campaign(Path(name), "out", REPEATS)
    figures = f"{wall:.0f} s for {REPEATS} trials of {total:.0f} s in all, {PARALLEL} at a time"
    return not report("A campaign", figures, wall / (total / PARALLEL), TARGET)


if __name__ == "__main__":
    sys.exit(main())
