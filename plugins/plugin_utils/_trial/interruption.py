"""Lets a stage clean up when the playbook ends under it."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def unwinding_with_playbook() -> Iterator[None]:
    """Unwind the block and exit on Ctrl-C, and when the playbook is killed.

    Left alone, Ansible's worker dies of the first without running any `finally`, and outlives the second.
    """
    playbook = multiprocessing.parent_process()
    if playbook is None or playbook.pid is None:
        yield
        return
    previous = {number: signal.signal(number, _interrupt) for number in _SIGNALS}
    try:
        threading.Thread(target=_watch, args=(playbook.pid,), daemon=True).start()
        yield
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _interrupt(*_: object) -> NoReturn:
    for number in _SIGNALS:
        signal.signal(number, lambda *_: None)  # a second signal must not cut the cleanup short
    raise KeyboardInterrupt


def _watch(pid: int) -> None:
    while os.getppid() == pid:
        time.sleep(0.5)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
