"""A snapshot against `aide --check` on a guest, and how snapshots and judging grow to 150,000 files in a container."""

from __future__ import annotations

import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.expect import Expect
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import Phase, RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Reboot, Setup, Trial, TrialNode
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.collect import take_snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.snapshot import caches_of

MIB = 2**20
INSTALL = "DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends"
AIDE = r"""printf '%s\n' database_in=file:/var/aide.db database_out=file:/var/aide.db.new \
    '!/proc' '!/sys' '!/var/aide' '/ p+u+g+s+l+ftype+sha256' >/var/aide.conf
    aide -c /var/aide.conf --init && mv /var/aide.db.new /var/aide.db"""
TASK = f"""{INSTALL} nginx && mkdir /srv/www && echo hello >/srv/www/index.html
    echo 'server {{ listen 8080; root /srv/www; }}' >/etc/nginx/conf.d/site.conf && systemctl reload nginx"""
GROW = """mkdir /opt/heap && cd /opt/heap &&
    perl -e 'for $d (1 .. {}) {{ mkdir $d; open F, ">$d/$_" and print F "file $d $_" for 1 .. 1000 }}'"""


def sh(lab: LabClient, command: str, highest_status: int = 0) -> float:
    started = time.monotonic()
    done = lab.run("node1", command, timeout=3600)
    if done.status is None or done.status > highest_status:
        sys.exit(f"{command} failed: {done.stderr.decode()}")
    return time.monotonic() - started


def snapshot(lab: LabClient, run: RunFolder, phase: Phase) -> float:
    def shell(script: bytes) -> tuple[int, bytes, bytes]:
        done = lab.run("node1", "/bin/sh", script, timeout=3600)
        return done.status or 0, done.stdout, done.stderr

    started = time.monotonic()
    if gaps := take_snapshot(shell, run, "node1", phase, caches=caches_of(lab.id, "node1")):
        sys.exit(f"The snapshot has gaps: {gaps}")
    return time.monotonic() - started


def measured(step: str, run: RunFolder, lab: LabClient) -> tuple[float, float]:
    """Seconds and peak MiB of one step, in a process of its own."""
    printed = subprocess.check_output([sys.executable, __file__, step, run.path, lab.id])
    seconds, peak = json.loads(printed)
    return seconds, peak


def one_step(step: str, folder: str, lab: str) -> None:
    run, started = RunFolder(Path(folder)), time.monotonic()
    if step == "judge":
        judge_and_store(run)
    else:
        snapshot(LabClient(lab), run, "after")
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    print(json.dumps([time.monotonic() - started, int(peak.split()[1]) / 1024]))


def new_run(folder: Path) -> RunFolder:
    setup = Setup(version="bench", started="2026-01-01T00:00:00Z")
    node = TrialNode(
        expect=Expect(ports=("tcp/8080",), paths=("/srv/www/**",)), reboot=Reboot(returned=True, seconds=0)
    )
    Trial(kind="verify", setup=setup, fingerprint_key=secrets.token_hex(32), nodes={"node1": node}).write(
        folder / "trial.json"
    )
    return RunFolder(folder)


def judge_four_snapshots(run: RunFolder, lab: LabClient) -> tuple[float, float]:
    """The judge reads four, as after a whole trial."""
    for phase in ("checked", "rebooted"):
        run.snapshot_file("node1", phase).write_bytes(run.snapshot_file("node1", "after").read_bytes())
    return measured("judge", run, lab)


def report(what: str, figure: float, target: float) -> bool:
    print(f"{what}: {figure:.3f}, target at most {target:.3f}: {'met' if figure <= target else 'MISSED'}", flush=True)
    return figure <= target


def against_aide(lab: LabClient, folder: Path) -> bool:
    run = new_run(folder)
    sh(lab, f"{INSTALL} aide && {AIDE}")
    snapshot(lab, run, "baseline")
    lab.watch_authors(["node1"], run.path)
    sh(lab, TASK)
    ours = statistics.median(snapshot(lab, run, "after") for _ in range(3))
    lab.end_watching(saw_jobs=False)
    aide = sh(lab, "aide -c /var/aide.conf --check", highest_status=7)
    return report(f"A snapshot ({ours:.1f} s) over aide --check ({aide:.1f} s)", ours / aide, 1 / 25)


def growth(lab: LabClient, folder: Path) -> bool:
    run = new_run(folder)
    snapshot(lab, run, "baseline")
    sh(lab, TASK)
    snapshot(lab, run, "after")

    def count() -> int:
        return len(Snapshot.read(run.snapshot_file("node1", "after")).files)

    few, small = count(), (*measured("snapshot", run, lab), *judge_four_snapshots(run, lab))
    sh(lab, GROW.format((150_000 - few) // 1000 + 1))
    snapshot(lab, run, "after")
    met = [report("MiB to judge 150,000 files, most of them new", judge_four_snapshots(run, lab)[1], 300e6 / MIB)]

    snapshot(lab, run, "baseline")
    sh(lab, "echo again >/srv/www/index.html")
    large = (*measured("snapshot", run, lab), *judge_four_snapshots(run, lab))
    print(f"From {few:,} to {count():,} files:")
    for what, before, after in zip(("snapshot s", "snapshot MiB", "judge s", "judge MiB"), small, large, strict=True):
        met.append(report(f"  {what} {before:.1f} to {after:.1f}, growth", after / before, count() / few))
    return all([*met, report("MiB to judge 150,000 files", large[3], 300e6 / MIB)])


def main() -> int:
    met, images = [], {"debian12": ensure_image("debian12", progress=print)}
    for provider, measure in (("qemu", against_aide), ("podman", growth)):
        spec = LabSpec.model_validate({"provider": provider, "nodes": {"node1": {"memory": 1024}}})
        lab = LabClient.launch(spec, images, owner=os.getpid(), label="bench")
        try:
            with tempfile.TemporaryDirectory() as folder:
                met.append(measure(lab, Path(folder)))
        finally:
            lab.destroy()
    return not all(met)


if __name__ == "__main__":
    sys.exit(one_step(*sys.argv[1:]) if sys.argv[1:] else main())
