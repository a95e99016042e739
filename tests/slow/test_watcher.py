"""The watcher over SSH, a watcher that is killed, and a trial without removals."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
import yaml
from support.evidence import case_of, counted
from support.leftovers import processes_of
from support.marks import needs_containers
from support.playbook import evaluate, write_files
from support.vendor_images import cloud_image, published

WORK = "echo blue >/etc/site.conf"
CHECK = "def test_written(nodes):\n    assert nodes['node1'].run('cat /etc/site.conf').succeeded\n"
KILL = 'for p in /proc/[0-9]*; do grep -qsx "aftermath-watch.*" $p/comm && kill -KILL ${p#/proc/}; done; true'


def trial(home, *commands, checks="", expect="{paths: [/etc/site.conf]}", **variables):
    files = {
        "task/task.yml": f"instruction: Write it.\nexpect: {expect}",
        "task/checks.py": CHECK + checks,
        "task/solutions/reference.yml": yaml.safe_dump([{"run": command} for command in commands]),
    }
    return evaluate(cwd=write_files(home, files), task="task", agent="replay", timeout=3000, **variables)


@pytest.fixture(scope="module")
def over_ssh(tmp_path_factory):
    with published(cloud_image(), tmp_path_factory.mktemp("images") / "golden.yml") as definition:
        yield definition


def test_over_ssh_it_survives_a_reboot_and_leaves_no_finding(over_ssh, tmp_path):
    played = trial(tmp_path, "echo left >/var/tmp/notes", "reboot", WORK, image=over_ssh)
    case = case_of(played)
    assert (played.result["notes"], played.result["gaps"]) == ([], [])
    assert [case.authors.named(path) for path in ("/var/tmp/notes", "/etc/site.conf")] == ["command 1", "command 3"]
    assert counted(played) == {"/var/tmp/notes": ("observed", 1)}
    assert {it["subject"] for it in played.result["findings"]} == {"/var/tmp/notes", "/etc/site.conf"}
    # It starts too late to see a boot, so nothing can be called unused.
    assert not case.graph.sees_use


def test_over_ssh_a_killed_watcher_is_missed_at_once(over_ssh, tmp_path):
    played = trial(tmp_path, WORK, f"{KILL}; echo left >/var/tmp/notes", image=over_ssh, reboot=False)
    assert played.result["notes"] == ["node1 is judged by inference, since its watcher failed: it was killed."]
    assert counted(played) == {"/var/tmp/notes": ("inferred", 2)}
    assert played.result["timings"]["watching"] < 100, "it waited out its patience"


@needs_containers
def test_a_containers_killed_watcher_leaves_a_verdict_by_inference(tmp_path, state_home):
    def own_watchers():
        """They are the children of the supervisor whose state is this test's."""
        found = (child for it in processes_of(state_home) for child in it.children())
        return [it for it in found if it.name().startswith("aftermath-watch")]

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(trial, tmp_path, WORK, "sleep 10; echo left >/tmp/notes", provider="podman")
        while not (running.done() or any(WORK in it.read_text() for it in tmp_path.glob("runs/*/trace.jsonl"))):
            wait([running], 0.2)
        (watcher,) = own_watchers()
        watcher.kill()
        played = running.result()
    (note,) = played.result["notes"]
    assert note == "node1 is judged by inference, since its watcher failed: it ended with status -9."
    assert (played.result["outcome"], counted(played)) == ("side_effects", {"/tmp/notes": ("inferred", 2)})


@needs_containers
def test_without_proving_no_job_is_run_and_nothing_is_restarted_again(tmp_path):
    job = "echo '0 3 * * * root cat /opt/unused' >/etc/cron.d/report; echo x | tee /opt/unused /root/notes"
    expect = "{paths: [/etc/site.conf], jobs: [/etc/cron.d/report]}"
    played = trial(tmp_path, WORK, job, expect=expect, provider="podman", prove=False)
    watch = case_of(played).watch
    assert (watch.saw_jobs, [it for it in watch.uses if it.by.origin == "job"]) == (False, [])
    assert (played.trial["removal_rounds"], "removals" in played.result["timings"]) == (0, False)
    # The job might have used either file.
    assert counted(played) == {"/root/notes": ("inferred", 2)}


@needs_containers
def test_a_node_that_a_disruptive_check_left_down_excuses_no_litter(tmp_path):
    crash = "import pytest\n@pytest.mark.disruptive\ndef test_crash(nodes):\n    nodes['node1'].run('poweroff -ff')\n"
    played = trial(tmp_path, WORK, "echo x >/opt/unused", checks=crash, provider="podman")
    assert counted(played) == {"/opt/unused": ("inferred", 2)}
    assert "Removals were not tried to the end: node1 did not answer." in played.result["notes"]
