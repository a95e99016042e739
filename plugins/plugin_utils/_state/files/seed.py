"""What is known of the files of an image or a prepared lab, so that only its first baseline reads them all.

An entry is used only for a file with the very same inode and ctime, so a stale seed costs time and never truth.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..._analysis.private.hidden import has_stand_in
from ..._model.errors import AftermathError
from ..._model.snapshot import NO_DETAILS, File, Header, Snapshot
from ..._model.tree import name_text
from ..marks import Marker


def _file(cache: Path) -> Path:
    """Named after the code that reads files, since other code may store other things about them."""
    private = Path(__file__).parents[2]
    globs = ("_state/files/*.*", "_analysis/*.py", "_analysis/secrets/*.py", "_analysis/private/*.*")
    sources = sorted(source for glob in globs for source in private.glob(glob))
    sources.append(private / "_model" / "snapshot.py")
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return cache / f"files-{digest[:12]}.jsonl.gz"


def load_seed(cache: Path, marker: Marker) -> dict[str, File]:
    try:
        files = Snapshot.read(_file(cache)).files
    except AftermathError:
        return {}
    for path, file in files.items():
        if file.digest:
            files[path] = file._replace(digest=marker.fingerprint(file.digest))
        if file.details.ending:
            files[path] = files[path]._replace(
                details=file.details._replace(ending=marker.fingerprint(file.details.ending))
            )
    return files


def built_digests(cache: Path, files: Mapping[str, File]) -> dict[str, str]:
    """The SHA-256 that the image's build noted, for each file whose size and ctime are still the build's."""
    try:
        stamps, sums = ((cache / name).read_bytes().split(b"\0")[:-1] for name in ("files.stamps", "files.sha256"))
    except OSError:
        return {}
    digests = {name_text(line[67:]): line[:64].decode() for line in sums}
    rows = ((int(size), int(ctime), name_text(name[1:])) for size, ctime, name in (it.split(b" ", 2) for it in stamps))
    return {
        path: digests[path]
        for size, ctime, path in rows
        if (file := files.get(path)) and (file.type, file.size, file.ctime) == ("f", size, ctime)
    }


def save_seed(cache: Path, files: Mapping[str, File], digests: Mapping[str, str], endings: Mapping[str, str]) -> None:
    def shareable(path: str, file: File) -> File:
        # Fingerprints belong to one run. The impossible ctime has the file read again.
        if file.details.secrets or has_stand_in(file.text):
            return file._replace(ctime=-1.0, digest=None, details=NO_DETAILS)
        details = file.details._replace(ending=endings[path]) if path in endings else file.details
        return file._replace(digest=digests.get(path), details=details)

    seed = Snapshot(Header(node="seed"), {path: shareable(path, file) for path, file in files.items()})
    with suppress(AftermathError):  # a read-only cache only costs time
        seed.write(_file(cache))
