"""Runs a program that cannot see some paths: `python hide.py '{"hidden": [...], "kept": [...]}' PROGRAM...`.

It runs alone, on the standard library. The program takes its place, with the same user, folder and environment.
"""

from __future__ import annotations

import ctypes
import json
import os
import signal
import sys

_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_BIND, _RECURSIVE, _SLAVE = 0x1000, 0x4000, 0x80000
_DROP_FROM_BOUNDING_SET = 24
# With these root could take a cover off, or look past it: DAC_READ_SEARCH, SYS_RAWIO, SYS_PTRACE and SYS_ADMIN.
_CAPABILITIES = (2, 17, 19, 21)
_LIBC = ctypes.CDLL(None, use_errno=True)


def hide(hidden: list[str], kept: list[str]) -> None:
    """`kept` are folders that stay in sight although they lie in a hidden one."""
    uid, gid, folder = os.geteuid(), os.getegid(), os.getcwd()
    _check(_LIBC.unshare(_NEW_MOUNTS | (_NEW_USERS if uid else 0)))
    if uid:
        for name, text in (("setgroups", "deny"), ("uid_map", f"{uid} {uid} 1"), ("gid_map", f"{gid} {gid} 1")):
            with open(f"/proc/self/{name}", "w") as file:
                file.write(text)
    _mount("none", "/", _RECURSIVE | _SLAVE)
    handles = {path: os.open(path, os.O_PATH) for path in kept}
    for path in filter(os.path.exists, hidden):
        if os.path.isdir(path):
            _mount("tmpfs", path, 0, "mode=700,size=1m")
        else:
            _mount(os.devnull, path, _BIND)
    for path, handle in handles.items():
        os.makedirs(path, exist_ok=True)
        _mount(f"/proc/self/fd/{handle}", path, _BIND | _RECURSIVE)
    os.chdir(folder)
    for capability in _CAPABILITIES:
        _check(_LIBC.prctl(_DROP_FROM_BOUNDING_SET, capability, 0, 0, 0))


def _mount(source: str, target: str, flags: int, options: str = "") -> None:
    _check(_LIBC.mount(os.fsencode(source), os.fsencode(target), b"tmpfs", ctypes.c_ulong(flags), options.encode()))


def _check(status: int) -> None:
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def main(paths: str, *command: str) -> None:
    try:
        hide(**json.loads(paths))
    except OSError as error:
        sys.exit(f"the controller allows no private mounts ({error.strerror})")
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and the program would inherit that
        signal.signal(number, signal.SIG_DFL)
    try:
        if command:
            os.execv(command[0], command)
    except OSError as error:
        sys.exit(f"The program {command[0]} cannot be started: {error.strerror}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
