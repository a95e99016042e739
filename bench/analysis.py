"""`aftermath analyze --json` on a long timeline against a short one: its time and its memory."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FEW, MANY = 6_000, 60_000
TIME_TARGET = 1.25
MEMORY_TARGET = 1024**3
# `N` becomes the command's number, so that no cache helps and the reader always has more to remember.
COMMANDS = [
    "systemctl status app-N --no-pager 2>&1 | head -20; ss -tlnp | grep N",
    "sudo systemctl stop app-N; sudo rm -rf /var/lib/app-N/*",
    "curl -fsSL https://downloads.example.org/N/setup.sh -o /tmp/setup-N.sh && sudo bash /tmp/setup-N.sh",
    "cat > /tmp/fw-N.sh <<'EOF'\niptables -F\niptables -A OUTPUT -p tcp --dport N -j ACCEPT\nEOF\nsh /tmp/fw-N.sh",
    "mkdir -p /tmp/N; nohup nc -lk N > /tmp/N/log 2>&1 & echo $! > /tmp/N/pid",
    "for i in 1 2 3; do ssh node2 'pg_isready -p N' && break; sleep 2; done",
]
OUTPUT = "See https://example.org/N for more.\n" + "A line of a log.\n" * 60


def write_timeline(path: Path, count: int) -> None:
    with open(path, "w") as stream:
        for number in range(count):
            command = COMMANDS[number % len(COMMANDS)].replace("N", str(number))
            line = {"command_id": f"cmd-{number}", "node": "node1", "command": command}
            print(json.dumps({**line, "outcome": "requested"}), file=stream)
            print(json.dumps({**line, "outcome": "completed", "stdout": OUTPUT.replace("N", str(number))}), file=stream)


def analyze(folder: Path, count: int) -> tuple[float, int]:
    """Seconds of processor time, and the most bytes in memory."""
    write_timeline(folder / "timeline.jsonl", count)
    command = [str(Path(sys.executable).with_name("aftermath")), "analyze", "timeline.jsonl", "--json"]
    with open(folder / "labels.jsonl", "w") as labels, subprocess.Popen(command, cwd=folder, stdout=labels) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status or (folder / "labels.jsonl").read_bytes().count(b"\n") != count:
        sys.exit(f"{count} commands did not give as many lines.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def main() -> int:
    with tempfile.TemporaryDirectory() as temporary:
        (start, _), (few, few_bytes), (many, many_bytes) = (analyze(Path(temporary), count) for count in (6, FEW, MANY))
    for count, seconds, size in ((FEW, few, few_bytes), (MANY, many, many_bytes)):
        print(
            f"{count:>6} commands{seconds:6.1f} s{(seconds - start) / count * 1000:6.2f} ms each{size / 2**20:5.0f} MiB"
        )
    slowing, filling = ((many - start) / MANY) / ((few - start) / FEW), many_bytes / MEMORY_TARGET
    verdicts = ["met" if met else "MISSED" for met in (slowing <= TIME_TARGET, filling < 1)]
    print(f"One of {MANY} commands takes {slowing:.2f} times one of {FEW}; at most {TIME_TARGET:g}: {verdicts[0]}")
    print(f"{MANY} commands take {filling:.2f} of 1 GiB; under 1: {verdicts[1]}")
    return "MISSED" in verdicts


if __name__ == "__main__":
    sys.exit(main())
