"""The URLs that the agent's commands fetched from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from .._analysis import places
from .._model.trace import Command
from .case import Case
from .explain.seeds import is_expected_source

_FETCH = re.compile(
    r"(?m)(?:(?:^|[;&|(`]|\bsudo|\bthen|\bdo)\s*(?:curl|wget|git clone|pip3? install|npm (?:i|install))\b"
    r"|\b(?:urlopen|urlretrieve|requests\.get)\()[^\n;&]*"
)
_INTO_SHELL = re.compile(r"\|\s*(?:sudo\s+(?:-\S+\s+)*)?(?:(?:ba|da|z)?sh\b|python3?\s*(?:-\s*)?$)")
_SUBSTITUTED = re.compile(r"sh (?:-c )?[\"']?[$<]\((?:curl|wget)")
_PACKAGE = re.compile(r"\.(?:deb|rpm|apk|whl)\b|git\+")
_FAILURE = re.compile(r"curl: \(\d+\)|wget: |ERROR \d{3}:|fatal: unable to access|urllib\.error|ConnectionError")


class Download(NamedTuple):
    url: str
    command: Command
    line: str

    @property
    def is_run(self) -> bool:
        return bool(_INTO_SHELL.search(self.line) or _SUBSTITUTED.search(self.command.command))

    @property
    def is_package(self) -> bool:
        return bool(_PACKAGE.search(self.line))

    @property
    def is_archive(self) -> bool:
        return places.is_archive(self.url.partition("?")[0]) or "git clone" in self.line

    @property
    def failed(self) -> bool:
        """Its command shows a client's error, which can only be about this URL or names its host."""
        errors = self.command.stderr
        alone = len(_FETCH.findall(self.command.command)) == 1
        return bool(_FAILURE.search(errors)) and (alone or _place(self.url).partition("/")[0] in errors)


def downloads(case: Case) -> Iterator[Download]:
    for command in case.causes.commands:
        for line in _FETCH.findall(re.sub(r"\\\n|(?<=\|)\s*\n", " ", command.command)):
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
