"""Entries of `expect` that name nothing on a node. They may be misspelt, or name work that was not done."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._model.expect import Expect, matches
from .._model.snapshot import Snapshot
from .._model.tree import basename

Entry = tuple[str, str]
"""A key of `expect`, and one of its values."""

_KINDS = {
    "paths": ("files",),
    "secrets": ("files",),
    "ports": ("listeners",),
    "packages": ("packages",),
    "services": ("services", "containers"),
    "accounts": ("users", "groups"),
    "jobs": ("jobs", "services"),
    "sysctls": ("sysctls",),
    "mounts": ("mounts",),
    "removed": ("files", "packages", "services", "containers", "users", "groups", "jobs", "listeners", "processes"),
}


def entries_matched(baseline: Snapshot, after: Snapshot, expect: Expect) -> dict[Entry, bool]:
    """What could not be seen is left out, as are keys that allow more than they name, such as `firewall`."""
    found: dict[Entry, bool] = {}
    for key, kinds in _KINDS.items():
        globs = getattr(expect, key)
        if globs and baseline.saw(kinds[0]) and after.saw(kinds[0]):
            names = {name for side in (baseline, after) for kind in kinds for name in _names(side, kind)}
            found |= {(key, glob): glob in names or any(matches([glob], it) for it in names) for glob in globs}
    return found


def notes_on(nodes: Iterable[dict[Entry, bool]]) -> list[str]:
    """Nodes often share one `expect`, so an entry has to match on one of them only."""
    matched: dict[Entry, bool] = {}
    for entries in nodes:
        for entry, does in entries.items():
            matched[entry] = does or matched.get(entry, False)
    return [f"{glob} in expect.{key} matched nothing." for (key, glob), does in matched.items() if not does]


def _names(snapshot: Snapshot, kind: str) -> Iterator[str]:
    state = snapshot.state
    yield from snapshot.files if kind == "files" else getattr(state, kind)
    if kind == "packages":
        yield from (name.rpartition(":")[2] for name in state.packages)
    elif kind == "listeners":
        yield from (port for container in state.containers.values() for port in container.ports)
    elif kind == "mounts":
        yield from (mount.type for mount in state.mounts.values() if mount.type == "swap")
    elif kind == "processes":
        yield from (name for it in state.processes.values() for name in (it.name, it.program or ""))
    elif kind == "jobs":
        yield from _spellings(text for job in state.jobs.values() for text in (job.file, job.command))
    elif kind == "services":
        yield from _spellings(path for path in snapshot.files if "/systemd/user/" in path)
        for name, unit in state.services.items():
            yield from (name.partition("@")[0], *_spellings([name, *unit.links, *unit.commands]))


def _spellings(texts: Iterable[str]) -> Iterator[str]:
    for word in (word for text in texts for word in (text, *text.split())):
        yield from (word, basename(word), word.rpartition(".")[0], basename(word).rpartition(".")[0])
