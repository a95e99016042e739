"""Running scripts on a node, and taking back framed answers that can be neither forged nor cut short unnoticed."""

from __future__ import annotations

import base64
import re
import secrets
import shlex
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .._model.tree import name_bytes

Shell = Callable[[bytes], tuple[int, bytes, bytes]]
"""Runs `/bin/sh` with a script on its standard input, and returns the status, output and errors."""

# Old kernels allow 128 kB of arguments.
_MAX_ARGUMENT_BYTES = 100_000
_KILLED = (124, 137)


class CouldNotLookError(Exception):
    """Part of a node could not be observed. The message says why."""


class Answer(NamedTuple):
    output: bytes
    status: int
    errors: str

    @property
    def text(self) -> str:
        return self.output.decode("utf-8", "replace")

    @property
    def failure(self) -> str:
        if self.status in _KILLED:
            return "it did not answer in time"
        return self.errors.strip().split("\n")[0][:200] or f"exit status {self.status}"


class Answers(dict[str, Answer]):
    def text(self, name: str, *, ok: Iterable[int] = (0,)) -> str:
        """The output of a command that must have succeeded if it was run at all."""
        answer = self.get(name)
        if answer and answer.status not in ok:
            raise CouldNotLookError(f"{name} failed: {answer.failure}")
        return answer.text if answer else ""


class Session:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.tools: frozenset[str] = frozenset()
        """What the survey found. Scripts see each as a variable `has_<tool>`."""

    def run(self, script: str) -> Answers:
        marker = secrets.token_hex(8)
        variables = "".join(f"has_{tool}=1\n" for tool in sorted(self.tools))
        # One compound command, so that the shell has read all of it before anything else could.
        whole = (
            f"{{\nmarker={marker}\n{variables}{script_beside(__file__, 'prelude')}\n"
            f"{{\n{script}\ntell done ''\n}} | encode\n}} </dev/null\n"
        )
        _, output, errors = self._shell(whole.encode("utf-8", "surrogateescape"))
        answers = _unframe(output, marker.encode())
        if answers.pop("done", None) is None:
            cause = errors.decode("utf-8", "replace").strip()[-200:]
            raise CouldNotLookError("the node's answer was cut short" + (f" ({cause})" if cause else ""))
        return answers


@cache
def script_beside(module_file: str, name: str | None = None) -> str:
    """The shell script that belongs to a module, without its comments."""
    path = Path(module_file)
    text = path.with_name(f"{name or path.stem}.sh").read_text(encoding="utf-8")
    return re.sub(r"(?m)^\s*#.*\n", "", text)


def quoted(path: str) -> str:
    return shlex.quote(name_bytes(path).decode("utf-8", "surrogateescape"))


def batches(paths: Iterable[str]) -> Iterator[str]:
    """Paths as shell words, as many at a time as one command can take."""
    words: list[str] = []
    size = 0
    for path in paths:
        words.append(quoted(path))
        size += len(path.encode()) + 9
        if size > _MAX_ARGUMENT_BYTES:
            yield " ".join(words)
            words, size = [], 0
    if words:
        yield " ".join(words)


def _unframe(output: bytes, marker: bytes) -> Answers:
    answers = Answers()
    opening = re.search(marker + rb" (base64|hex)\r?\n", output)
    end = output.rfind(marker + b" end")
    if not opening or end < 0:
        return answers
    body = output[opening.end() : end]
    try:
        payload = base64.b64decode(body) if opening[1] == b"base64" else bytes.fromhex(body.decode())
        parts = payload.split(b"\n" + marker + b" ")[1:]
        for head, tail in zip(parts[::2], parts[1::2], strict=True):
            name, _, content = head.partition(b"\n")
            status, _, errors = tail.partition(b"\n")
            answers[name.decode()] = Answer(content, int(status), errors.decode("utf-8", "replace"))
    except ValueError:
        return Answers()
    return answers
