"""Searching large files for secrets. An archive is fetched and opened; anything else is sifted on the node."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..._analysis.secrets import Secret, archives, scan
from ..._model.snapshot import File
from ..session import Session
from . import content
from .describe import form_of
from .plan import MIB, Plan

MAX_ARCHIVE = 64 * MIB
ARCHIVE_BUDGET = 256 * MIB
BINARY_BUDGET = 1024 * MIB

# Makes the scanner hold a binary file's strings to the stricter rules for binary content.
_AS_BINARY = b"\0\1\n"


class Searched(NamedTuple):
    form: str | None
    secrets: list[Secret]
    unread: str = ""


def search_large(session: Session, files: Mapping[str, File], plan: Plan) -> Iterator[tuple[str, Searched]]:
    forms: dict[str, str] = {}
    sifted: dict[str, int] = {}
    fetched: list[str] = []
    archives_left, binaries_left = ARCHIVE_BUDGET, BINARY_BUDGET
    for path, opening in content.read_openings(session, list(plan.large)):
        if opening is None:
            yield path, Searched(None, [], "reading it failed")
            continue
        archive, size = archives.format_of(opening), files[path].size
        is_core = opening[16:18] in (b"\4\0", b"\0\4")
        form = forms[path] = "binary" if archive or (is_core and form_of(opening) == "program") else form_of(opening)
        if form == "text":
            sifted[path] = plan.large[path]
        elif path in plan.stores or opening.endswith(b"SWAPSPACE2"):
            yield path, Searched(form, [])
        elif not archive:
            if (binaries_left := binaries_left - size + plan.large[path]) >= 0:
                sifted[path] = plan.large[path]
            else:
                yield path, Searched(form, [], f"more than {BINARY_BUDGET // MIB} MiB of large binary files changed")
        elif not archives.can_open(archive):
            yield path, Searched(form, [], f"{archive} archives are not opened")
        elif size > MAX_ARCHIVE:
            yield path, Searched(form, [], f"it is an archive of more than {MAX_ARCHIVE // MIB} MiB")
        elif (archives_left := archives_left - size) < 0:
            yield path, Searched(form, [], f"more than {ARCHIVE_BUDGET // MIB} MiB of large archives changed")
        else:
            fetched.append(path)

    binary = {path for path in sifted if forms[path] != "text"}
    for path, excerpt, problem in content.read_excerpts(session, sifted, binary):
        found = scan(_AS_BINARY * (path in binary) + excerpt, path)
        yield path, Searched(forms[path], found.secrets, problem)
    for path, whole in content.read_large(session, files, fetched, MAX_ARCHIVE):
        found = scan(whole or b"", path)
        yield (
            path,
            Searched(forms[path], found.secrets, "reading it failed" if whole is None else "; ".join(found.unread)),
        )
