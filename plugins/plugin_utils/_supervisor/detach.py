"""The script that becomes a lab's supervisor: `python detach.py PACKAGE LAB_ID`, with its launcher on stdin.

It leaves two processes. One is the supervisor. The other, its parent, only waits, and destroys the lab from its
record if the supervisor is killed.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from importlib import import_module
from types import ModuleType


def main(package: str, lab_id: str) -> None:
    if os.fork():
        os._exit(0)
    _pin_collection(package)
    os.chdir("/")
    os.umask(0o077)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)

    launcher = os.dup(0)
    os.close(0)
    os.open(os.devnull, os.O_RDONLY)
    os.set_inheritable(0, True)

    if supervisor := os.fork():
        os.close(launcher)
        os.waitpid(supervisor, 0)
        import_module(".._lab.cleanup", package).destroy_lab(lab_id)
        return
    gc.disable()  # imports make no garbage, and a launch waits for them
    try:
        supervise = import_module(".supervisor", package).supervise
    except Exception as error:
        os.writev(launcher, import_module(".wire", package).Message.of_error(error).encode())
    else:
        gc.freeze()
        gc.enable()
        supervise(lab_id, launcher)


def _pin_collection(package: str) -> None:
    """Import from this very copy of the collection, which Python alone may not find, or may find another of."""
    name, folder = package, os.path.dirname(os.path.abspath(__file__))
    while name := name.rpartition(".")[0]:
        folder = os.path.dirname(folder)
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [folder]


if __name__ == "__main__":
    main(*sys.argv[1:])
