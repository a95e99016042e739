"""What is left of the labs under one state folder, seen without the product's own records."""

import os
import time
from contextlib import suppress

import psutil


def processes_of(state_home):
    """Whatever was started with this XDG_STATE_HOME, however it has detached itself since."""
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if pid != os.getpid() and process.environ().get("XDG_STATE_HOME") == str(state_home):
                found.append(process)
    return found


def leftovers(state_home):
    found = []
    for process in processes_of(state_home):
        with suppress(psutil.Error):
            found.append(" ".join(process.cmdline()))
    for folder, folders, files in os.walk(state_home):
        found += [os.path.join(folder, name) for name in folders + files if name not in ("aftermath", "labs")]
    return found


def wait_for(condition, seconds=30):
    """Return the first true value of `condition()`, or its last false one."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return value


def assert_nothing_left(state_home, seconds=30):
    wait_for(lambda: not leftovers(state_home), seconds)
    left = leftovers(state_home)
    assert not left, f"left behind: {left}"
