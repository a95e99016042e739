"""The quarantine on a node, and telling what `cleanup.yml` put there from what anybody else did.

A step's folder has a seal in its name, made from what it holds and from fingerprints that only the run folder has.
"""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Iterator

from ..._model.snapshot import File, Header, Snapshot
from ..._model.tree import Tree, basename, parent, within

QUARANTINE = "/var/lib/aftermath-quarantine"

_ALWAYS_HASHED = 1 << 20
_MAX_NOTE = 64 << 10
_MAX_MANIFEST = 1 << 20
# What program.sh writes beside the content.
_NOTES = {
    "file": "path|folders",
    "text": "path|folders|written",
    "lines": "path|folders|written",
    "member": "user|group",
    "stop": "unit|was",
    "start": "unit|was",
    "dpkg": "automatic",
    "rpm": "edited",
    "user": "passwd|g?shadow|groups?|sub[ug]id",
    "group": "group|gshadow",
}


def batch_of(baseline: Header) -> str:
    """All that is set aside against one baseline is one batch."""
    return time.strftime("%Y%m%d-%H%M%S", time.gmtime(baseline.clock))


def sealed_name(baseline: Snapshot, kind: str, identity: str, content: dict[str, File]) -> str:
    """`content` is by path from the folder that holds it."""
    return _sealed(baseline, f"{kind}-{_digest(identity)[:8]}", content)


def overlook(baseline: Snapshot, *later: Snapshot) -> None:
    """Take out of the snapshots what `cleanup.yml` set aside, and earlier batches that were emptied since."""
    if not any(QUARANTINE in snapshot.files for snapshot in (baseline, *later)):
        return
    for snapshot in later:
        for path in list(_vouched_for(baseline, snapshot)):
            if path not in baseline.files:
                del snapshot.files[path]
    for path in [it for it in baseline.files if within(it, QUARANTINE) and it not in later[0].files]:
        del baseline.files[path]


def _vouched_for(baseline: Snapshot, snapshot: Snapshot) -> Iterator[str]:
    files, batch = snapshot.files, f"{QUARANTINE}/{batch_of(baseline.header)}"
    top = files.get(QUARANTINE)
    if not top or (top.type, top.mode, top.uid) != ("d", 0o700, 0):
        return
    tree = Tree(files)
    items = [path for path in tree.below(batch) if parent(path) == batch]
    ours = {path for item in items for path in _sealed_parts(baseline, tree, item)}
    if ours and _is_plain(files.get(f"{batch}/manifest"), _MAX_MANIFEST):
        ours.add(f"{batch}/manifest")
    # A folder that also holds something else stays in sight with that.
    for folder in sorted((QUARANTINE, batch, *items), reverse=True) if ours else ():
        if ours.issuperset(tree.below(folder)) and (tree.below(folder) or folder in ours):
            ours.add(folder)
        else:
            ours.discard(folder)
    yield from ours


def _sealed_parts(baseline: Snapshot, tree: Tree, item: str) -> Iterator[str]:
    name = basename(item)
    content = {path.removeprefix(f"{item}/content/"): tree.files[path] for path in tree.below(f"{item}/content")}
    if tree.files[item].type != "d" or name != _sealed(baseline, name.rpartition("-")[0], content):
        return
    kind = name.partition("-")[0]
    yield item
    for path in tree.below(item):
        part, file = path.removeprefix(f"{item}/"), tree.files[path]
        if part in ("shadow", "gshadow"):
            others = tuple(it for it in file.details.secrets if it.kind != "password_hash")
            file = file._replace(details=file.details._replace(secrets=others))
        if (
            part.startswith("content/")
            or (part in ("content", "packages") and file.type == "d")
            or (re.fullmatch(_NOTES.get(kind, ""), part) and _is_plain(file, _MAX_NOTE))
            or (kind in ("dpkg", "rpm") and re.fullmatch(r"packages/[^/]+\.(?:deb|rpm)", part) and _is_plain(file))
        ):
            yield path


def _is_plain(file: File | None, most: float = float("inf")) -> bool:
    return file is not None and file.type == "f" and file.size <= most and not file.details.secrets


def _sealed(baseline: Snapshot, stem: str, content: dict[str, File]) -> str:
    accounts = baseline.files.get("/etc/passwd")
    key = sorted(baseline.header.machine.items()), accounts and accounts.digest
    entries = [
        (path, file.type, file.target, file.type == "f" and (file.size, file.size <= _ALWAYS_HASHED and file.digest))
        for path, file in sorted(content.items())
    ]
    return f"{stem}-{_digest(ascii((key, stem, entries)))[:16]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
