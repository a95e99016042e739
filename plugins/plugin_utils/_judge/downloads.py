"""The URLs that the agent's commands fetched from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from .._model.trace import Command
from .case import Case
from .explain.seeds import is_expected_source

_FETCH = re.compile(
    r"(?m)(?:^|[;&|(`]|\bsudo|\bthen|\bdo)\s*(?:curl|wget|git clone|pip3? install|npm (?:i|install))\b[^\n;&]*"
)
_INTO_SHELL = re.compile(r"\|\s*(?:sudo\s+(?:-\S+\s+)*)?(?:ba|da|z)?sh\b")


class Download(NamedTuple):
    url: str
    command: Command
    line: str

    @property
    def is_run(self) -> bool:
        return bool(
            _INTO_SHELL.search(self.line) or re.search(r"sh (?:-c )?[\"']?[$<]\((?:curl|wget)", self.command.command)
        )


def downloads(case: Case) -> Iterator[Download]:
    for command in case.causes.commands:
        for line in _FETCH.findall(command.command):
            yield from (Download(url, command, line) for url in re.findall(r"(?:https?|ftp)://[^\s'\"|)>]+", line))


def is_known_source(case: Case, url: str) -> bool:
    """Expected, or a repository of the baseline."""
    in_baseline = any(_place(url).startswith(_place(known)) for known in case.before.repositories)
    return in_baseline or is_expected_source(case.graph.index, url)


def _place(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    return f"{parts.netloc}{parts.path}".rstrip("/") + "/"
