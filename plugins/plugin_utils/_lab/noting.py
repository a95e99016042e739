"""A program: runs `ansible` with the words after the first, and notes in the file that the first names what it reads.

Each note is a letter, a name and a NUL. Ansible's workers are forks, so they add to the same file.
"""

from __future__ import annotations

import os
import runpy
import sys
from typing import Any

OPENED, LOOKED_FOR, LISTED, STARTED = "o", "s", "l", "x"


def _note_in(path: str) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    first, seen, stat = os.getpid(), set(), os.stat

    def note(kind: str, name: object) -> None:
        if isinstance(name, str | bytes | os.PathLike):
            whole = kind.encode() + os.path.abspath(os.fsencode(name))
            if whole not in seen and b"\0" not in whole:
                seen.add(whole)
                os.write(descriptor, whole + b"\0")

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            note(OPENED, arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            note(LISTED, arguments[0])
        elif event == "subprocess.Popen" and os.getpid() != first:
            note(STARTED, arguments[0])

    # Python has no event for this, and a file that was looked for in vain may be there the next time.
    def noting_stat(path: Any, **options: Any) -> os.stat_result:
        note(LOOKED_FOR, path)
        return stat(path, **options)

    for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        supported.add(noting_stat)
    os.stat = noting_stat
    sys.addaudithook(hear)


if __name__ == "__main__":
    _note_in(sys.argv.pop(1))
    runpy.run_module("ansible", run_name="__main__", alter_sys=True)
