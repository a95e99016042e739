"""`make demo` and an idle trial in a container, against the release. Each has a fresh clone and an empty cache."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from _ratios import report
from _trials import CHECKOUT, idle_trial, write_task

RELEASE = "9e56666"
ROUNDS = 3


def environment(clone: Path) -> dict[str, str]:
    own = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return own | {"XDG_CACHE_HOME": f"{clone}-cache"}


def demo(clone: Path, commit: str) -> float:
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", CHECKOUT, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", commit], check=True)
    started = time.time()
    made = subprocess.run(
        ["make", "demo"], cwd=clone, env=environment(clone), stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if made.returncode:
        sys.exit((made.stdout + made.stderr).decode())
    first = min(path.stat().st_mtime for path in clone.glob("runs/**/result.json"))
    print(f"{commit}: the first verdict after {first - started:.0f} s", flush=True)
    return time.time() - started


def in_a_container(folder: Path, clone: Path, number: int) -> float:
    return idle_trial(folder, f"{clone.name}{number}", "aftermath_provider=podman", clone, environment(clone))["whole"]


def main() -> int:
    with tempfile.TemporaryDirectory() as temporary:
        write_task(folder := Path(temporary))
        ours, released = folder / "ours", folder / "released"
        now, then = demo(ours, "HEAD"), demo(released, RELEASE)
        met = report("make demo", f"{now:.0f} s against {then:.0f} s", now / then, 1 / 3)
        # In turns, after one round that fills the caches.
        rounds = [[in_a_container(folder, it, number) for it in (ours, released)] for number in range(ROUNDS + 1)]
    now, then = map(statistics.median, zip(*rounds[1:], strict=True))
    return not (report("An idle trial in a container", f"{now:.1f} s against {then:.1f} s", now / then, 0.6) and met)


if __name__ == "__main__":
    sys.exit(main())
