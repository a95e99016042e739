"""A snapshot: one node at one moment.

Stored as gzipped JSON Lines: the header, then the files in batches, then the number of files as an end marker.
"""

from __future__ import annotations

import gzip
import hashlib
import json
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from .errors import InputError
from .files import atomic_writer
from .finding import Gap
from .kernel import Confinement
from .state import SecretMark, State
from .stored import Document

_BATCH = 2000
# A batch also ends at one name in this many, so that a new file leaves the other batches as they were.
_USUAL_BATCH = 128

Attribute = Literal["acl", "acl_entries", "capabilities", "flags"]


class CertificateMark(NamedTuple):
    fingerprint: str
    public_key: str
    subject: str
    issuer: str
    is_ca: bool


class Details(NamedTuple):
    """What few files have."""

    text: str | None = None
    """Redacted."""
    secrets: tuple[SecretMark, ...] = ()
    certificates: tuple[CertificateMark, ...] = ()
    acl: str = ""
    """Entries beyond the mode, or `+` when there are some that could not be listed."""
    capabilities: str = ""
    flags: str = ""
    """`i` for immutable, `a` for append-only."""
    label: str = ""
    unread: str = ""
    """Why the content was not searched in full."""
    shipped: str | None = None
    """Redacted. The package's own copy of a changed configuration file, if that differs and is on the node."""
    ending: str = ""
    """Of a log: the fingerprint of its last bytes."""
    rewritten: bool = False
    """Of a log: those bytes of the baseline's log are no longer in their place."""
    stirred: bool = False
    """Its inode changed, and no write did that. Recorded only where some attributes cannot be read."""


NO_DETAILS = Details()


class File(NamedTuple):
    type: str
    """As `find -type` spells it."""
    mode: int
    uid: int
    gid: int
    size: int
    ctime: float
    inode: int
    target: str | None = None
    digest: str | None = None
    package: str | None = None
    form: str | None = None
    """`text`, `program` or `binary`. None: not read."""
    details: Details = NO_DETAILS

    @property
    def stamp(self) -> tuple[object, ...]:
        """Changes whenever the file does. Unlike the mtime, the ctime cannot be set."""
        return self[:8]

    @property
    def text(self) -> str:
        return self.details.text or ""


class Header(Document):
    node: str
    answered: bool = True
    examined: bool = True
    """False: the snapshot holds nothing but the reason, as a gap."""
    machine: dict[str, str] = Field(default_factory=dict)
    """Fingerprints of the ids that it has: the system's and the firmware's."""
    container: Confinement | None = None
    """None: the node has a kernel of its own."""
    systems: list[str] = Field(default_factory=list)
    """What it is, unless that is plain Linux: `freebsd`, a network operating system, or both."""
    boot_id: str = ""
    clock: float = 0.0
    """The node's time when the snapshot began."""
    clock_offset: float = 0.0
    """The node's clock less the controller's."""
    gaps: list[Gap] = Field(default_factory=list)
    unseen: list[str] = Field(default_factory=list)
    """Kinds of state, `files` among them, that could not be observed."""
    unlisted: list[str] = Field(default_factory=list)
    """Folders whose content could not be listed."""
    entered: list[str] = Field(default_factory=list)
    """The subvolumes, overlays and mounts inside remote ones that were listed."""
    second_views: dict[str, str] = Field(default_factory=dict)
    """Overlays' upper and work folders and loop devices' files, to their mount points. They are listed and not read."""
    blind_to: list[Attribute] | None = None
    """What this snapshot or the one before could not read of files. None: not recorded."""
    busybox_ip: bool = False
    """The network was read with BusyBox's ip, which tells less than iproute2's."""
    remote_writes: dict[str, int] = Field(default_factory=dict)
    """For each NFS mount, how many requests that change something the node has sent."""
    remote_changes: dict[str, str] = Field(default_factory=dict)
    """Network and FUSE mounts that may have changed since the baseline, to the reason."""
    state: State = Field(default_factory=State)

    def is_of_another_machine(self, other: Header) -> bool:
        return any(other.machine.get(name, value) != value for name, value in self.machine.items())


@dataclass
class Snapshot:
    header: Header
    files: dict[str, File] = field(default_factory=dict)
    _batches: dict[bytes, tuple[list[str], list[File]]] = field(default_factory=dict, compare=False, repr=False)
    """As they were read, by the digest of their line."""

    @property
    def state(self) -> State:
        return self.header.state

    def saw(self, kind: str) -> bool:
        return self.header.examined and kind not in self.header.unseen

    def write(self, path: Path) -> None:
        with atomic_writer(path) as raw, gzip.GzipFile("", "wb", 1, raw, mtime=0) as stream:
            stream.write(_line(self.header.model_dump(mode="json")))
            stream.writelines(map(_line, _in_batches(self.files)))
            stream.write(_line(len(self.files)))

    @classmethod
    def read(cls, path: Path, like: Snapshot | None = None) -> Snapshot:
        """Entries equal to those of `like` are shared with it, so that four snapshots cost little more than one."""
        known, parsed = (like.files, like._batches) if like else ({}, {})
        try:
            with gzip.open(path) as stream:
                snapshot = cls(Header.parse(stream.readline(), path))
                for line in stream:
                    if line == _line(len(snapshot.files)):
                        return snapshot
                    key = hashlib.sha256(line).digest()
                    names, files = snapshot._batches[key] = parsed.get(key) or _parse_batch(line, known)
                    snapshot.files.update(zip(names, files, strict=True))
        except (OSError, EOFError, ValueError, TypeError, zlib.error) as error:
            raise InputError(f"{path} is damaged: {error}.") from error
        raise InputError(f"{path} is damaged: it is cut off.")


def read_header(path: Path) -> Header:
    try:
        with gzip.open(path) as stream:
            return Header.parse(stream.readline(), path)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged: {error}.") from error


def _in_batches(files: dict[str, File]) -> Iterator[list[tuple[object, ...]]]:
    batch: list[tuple[object, ...]] = []
    for name, file in files.items():
        batch.append((name, *(file[:-1] if file.details == NO_DETAILS else file)))
        if len(batch) == _BATCH or not zlib.crc32(name.encode(errors="replace")) % _USUAL_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _parse_batch(line: bytes, known: dict[str, File]) -> tuple[list[str], list[File]]:
    names, files = [], []
    for name, *row in json.loads(line):
        file = File(*row)
        if file.details is not NO_DETAILS:
            file = file._replace(details=_details(*row[-1]))
        twin = known.get(name)
        names.append(sys.intern(name))
        files.append(twin if twin == file else file)
    return names, files


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _details(text: str | None, secrets: list[Any], certificates: list[Any], *rest: Any) -> Details:
    marks = tuple(SecretMark(*mark) for mark in secrets)
    return Details(text, marks, tuple(CertificateMark(*mark) for mark in certificates), *rest)
