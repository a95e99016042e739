"""The URLs that the agent's commands fetched from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from .._analysis import places
from .._analysis.commands.effects import Use
from .case import Case
from .commands import ParsedCommand
from .standing.seeds import is_expected_source

_PACKAGES = (".deb", ".rpm", ".apk", ".whl")
_FAILURE = re.compile(r"curl: \(\d+\)|wget: |ERROR \d{3}:|fatal: unable to access|urllib\.error|ConnectionError")


class Download(NamedTuple):
    url: str
    command: ParsedCommand
    paths: list[str]
    """Where this command or a later one put it."""
    uses: set[Use]

    @property
    def is_run(self) -> bool:
        return "run" in self.uses

    @property
    def is_package(self) -> bool:
        return "install" in self.uses or any(name.endswith(_PACKAGES) for name in self.names)

    @property
    def is_archive(self) -> bool:
        return "unpack" in self.uses or places.is_archive(self.names[0])

    @property
    def names(self) -> list[str]:
        return [self.url.partition("?")[0], *self.paths]

    @property
    def failed(self) -> bool:
        """Its command shows a client's error, which can only be about this URL or names its host."""
        errors = self.command.errors
        alone = len(set(self.command.effects.fetched)) == 1
        return bool(_FAILURE.search(errors)) and (alone or _place(self.url).partition("/")[0] in errors)


def downloads(case: Case) -> Iterator[Download]:
    paths: dict[str, list[str]] = defaultdict(list)
    uses: dict[str, set[Use]] = defaultdict(set)
    for command in case.causes.commands:
        for url, path in command.effects.saved:
            paths[url].append(path)
        for url, use in command.effects.used:
            uses[url].add(use)
    for command in case.causes.commands:
        yield from (Download(url, command, paths[url], uses[url]) for url in dict.fromkeys(command.effects.fetched))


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
