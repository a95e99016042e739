"""Finding a package's own copy of a configuration file that differs from it. Nothing is downloaded."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..._analysis import places
from ..._model.snapshot import File
from ..._model.tree import Tree, basename, name_text
from ..session import Session, quoted, script_beside
from .plan import MAX_WHOLE

_MAX_FILES = 200
_MAX_COPIES = 8
_DPKG_STATUS = "/var/lib/dpkg/status"


def shipped_copies(session: Session, tree: Tree, contents: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """Of the files in `contents`, yield each that differs from what its package ships, with the package's copy."""
    files = tree.files
    sums = _recorded_sums(session, files, contents)
    differing = [path for path in contents if sums.get(path) != _md5(contents[path])]
    namesakes = _namesakes(files, {basename(path) for path in differing if path in sums})
    sources = {}
    for path in differing:
        if path in sums:
            sources[path] = _dpkg_sources(tree, path, namesakes[basename(path)])
        # These are the package's by their place, so they need no sum.
        elif kept := [it for it in (f"{path}.rpmnew", f"/var/lib/ucf/cache/{path.replace('/', ':')}") if it in files]:
            sources[path] = [f"copy {quoted(kept[0])}"]
    asked = [(path, command) for path in list(sources)[:_MAX_FILES] for command in sources[path]]
    if not asked:
        return
    asks = (f"ask {number} {command}" for number, (_, command) in enumerate(asked))
    answers = session.run("\n".join([f"max_whole={MAX_WHOLE}", script_beside(__file__), *asks]))
    found = {}
    for (path, _), (copy, status, _) in zip(asked, answers.values(), strict=True):
        if not status and copy != contents[path] and sums.get(path, _md5(copy)) == _md5(copy):
            found[path] = copy
    yield from found.items()


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def _recorded_sums(session: Session, files: Mapping[str, File], contents: Mapping[str, bytes]) -> dict[str, str]:
    if _DPKG_STATUS not in files or not any(files[path].package for path in contents):
        return {}
    listed = session.run(f"ask sums grep '^ /' {_DPKG_STATUS}")["sums"].output
    return {name_text(path): md5.decode() for path, md5 in re.findall(rb"(?m)^ (/.*) ([0-9a-f]{32})\b", listed)}


def _namesakes(files: Mapping[str, File], names: set[str]) -> dict[str, list[str]]:
    """Templates and backups: small files whose name is one of these, or is made from one."""
    found = defaultdict(list)
    starts = tuple(names)
    for path, file in files.items() if names else ():
        if file.type == "f" and file.size <= MAX_WHOLE and basename(path).startswith(starts):
            found[basename(places.original_of(path) or path)].append(path)
    return found


def _dpkg_sources(tree: Tree, path: str, namesakes: list[str]) -> list[str]:
    beside = [it for it in tree.starting_with(f"{path}.") if tree.files[it].type == "f"]
    beside.sort(key=lambda it: not it.endswith((".dpkg-dist", ".dpkg-new")))
    copies = [it for it in dict.fromkeys([*beside, *namesakes]) if it != path][:_MAX_COPIES]
    cached = tree.starting_with(f"/var/cache/apt/archives/{tree.files[path].package}_")
    newest = sorted(cached, key=lambda it: tree.files[it].ctime)[-1:]
    return [f"copy {quoted(it)}" for it in copies] + [f"member {quoted(it)} {quoted(path)}" for it in newest]
