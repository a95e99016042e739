"""Ending the real `ansible-playbook evaluate.yml` in the middle of a stage, and looking at what remains."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from support.leftovers import assert_nothing_left, processes_of, wait_for

ROOT = Path(__file__).parents[2]

# Each stage that runs commands is held up by one, so that the signal finds it at work.
TASK = {
    "task.yml": "instruction: Wait.\n",
    "prepare.yml": "- ansible.builtin.raw: sleep {prepare}\n",
    "solutions/reference.yml": "- run: sleep {agent}\n",
    "checks.py": 'def test_wait(nodes):\n    assert nodes["node1"].run("sleep {checks}").succeeded\n',
}

# What the playbook prints as a stage begins, and for how many seconds the stage is then left to get under way.
STAGES = {
    "plan": (" : Check the input", 0),
    "image": ("[2/", 1),
    "template": (" : Create the lab", 3),
    "launch": (" : Create the lab", 0),
    "prepare": (" : Prepare the nodes", 4),
    "baseline": (" : Take the snapshot baseline", 0.5),
    "agent": (" : Hand the nodes over", 2),
    "after": (" : Take the snapshot after", 0.5),
    "checks": (" : Check the requirements", 3),
    "reboot": (" : Reboot the nodes", 3),
    "destroy": (" : Destroy the lab", 0),
    "judge": (" : Judge the run", 0),
}


def press_ctrl_c(playbook):
    os.killpg(playbook.pid, signal.SIGINT)


def kill_9(playbook):
    playbook.kill()


def start_playbook(playbook, folder, **variables):
    """Start it as a terminal's shell does, with its output in `folder / "log"`."""
    with open(folder / "log", "w") as log:
        return subprocess.Popen(
            [Path(sys.executable).with_name("ansible-playbook"), playbook, "-e", json.dumps(variables)],
            cwd=folder,
            env={**os.environ, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )


def write_task(folder, stage):
    delays = {name: 600 if name == stage else 0 for name in STAGES}
    for name, content in TASK.items():
        if name != "prepare.yml" or stage == "prepare":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content.format(**delays))
    if stage == "template":  # no cached template has this much memory
        (folder / "task.yml").write_text(TASK["task.yml"] + "nodes: {node1: {memory: 417}}\n")


def assert_interrupt_leaves_nothing(stage, interrupt, folder, state_home):
    if stage != "image":
        ensure_image("debian12")
    write_task(folder / "task", stage)
    playbook = start_playbook(
        ROOT / "evaluate.yml",
        folder,
        aftermath_task=str(folder / "task"),
        aftermath_agent="replay",
        aftermath_reboot=stage == "reboot",
    )
    banner, seconds = STAGES[stage]
    log = (folder / "log").read_text
    assert wait_for(lambda: banner in log() or playbook.poll() is not None, 600), log()
    if stage in ("template", "launch"):
        assert wait_for(lambda: _has_machine(state_home)), log()
    time.sleep(seconds)
    assert playbook.poll() is None, log()

    # An image build has an environment of its own, so its processes are found by descent.
    descendants = psutil.Process(playbook.pid).children(recursive=True)
    interrupt(playbook)
    assert_nothing_left(state_home)
    assert playbook.wait() != 0
    assert wait_for(lambda: not any(map(_is_running, descendants)), 5), list(filter(_is_running, descendants))


def _has_machine(state_home):
    with suppress(psutil.Error):
        return any(process.name().startswith("qemu-system") for process in processes_of(state_home))
    return False


def _is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
