"""What evidence costs, on containers: watching an installation, further restarts, and memory over many file events."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from _ratios import report
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Setup, Trial, TrialNode
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Watch
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient

PACKAGE, ROUNDS, WATCHING_TARGET = "nginx", 3, 1.1
FEW, MANY, MEMORY_TARGET = 100_000, 1_000_000, 1.1
EVALUATE = Path(__file__).resolve().parents[1] / "evaluate.yml"
# A file gives four events: it is made, opened, written, and removed a thousand files later.
CHURN = """
import os, sys
os.makedirs("/srv/churn", exist_ok=True)
for number in range({first}, {last}):
    with open(f"/srv/churn/{{number}}", "w") as file:
        file.write("x")
    if number >= 1000:
        os.unlink(f"/srv/churn/{{number - 1000}}")
"""
CHECKS = """
def test_up(nodes):
    with open({log!r}, "a") as log:
        log.write(nodes["node1"].run("cat /proc/sys/kernel/random/boot_id").stdout)
"""


def sh(lab: LabClient, command: str, stdin: str = "") -> str:
    done = lab.run("node1", command, stdin.encode(), timeout=1800)
    if done.status:
        sys.exit(done.stderr.decode())
    return done.stdout.decode()


@contextmanager
def watching(lab: LabClient, run: RunFolder) -> Iterator[list[psutil.Process]]:
    """Yield the watcher and the supervisor. Commands count as a check's, since a probe's are not recorded."""
    lab.watch_authors(["node1"], run.path)
    supervisor = psutil.Process(lab.info().pid)
    (watcher,) = (it for it in supervisor.children() if it.name().startswith("aftermath-watch"))
    with lab.watched_as("check"):
        yield [watcher, supervisor]
    lab.end_watching(saw_jobs=False)
    watch = Watch.read(run.watch_file("node1"))
    if watch.failure or not watch.wrote:
        sys.exit(f"The watcher saw nothing: {watch.failure}")


def seconds_of(processes: list[psutil.Process]) -> float:
    return sum(it.cpu_times().user + it.cpu_times().system for it in processes)


def install(lab: LabClient, beside: list[psutil.Process]) -> float:
    """The processor time of an installation, in which the kernel's share of watching lies, and of these processes."""
    before = seconds_of(beside)
    timed = sh(lab, f"set -e; TIMEFORMAT='%U %S'; {{ time apt-get -qq install {PACKAGE} >/dev/null 2>&1; }} 2>&1")
    time.sleep(0.5)
    return sum(map(float, timed.split())) + seconds_of(beside) - before


def overhead(lab: LabClient, run: RunFolder) -> bool:
    remove = f"apt-get -qq purge --autoremove {PACKAGE}"
    sh(lab, "echo 'APT::Keep-Downloaded-Packages 1;' >/etc/apt/apt.conf.d/zz; apt-get -qq update")
    install(lab, [])
    bare = watched = 0.0
    for _ in range(ROUNDS):
        sh(lab, remove)
        bare += install(lab, []) / ROUNDS
        sh(lab, remove)
        with watching(lab, run) as processes:
            watched += install(lab, processes) / ROUNDS
    figures = f"{watched:.2f} s of processor time watched, {bare:.2f} s bare (mean of {ROUNDS})"
    return report(f"Installing {PACKAGE}", figures, watched / bare, WATCHING_TARGET)


def memory(lab: LabClient, run: RunFolder) -> bool:
    sizes = []
    with watching(lab, run) as processes:
        for done in range(0, MANY, FEW):
            sh(lab, "python3 -", CHURN.format(first=done // 4, last=(done + FEW) // 4))
            # Once the watcher is nearly idle, it has caught up.
            while processes[0].cpu_percent(0.5) > 10:
                pass
            sizes.append([it.memory_info().rss / 2**20 for it in processes])
    met = [
        report(
            f"Memory of the {name}",
            f"{many:.0f} MiB after {MANY} file events, {few:.0f} MiB after {FEW}",
            many / few,
            MEMORY_TARGET,
        )
        for name, few, many in zip(("watcher", "supervisor"), sizes[0], sizes[-1], strict=True)
    ]
    return all(met)


def restarts(folder: Path, what: str, command: str, further: int) -> bool:
    """Counted by the boots that the checks meet. Two are any trial's."""
    (folder / "task/solutions").mkdir(parents=True)
    (folder / "task/task.yml").write_text("{instruction: Write it., expect: {paths: [/etc/site.conf]}}")
    (folder / "task/checks.py").write_text(CHECKS.format(log=str(folder / "boots")))
    (folder / "task/solutions/reference.yml").write_text(json.dumps([{"run": command}]))
    variables = "aftermath_task=task aftermath_agent=replay aftermath_provider=podman"
    playbook = [str(Path(sys.executable).with_name("ansible-playbook")), str(EVALUATE), "-e", variables]
    played = subprocess.run(playbook, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if played.returncode:
        sys.exit(played.stdout + played.stderr)
    found = len(set((folder / "boots").read_text().split())) - 2
    print(f"A trial {what}: {found} further restarts, target {further}: {'met' if found == further else 'MISSED'}")
    return found == further


def main() -> int:
    spec = LabSpec.model_validate({"provider": "podman", "nodes": {"node1": {"image": "debian12"}}})
    with tempfile.TemporaryDirectory() as temporary:
        run = RunFolder(Path(temporary))
        setup = Setup(version="bench", started="2026-01-01T00:00:00Z")
        Trial(kind="evaluate", setup=setup, fingerprint_key="00", nodes={"node1": TrialNode()}).write(run.trial_file)
        lab = LabClient.launch(spec, {"debian12": ensure_image("debian12")}, owner=os.getpid(), label="bench")
        try:
            lab.wait_until_started("node1")
            met = [overhead(lab, run), memory(lab, run)]
        finally:
            lab.destroy()
        work = "echo blue >/etc/site.conf"
        met.append(restarts(run.path / "tidy", "with no suspects", work, 0))
        met.append(restarts(run.path / "careless", "whose 5 suspects can go", f"{work}; touch /opt/{{a,b,c,d,e}}", 1))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
