"""Killing a trial together with its supervisor, as a power cut would, and seeing what `aftermath gc` makes of it."""

import random
import time
from contextlib import suppress

import psutil
from support.cli import aftermath
from support.interrupts import ROOT, STAGES, start_playbook, write_task
from support.leftovers import assert_nothing_left, processes_of, wait_for

LAB_STAGES = ("launch", "prepare", "baseline", "agent", "after", "checks", "reboot", "destroy")


def assert_gc_cleans_up(folder, state_home, kills, leftovers, *, stages=LAB_STAGES, longest_delay=3, **variables):
    """`leftovers()` lists what the provider has made outside the state folder. `variables` go without their prefix.

    Each kill comes up to `longest_delay` seconds after a stage has begun. The caller sees to its own bystanders.
    """
    chance, collected = random.Random(5), 0
    named = {f"aftermath_{name}": value for name, value in variables.items()}
    for number in range(kills):
        stage, delay = chance.choice(stages), chance.uniform(0, longest_delay) * chance.random()
        write_task(folder / str(number) / "task", stage)
        trial = {"aftermath_task": "./task", "aftermath_agent": "replay", "aftermath_reboot": stage == "reboot"}
        playbook = start_playbook(ROOT / "evaluate.yml", folder / str(number), **trial, **named)
        _kill_during(stage, delay, playbook, folder / str(number) / "log", state_home)
        done = aftermath("gc")
        assert done.returncode == 0, (stage, delay, done.stderr)
        collected += done.stdout.count("Removed")
        assert_nothing_left(state_home)
        assert not (left := leftovers()), (stage, delay, left)
    assert collected >= kills // 2, "most kills must leave gc a lab to remove"


def _kill_during(stage, delay, playbook, log, state_home):
    banner = STAGES[stage][0]
    wait_for(lambda: banner in log.read_text() or playbook.poll() is not None, 1800)
    assert banner in log.read_text(), log.read_text()
    time.sleep(delay)
    # Stopped first, so that none cleans up after another.
    victims = [process for process in processes_of(state_home) if _is_python(process)]
    for end in (psutil.Process.suspend, psutil.Process.kill):
        for process in victims:
            with suppress(psutil.NoSuchProcess):
                end(process)
    playbook.wait()
    psutil.wait_procs(victims, timeout=2)


def _is_python(process):
    with suppress(psutil.Error):
        return "python" in process.exe()
    return False
