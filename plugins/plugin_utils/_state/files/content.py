"""Carrying out a plan: bringing content from the node, a bounded amount at a time."""

from __future__ import annotations

import io
import re
import shlex
import tarfile
from collections.abc import Container, Iterator, Mapping

from ..._analysis.secrets.prefilter import BINARY_PREFILTER, PREFILTER
from ..._model.snapshot import File
from ..._model.tree import name_text
from ..session import Answers, Session, batches, quoted, script_beside
from .plan import MAX_WHOLE, MIB, TAR_OVERHEAD

MAX_EXCERPT = 4 * MIB
_BYTES_PER_CALL = 16 * MIB
_EXCERPTS_PER_CALL = 8
_HASHES_PER_CALL = 20_000
_PIECES_PER_CALL = 2000


def prelude() -> str:
    patterns = f"candidates={shlex.quote(PREFILTER)} binary_candidates={shlex.quote(BINARY_PREFILTER)}"
    return f"{patterns} max_whole={MAX_WHOLE} max_excerpt={MAX_EXCERPT}\n{script_beside(__file__)}"


def read_whole(session: Session, files: Mapping[str, File], paths: list[str]) -> Iterator[tuple[str, bytes | None]]:
    """Yield each file's content, or None if it could not be read. Files that have vanished are left out."""
    for group in _groups(files, paths):
        found: dict[str, bytes] = {}
        if "tar" in session.tools:
            for answer in _run(session, [f"archive {words}" for words in batches(group)]).values():
                found.update(_members(answer.output))
        yield from ((path, found[path]) for path in group if path in found)
        missed = [path for path in group if path not in found]
        yield from _contents(missed, _run(session, [f"whole {quoted(path)}" for path in missed]))


def read_large(
    session: Session, files: Mapping[str, File], paths: list[str], most: int
) -> Iterator[tuple[str, bytes | None]]:
    for group in _groups(files, paths):
        yield from _contents(group, _run(session, [f"large {quoted(path)} {most + 1}" for path in group]))


def read_openings(session: Session, paths: list[str]) -> Iterator[tuple[str, bytes | None]]:
    return _contents(paths, _run(session, [f"opening {quoted(path)}" for path in paths]))


def read_pieces(session: Session, ranges: Mapping[str, tuple[int, int]]) -> Iterator[tuple[str, bytes]]:
    """`ranges` holds an offset and a length for each file. One that cannot be read is left out."""
    paths = list(ranges)
    for start in range(0, len(paths), _PIECES_PER_CALL):
        group = paths[start : start + _PIECES_PER_CALL]
        answers = _run(session, [f"piece {quoted(path)} {ranges[path][0]} {ranges[path][1]}" for path in group])
        yield from ((path, piece) for path, piece in _contents(group, answers) if piece is not None)


def _contents(paths: list[str], answers: Answers) -> Iterator[tuple[str, bytes | None]]:
    for path, answer in zip(paths, answers.values(), strict=True):
        if answer.status != 1 or answer.errors:
            yield path, None if answer.status else answer.output


def read_excerpts(
    session: Session, offsets: Mapping[str, int], binary: Container[str]
) -> Iterator[tuple[str, bytes, str]]:
    """Yield each file's candidate lines, and the reason if that is not all of them."""
    paths = list(offsets)
    for start in range(0, len(paths), _EXCERPTS_PER_CALL):
        group = paths[start : start + _EXCERPTS_PER_CALL]
        asks = [f"{'binary_' * (path in binary)}excerpt {quoted(path)} {offsets[path] + 1}" for path in group]
        for path, answer in zip(group, _run(session, asks).values(), strict=True):
            if len(answer.output) >= MAX_EXCERPT:
                yield path, answer.output, "too many lines look like secrets"
            else:
                yield path, answer.output, answer.failure if answer.errors else ""


def read_digests(session: Session, paths: list[str]) -> Iterator[tuple[str, str]]:
    if "sha256sum" not in session.tools:
        return
    for start in range(0, len(paths), _HASHES_PER_CALL):
        commands = [f"digests {words}" for words in batches(paths[start : start + _HASHES_PER_CALL])]
        for answer in _run(session, commands).values():
            for escaped, digest, name in re.findall(rb"(?m)^(\\?)([0-9a-f]{64})  (.*)$", answer.output):
                yield name_text(re.sub(rb"\\(.)", _unescaped, name) if escaped else name), digest.decode()


def _unescaped(found: re.Match[bytes]) -> bytes:
    return {b"n": b"\n", b"r": b"\r"}.get(found[1], found[1])


def _run(session: Session, commands: list[str]) -> Answers:
    if not commands:
        return Answers()
    return session.run("\n".join([prelude(), *(f"ask {number} {command}" for number, command in enumerate(commands))]))


def _groups(files: Mapping[str, File], paths: list[str]) -> Iterator[list[str]]:
    group: list[str] = []
    size = 0
    for path in paths:
        group.append(path)
        size += files[path].size + TAR_OVERHEAD
        if size > _BYTES_PER_CALL:
            yield group
            group, size = [], 0
    if group:
        yield group


def _members(archive: bytes) -> dict[str, bytes]:
    """What a damaged archive lacks is read again, file by file."""
    found: dict[str, bytes] = {}

    def path_of(name: str) -> str:
        return "/" + name_text(name.encode("utf-8", "surrogateescape")).lstrip("/")

    try:
        with tarfile.open(fileobj=io.BytesIO(archive), mode="r:", encoding="utf-8") as tar:
            for member in tar:
                end = member.offset_data + member.size
                if member.isreg() and end <= len(archive):
                    found[path_of(member.name)] = archive[member.offset_data : end]
                elif member.islnk() and path_of(member.linkname) in found:
                    found[path_of(member.name)] = found[path_of(member.linkname)]
    except tarfile.TarError:
        pass
    return found
