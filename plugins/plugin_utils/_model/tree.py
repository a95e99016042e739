"""File names as text, and look-ups in a snapshot's table of files."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property

from .expect import matches
from .snapshot import File

_MAX_LINKS = 40
_ESCAPE = rb"\\x(5c|[89a-f][0-9a-f])"


def name_text(raw: bytes) -> str:
    r"""Spell a name as valid text, reversibly: a byte that is not UTF-8 becomes `\xNN`."""
    if b"\\" in raw:
        raw = re.sub(_ESCAPE, rb"\\x5cx\1", raw)
    return raw.decode("utf-8", "backslashreplace")


def name_bytes(text: str) -> bytes:
    return re.sub(_ESCAPE, lambda found: bytes([int(found[1], 16)]), text.encode())


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, without `/`."""
    while path := path.rpartition("/")[0]:
        yield path


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


class Tree:
    def __init__(self, files: Mapping[str, File]) -> None:
        self.files = files

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    def starting_with(self, prefix: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, prefix) : bisect_left(self._sorted, prefix + "\U0010ffff")]

    def below(self, folder: str) -> list[str]:
        return self.starting_with(folder.rstrip("/") + "/")

    def glob(self, *patterns: str) -> list[str]:
        return [
            path
            for pattern in patterns
            for path in self.starting_with(re.split(r"/\*\*|[*?]", pattern)[0])
            if matches([pattern], path)
        ]

    def resolve(self, path: str, *, last: bool = True) -> str:
        """Follow symbolic links as the node would; with `last=False`, all but one in the last place."""
        pending, done, links = path.split("/")[::-1], "", 0
        while pending:
            part = pending.pop()
            if part in ("", "."):
                continue
            here = done.rpartition("/")[0] if part == ".." else f"{done}/{part}"
            file = self.files.get(here)
            if file and file.target and (pending or last) and (links := links + 1) <= _MAX_LINKS:
                pending.extend(file.target.split("/")[::-1])
                done = "" if posixpath.isabs(file.target) else done
            else:
                done = here
        return done or "/"

    def is_folder(self, path: str) -> bool:
        return path in self.files and self.files[path].type == "d"

    def text(self, path: str) -> str:
        file = self.files.get(self.resolve(path))
        return file.text if file else ""
