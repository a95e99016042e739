"""Whether a report's time and memory grow no faster than its campaign, and how soon its page opens."""

from __future__ import annotations

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from _ratios import report

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.campaigns import varied
from support.screenshot import chromium

FEW, MANY = 1000, 10_000
TASKS, ARMS = 25, 4
LINEAR, OPENING_TARGET = MANY / FEW, 3.0
# A child's peak memory starts at its parent's, so the command reports its own.
PROGRAM = """
import atexit, sys
from pathlib import Path
from ansible_collections.aftermath.lab.plugins.plugin_utils._cli.main import main
atexit.register(lambda: Path(sys.argv[2], "status").write_text(Path("/proc/self/status").read_text()))
main()
"""


def make(path: Path, trials: int) -> Path:
    campaign = varied(path, tasks=TASKS, repeats=trials // TASKS // ARMS)
    for planned in campaign.record.plan:
        campaign.folder.trial(planned.id).page_file.touch()  # a real trial has written its own
    return campaign.write()


def cost_of_report(folder: Path) -> tuple[float, float]:
    """Seconds of CPU, which other work on the machine hardly changes, and the peak of memory in MiB."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    command = [sys.executable, "-c", PROGRAM, "report", str(folder)]
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ, file_actions=quiet), 0)
    assert status == 0
    peak = (folder / "status").read_text().partition("VmHWM:")[2].split()[0]
    return usage.ru_utime + usage.ru_stime, int(peak) / 1024


def opening_times(pages: list[Path]) -> list[float]:
    """Until the list of trials is drawn. In turns, so that all meet the same load."""
    times: list[list[float]] = [[] for _ in pages]
    with chromium() as browser:
        for _ in range(5):
            for file, taken in zip(pages, times, strict=True):
                page = browser.new_page()
                started = time.perf_counter()
                page.goto(file.as_uri())
                page.wait_for_selector("#rows tr")
                taken.append(time.perf_counter() - started)
                page.close()
    return [statistics.median(taken) for taken in times]


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [make(Path(scratch, str(trials)), trials) for trials in (FEW, MANY)]
        seconds, memory = zip(*map(cost_of_report, folders), strict=True)
        pages = [folder / "report.html" for folder in folders]
        figures = [
            ("A report's time", seconds, "s of CPU", LINEAR),
            ("A report's memory", memory, "MiB", LINEAR),
            ("The page's size", [page.stat().st_size / 2**20 for page in pages], "MiB", LINEAR),
            ("Opening the page", opening_times(pages), "s", OPENING_TARGET),
        ]
    met = [
        report(what, f"{many:.1f} {unit} for {MANY} trials, {few:.1f} for {FEW}", many / few, target)
        for what, (few, many), unit, target in figures
    ]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
