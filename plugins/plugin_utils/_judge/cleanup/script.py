"""Whole scripts for `sh -s`, to be run as root on a node, and what they print."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ..._model.tree import name_bytes
from .model import (
    ChangeLines,
    EndProcess,
    LeaveGroup,
    MoveFile,
    RemoveAccount,
    RemovePackages,
    Rewrite,
    StartUnit,
    Step,
    StopUnit,
    in_order,
    title_of,
)
from .quarantine import QUARANTINE

Mode = Literal["run", "check", "force"]
"""`check` changes nothing. `force` also takes files that have changed since the verdict, as those put back have."""


class Outcome(NamedTuple):
    word: str
    """`changed`, `ok` (there was nothing to do), `refused` or `failed`."""
    name: str
    """The step's, or `-`."""
    message: str


def set_aside_script(steps: Iterable[Step], batch: str, mode: Mode = "run") -> bytes:
    """It goes on past a step that is refused or fails, and then exits with 1."""
    return _script(batch, mode, "".join(map(call_of, in_order(steps))))


def put_back_script(batch: str, mode: Mode = "run") -> bytes:
    """It undoes all that the batch's manifest on the node lists."""
    return _script(batch, mode, "put_back\n")


def outcomes(output: bytes) -> list[Outcome]:
    lines = re.findall(r"(?m)^(changed|ok|refused|failed) (\S+) (.*)$", output.decode(errors="replace"))
    return [Outcome(*line) for line in lines]


def program() -> str:
    return Path(__file__).with_name("program.sh").read_text()


def call_of(step: Step) -> str:
    return shlex.join(["step", step.name, title_of(step), *map(str, _arguments(step))]) + "\n"


def _script(batch: str, mode: Mode, calls: str) -> bytes:
    return f"{program()}\n{shlex.join(['begin', QUARANTINE, batch, mode])}\n{calls}finish\n".encode()


def _arguments(step: Step) -> list[object]:
    subject = _spelt(name_bytes(step.subject))
    match step:
        case MoveFile() | Rewrite() | ChangeLines():
            folders = " ".join(f"{mode:o}:{uid}:{gid}" for mode, uid, gid in step.folders)
            place: list[object] = [subject, step.entries, f"{step.ctime:.6f}", folders]
            if isinstance(step, Rewrite):
                place += [f"{step.mode:o}", f"{step.uid}:{step.gid}", _spelt(step.text.encode())]
            elif isinstance(step, ChangeLines):
                place.append(_spelt("".join(f"{number} {text}\n" for number, text in step.lines.items()).encode()))
            return place
        case LeaveGroup():
            return [subject, _spelt(step.group.encode())]
        case StopUnit():
            return [subject]
        case StartUnit():
            return [subject, "start" * step.start, "enable" * step.enable]
        case EndProcess():
            return [step.pid, step.started, step.boot_id]
        case RemovePackages():
            return [f"{name}={version}" for name, version in step.versions.items()]
        case RemoveAccount():
            return [subject, step.number]


def _spelt(raw: bytes) -> str:
    """For printf's `%b`, so that any bytes travel as one line of ASCII."""
    return re.sub(rb"[^ -\[\]-~]", lambda found: b"\\0%03o" % found[0][0], raw).decode()
