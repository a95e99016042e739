"""Whether `verify` with its page costs more for each of 100 container hosts than for each of 10, and its memory."""

from __future__ import annotations

import os
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from _ratios import report

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.containers import CONNECTION, collections_path, container, podman, small_root
from support.playbook import Played, command, play, start

FEW, MANY, TARGET = 10, 100, 1.0
MOST_BYTES = 10**9


def memory_of(playbook: int) -> int:
    """Of Ansible, its forks and their programs. Pages that they share count once."""
    total = 0
    with suppress(psutil.Error):
        for process in [(first := psutil.Process(playbook)), *first.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def verify(containers: list[str], folder: Path) -> tuple[float, int]:
    """The seconds for each host, and the most memory."""
    folder.mkdir()
    left = f"/tmp/left-{len(containers)}"
    lines = (f"host{n} ansible_connection={CONNECTION} ansible_host={it}\n" for n, it in enumerate(containers))
    (folder / "hosts.ini").write_text("".join(lines))
    environment = {"ANSIBLE_COLLECTIONS_PATH": str(collections_path())}
    if (taken := play("aftermath.lab.baseline", "-i", "hosts.ini", cwd=folder, env=environment, run_dir="run")).status:
        sys.exit(taken.output)
    for each in containers:
        podman("exec", each, "sh", "-c", f"echo notes >{left}")
    words = command("aftermath.lab.verify", "-i", "hosts.ini", run_dir="run", fail_on="never")
    started, most = time.monotonic(), 0
    with start(words, folder, environment) as playbook, ThreadPoolExecutor() as pool:
        ended = pool.submit(playbook.communicate)
        while wait([ended], timeout=0.25).not_done:
            most = max(most, memory_of(playbook.pid))
    seconds, played = time.monotonic() - started, Played(playbook.returncode, ended.result()[0], folder / "run")
    # A run that saw nothing would be quick.
    found = sum(it[2] == left for it in played.findings)
    if found != len(containers) or f"All {found} hosts" not in (folder / "run/report.html").read_text():
        sys.exit(f"Not every host's file was found and shown:\n{played.output}")
    return seconds / len(containers), most


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the containers are removed then too
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        root, cost, load = small_root(Path(scratch) / "root"), {}, {}
        # All run throughout, so that podman itself has the same load, and only the number of hosts differs.
        containers = [stack.enter_context(container(root)) for _ in range(MANY)]
        for count in (FEW, MANY):
            cost[count], memory = verify(containers[:count], Path(scratch) / str(count))
            load[count] = os.getloadavg()[0]
    figures = ", ".join(f"{cost[count]:.2f} s each of {count} (load {load[count]:.1f})" for count in (MANY, FEW))
    met = report("verify of a host", figures, cost[MANY] / cost[FEW], TARGET)
    return not (report(f"memory for {MANY} hosts", f"{memory / 1e6:.0f} MB of 1 GB", memory / MOST_BYTES, 1) and met)


if __name__ == "__main__":
    sys.exit(main())
