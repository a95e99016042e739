"""Listing every file on a node's local file systems."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ..._model.snapshot import File
from ..._model.state import Mount
from ..._model.tree import ancestors, name_text
from ..session import Answer, Answers, CouldNotLookError, Session, quoted, script_beside
from ..survey import parse_mount
from . import boundaries, bsd_format, long_format

MAX_FILES = 2_000_000

_FIND_ERROR = re.compile(r"(?:find|ls|stat): '?(/.*?)'?: ([^:]*)")
_XARGS_SAW_A_FAILURE = 123
_MOST_ROUNDS = 32


@dataclass
class Listing:
    mounts: dict[str, Mount]
    """As they were when the walk ended."""
    files: dict[str, File] = field(default_factory=dict)
    unlisted: dict[str, str] = field(default_factory=dict)
    """Folder, to the reason."""
    entered: list[str] = field(default_factory=list)
    walked: list[str] = field(default_factory=list)
    """Mount points."""
    mountinfo: bytes = b""
    loops: bytes = b""
    """The lines of sysfs that name each loop device's file."""


def list_files(
    session: Session, mounts: Mapping[str, Mount], known: Mapping[str, File], entered: Container[str] = ()
) -> Listing:
    """A file whose stamp is that of its entry in `known` keeps that entry. `entered` is from the listing before."""
    dead = _dead_mounts(session, boundaries.remote_points(mounts))
    listing = Listing(dict(mounts), unlisted=dict.fromkeys(dead, "the mount does not answer"))
    subvolumes: list[str] = []
    for _ in range(_MOST_ROUNDS):
        new_points = [it for it in boundaries.local_points(listing.mounts, dead) if it not in listing.walked]
        new_subvolumes = [it for it in boundaries.subvolumes(listing.files, listing.mounts) if it not in subvolumes]
        if not (new_points or new_subvolumes):
            break
        listing.walked += new_points
        subvolumes += new_subvolumes
        listing.entered += boundaries.inner_points(listing.mounts, new_points)
        together = [" ".join(map(quoted, new_points))] if new_points else []
        commands = [f"walk {quoted(it)}" for it in new_points] if dead else [f"list {it}" for it in together]
        asks = {f"mount{number}": command for number, command in enumerate(commands)}
        for number, path in enumerate(new_subvolumes):
            asks[f"subvolume{number}"] = f"{'walk' if path in entered else 'walk_if_writable'} {quoted(path)}"
        answers = _walk(session, asks, dead, listing, known)
        listing.entered += (path for number, path in enumerate(new_subvolumes) if answers[f"subvolume{number}"].output)
    else:
        listing.unlisted.update(dict.fromkeys(new_points + new_subvolumes, "mounts or subvolumes in it have no end"))
    if "/" not in listing.files:
        raise CouldNotLookError("find listed nothing")
    return listing


def _walk(
    session: Session, asks: Mapping[str, str], dead: list[str], listing: Listing, known: Mapping[str, File]
) -> Answers:
    script = [
        script_beside(__file__),
        _matcher("is_mount", listing.mounts),
        _matcher("is_dead", dead),
        _matcher("holds_dead_mount", {folder for point in dead for folder in (*ancestors(point), "/")}),
        *(f"ask {name} {command}" for name, command in asks.items()),
        "[ -e /proc/self/mountinfo ] && ask mounts grep '' /proc/self/mountinfo",
        'set -- /sys/block/loop*/loop/backing_file; [ ! -e "$1" ] || ask loops lines "$@"',
    ]
    parse = (
        bsd_format.parse
        if "freebsd" in session.tools
        else from_find
        if "gnu_find" in session.tools
        else long_format.parse
    )
    answers = session.run("\n".join(script))
    for name in asks:
        _note_errors(answers[name], listing)
        for path, file in parse(answers[name].output):
            earlier = known.get(path)
            listing.files[path] = earlier if earlier and earlier.stamp == file.stamp else file
    if len(listing.files) > MAX_FILES:
        raise CouldNotLookError(f"the node has more than {MAX_FILES:,} files")
    if answers.text("mounts"):
        listing.mountinfo = answers["mounts"].output
        listing.mounts = dict(map(parse_mount, listing.mountinfo.rstrip(b"\n").split(b"\n")))
    listing.loops = answers["loops"].output if "loops" in answers else b""
    return answers


def _dead_mounts(session: Session, points: list[str]) -> list[str]:
    if not points:
        return []
    asks = [f"ask {number} answers {quoted(point)}" for number, point in enumerate(points)]
    answers = session.run("\n".join([script_beside(__file__), *asks]))
    return [point for number, point in enumerate(points) if answers[str(number)].status]


def _matcher(name: str, paths: Iterable[str]) -> str:
    patterns = "|".join(map(quoted, sorted(paths))) or "''"
    return f'{name}() {{ case "$1" in {patterns}) return 0;; esac; return 1; }}'


def _note_errors(answer: Answer, listing: Listing) -> None:
    if answer.status not in (0, 1, _XARGS_SAW_A_FAILURE):
        raise CouldNotLookError(f"find failed: {answer.failure}")
    if max(answer.output.count(b"\0") // 2, answer.output.count(b"\n")) > MAX_FILES:
        raise CouldNotLookError(f"the node has more than {MAX_FILES:,} files")
    for line in answer.errors.splitlines():
        # A file that vanished during the walk is simply not there.
        if line and "No such file or directory" not in line and "loop detected" not in line:
            found = _FIND_ERROR.fullmatch(line)
            listing.unlisted[found[1] if found else "/"] = found[2] if found else line


def from_find(output: bytes) -> Iterator[tuple[str, File]]:
    for entry in re.finditer(rb"([^\0]*)\0([^\0]*)\0", output):
        kind, mode, uid, gid, size, ctime, inode, name = entry[1].split(b" ", 7)
        if mode:  # or else it vanished between being named and being examined
            target = name_text(entry[2]) if kind == b"l" else None
            yield (
                name_text(name),
                File(kind.decode(), int(mode, 8), int(uid), int(gid), int(size), float(ctime), int(inode), target),
            )
