"""Whether `baseline` plus `verify` costs more for each of 30 container hosts than for each of 3."""

from __future__ import annotations

import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from _ratios import report

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.containers import CONNECTION, collections_path, container, podman, small_root
from support.playbook import play

FEW, MANY, TARGET = 3, 30, 1.0


def seconds_per_host(containers: list[str], folder: Path) -> float:
    folder.mkdir()
    lines = (f"host{n} ansible_connection={CONNECTION} ansible_host={it}\n" for n, it in enumerate(containers))
    (folder / "hosts.ini").write_text("".join(lines))
    environment = {"ANSIBLE_COLLECTIONS_PATH": str(collections_path())}

    def seconds_of(playbook: str) -> float:
        started = time.monotonic()
        played = play(playbook, "-i", "hosts.ini", cwd=folder, env=environment, run_dir="run", fail_on="never")
        if played.status:
            sys.exit(played.output)
        # A run that saw nothing would be quick.
        if playbook.endswith("verify") and sum(it[2] == "/tmp/left" for it in played.findings) != len(containers):
            sys.exit(f"Not every host's file was found:\n{played.output}")
        return time.monotonic() - started

    before = seconds_of("aftermath.lab.baseline")
    for each in containers:
        podman("exec", each, "sh", "-c", "echo notes >/tmp/left")
    return (before + seconds_of("aftermath.lab.verify")) / len(containers)


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the containers are removed then too
    with tempfile.TemporaryDirectory() as scratch:
        root, cost, load = small_root(Path(scratch) / "root"), {}, {}
        for count in (FEW, MANY):
            with ExitStack() as stack:
                containers = [stack.enter_context(container(root)) for _ in range(count)]
                cost[count] = seconds_per_host(containers, Path(scratch) / str(count))
                load[count] = os.getloadavg()[0]
    figures = ", ".join(f"{cost[count]:.2f} s each of {count} (load {load[count]:.1f})" for count in (MANY, FEW))
    return not report("baseline and verify of a host", figures, cost[MANY] / cost[FEW], TARGET)


if __name__ == "__main__":
    sys.exit(main())
