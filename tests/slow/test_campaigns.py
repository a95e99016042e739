"""Real campaigns that are interrupted in every way, here and on a mesh."""

import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.store import Store
from support import campaign_runs
from support.campaign_runs import files_with_credentials, results_in, run_campaign, start_campaign, write_campaign
from support.cli import aftermath
from support.leftovers import assert_nothing_left, wait_for
from support.marks import needs_containers

pytestmark = needs_containers
AGENTS = {"tidy": {"agent": "replay", "solution": "reference"}}


def wait_until_running(out, *, finished):
    assert wait_for(
        lambda: len(list(out.glob("trials/*"))) >= finished and list(out.glob(".running/*/run/snapshots")), 900
    )


def test_ctrl_c_and_kill_9_lose_and_repeat_nothing(tmp_path, state_home):
    out, kept = write_campaign(tmp_path, agents=AGENTS, repeats=3, parallel=1) / "out", {}
    for finished, number in ((1, signal.SIGKILL), (2, signal.SIGINT)):
        with start_campaign(tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            wait_until_running(out, finished=finished)
            assert "Another `aftermath run`" in run_campaign(tmp_path)[1]
            process.send_signal(number)
            assert process.wait() == (130 if number == signal.SIGINT else -9)
        assert kept.items() <= results_in(out).items()
        kept = results_in(out)
    status, output = run_campaign(tmp_path)
    assert (status, output.count("started")) == (0, 3 - len(kept)), output
    assert kept.items() <= results_in(out).items()
    assert [result.outcome for result in results_in(out).values()] == ["clean"] * 3
    assert files_with_credentials(tmp_path) == []
    (state_home / "aftermath/campaigns").rmdir()
    assert_nothing_left(state_home)


def test_a_full_disk_stops_it_and_it_resumes(tmp_path):
    disk = write_campaign(tmp_path, agents=AGENTS, repeats=2, parallel=1) / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "small", disk], check=True)
    try:
        with start_campaign(tmp_path, "disk/out") as process:
            wait_until_running(disk / "out", finished=1)
            with suppress(OSError):
                (disk / "filler").write_bytes(bytes(40 * 2**20))
            output = process.communicate()[0]
        assert (process.returncode, "The disk is full" in output) == (1, True), output
        kept = results_in(disk / "out")
        (disk / "filler").unlink()
        assert run_campaign(tmp_path, "disk/out")[0] == 0
        assert kept.items() < results_in(disk / "out").items()
        assert [result.outcome for result in results_in(disk / "out").values()] == ["clean"] * 2
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def processes_of_worker(folder):
    return [
        it for it in psutil.process_iter(["environ"]) if (it.info["environ"] or {}).get("TEST_WORKER") == str(folder)
    ]


def test_a_mesh_survives_the_loss_of_a_worker_and_of_the_campaign(tmp_path, state_home):
    with tempfile.TemporaryDirectory() as name, campaign_runs.mesh(nodes := Path(name), "one", "two") as socket:
        folder = write_campaign(
            tmp_path / "project", agents=AGENTS, repeats=2, workers={"socket": str(socket), "nodes": ["one", "two"]}
        )
        store = Store(folder / "out")
        with start_campaign(folder) as process:
            assert wait_for(
                lambda: any("detach.py" in " ".join(it.cmdline()) for it in processes_of_worker(nodes / "two")), 900
            )
            for victim in processes_of_worker(nodes / "two"):
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
            for sign in ("trials/*", "errors/*/1", ".running/*/unit.json"):
                assert wait_for(lambda sign=sign: list(store.path.glob(sign)), 900)
            process.kill()
            before = process.stdout.read()
        status, after = run_campaign(folder)
        assert aftermath("gc").returncode == 0
    assert "The worker two left the mesh" in before
    assert (status, "started" in after) == (0, False), after
    assert [result.outcome for result in results_in(store.path).values()] == ["clean"] * 2
    assert sorted(len(store.failed_attempts(name)) for name in results_in(store.path)) == [0, 1]
    assert files_with_credentials(store.path) == []
