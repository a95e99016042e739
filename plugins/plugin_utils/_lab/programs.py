"""Finding and starting the controller's programs."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping

from .._model.errors import InputError

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def search_path() -> str:
    """An ordinary user's PATH lacks the folders that hold programs such as mke2fs."""
    return os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin"])


def missing(packages: Mapping[str, str]) -> dict[str, str]:
    """Of the given programs, each with its Debian package, those that are not installed."""
    return {program: package for program, package in packages.items() if not shutil.which(program, path=search_path())}


def refuse_missing(absent: Mapping[str, str], purpose: str) -> None:
    if absent:
        raise InputError(
            f"{purpose} needs {', '.join(absent)}. Run `ansible-playbook aftermath.lab.setup`, "
            f"or install {', '.join(sorted(set(absent.values())))}."
        )


def dying_with_us(*command: str) -> list[str]:
    """Wrap a command so that the kernel kills it when the calling thread ends, even by SIGKILL."""
    # The test covers a parent that died before setpriv took effect.
    guard = f'[ "$PPID" = {os.getpid()} ] && exec "$@"'
    return ["setpriv", "--pdeathsig", "KILL", "/bin/sh", "-c", guard, "sh", *command]
