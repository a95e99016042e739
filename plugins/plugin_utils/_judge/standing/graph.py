"""Following edges from what is expected.

An edge is observed, structural (a unit's files, a package's dependencies, a path in a configuration), or a guess:
that a file belongs to whatever names its folder. Where use was watched, no guess reaches a file of the agent's.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import chain

from ..._analysis import places
from ..._model.errors import present
from ..._model.tree import basename, parent
from ..changes import Ref
from ..facts import Facts
from . import file_edges, names, service_edges, software_edges
from .companions import companions, from_known_needs
from .index import Index
from .removed import removed_packages
from .seeds import seeds
from .use import CHECKS
from .user_units import from_user_unit

Trail = dict[Ref, Ref | None]
"""Each thing reached, to the thing that it was reached from."""


def _from_authority(index: Index, key: str) -> Iterator[Ref]:
    facts = index.facts
    authority = facts.now.authorities[key]
    yield from (("files", path) for path in authority.files)
    # update-ca-certificates makes two links for each.
    for link in facts.tree.glob("/etc/ssl/certs/*"):
        if link in facts.edits and facts.tree.resolve(link) in authority.files:
            yield "links", link
    if any(basename(path) in facts.tree.text("/etc/ca-certificates.conf") for path in authority.files):
        yield "links", "/etc/ca-certificates.conf"


def _from_repository(index: Index, url: str) -> Iterator[Ref]:
    repository = index.facts.now.repositories.get(url) or index.facts.before.repositories[url]
    yield from (("links", path) for path in (*repository.files, *repository.keys))
    for key in repository.keys or index.facts.changes.signing_keys:
        yield from (("signing_keys", key), ("links", key))


_EDGES: dict[str, Callable[[Index, str], Iterator[Ref]]] = {
    "files": file_edges.from_file,
    "folders": file_edges.from_folder,
    "outputs": file_edges.from_outputs,
    "kin": file_edges.from_kin,
    "looked_after": file_edges.from_companion,
    "use": lambda index, user: index.observed.from_use(user),
    "calls": lambda index, number: index.observed.from_call(number),
    "own_data": lambda index, path: iter([("links", path)]),
    "proved": lambda index, path: iter([("files", path)]),
    "user_units": from_user_unit,
    "packages": software_edges.from_package,
    "software": software_edges.from_software,
    "listeners": service_edges.from_listener,
    "processes": service_edges.from_process,
    "services": service_edges.from_service,
    "defaults": service_edges.from_defaults,
    "jobs": service_edges.from_job,
    "containers": service_edges.from_container,
    "users": service_edges.from_user,
    "daemon_users": service_edges.from_daemon_user,
    "authorities": _from_authority,
    "repositories": _from_repository,
}
# These account for a file or a unit without leading on from it.
_DEAD_ENDS = {"files": "links", "services": "started"}


def spellings(ref: Ref) -> tuple[Ref, Ref]:
    return ref, (_DEAD_ENDS.get(ref[0], ""), ref[1])


def holds(trail: Container[Ref], ref: Ref) -> bool:
    plain, dead_end = spellings(ref)
    return plain in trail or dead_end in trail


class Graph:
    def __init__(self, facts: Facts, *, may_see_use: bool) -> None:
        """`may_see_use`: the result was watched through a boot in which it worked."""
        self.index = Index(facts)
        self.sees_use = may_see_use
        """A file that nothing opened is unused."""
        self._build()
        if self.sees_use and not self._was_all_seen():
            self.sees_use = False
            self._build()

    def _build(self) -> None:
        facts = self.index.facts
        self.loaded: set[str] = set()
        """Files that something in use names or holds, as opposed to those that a glob of `expect` merely allows."""
        self.guessed: set[str] = set()
        """Files that only a guess would have reached."""
        self.needed: Trail = {}
        self._extend((ref, ("expect", key)) for key, ref in seeds(self.index))
        self._extend(list(companions(self.index, self.needed)))
        for gone in removed_packages(facts, lambda name: ("packages", name) in self.needed):
            refs = [*(("packages", it) for it in gone.packages), *self.reach(*(("services", it) for it in gone.units))]
            self.needed |= {it: ("expect", "removed") for it in refs if gone.is_allowed and it not in self.needed}
        if not facts.complete:
            # Whatever is set up to last may well be wanted, so it is a proper store for its secrets.
            lasting = [("services", name) for name, service in facts.now.services.items() if service.enabled]
            self._walk(dict.fromkeys([*lasting, *(("jobs", key) for key in facts.now.jobs)]), self.loaded)

    def _extend(self, starts: Iterable[tuple[Ref, Ref]]) -> None:
        fresh: Trail = {}
        for ref, source in starts:
            if ref not in self.needed:
                fresh.setdefault(ref, source)
        self.needed |= self._walk(fresh, self.loaded, stop=self.needed)

    def _was_all_seen(self) -> bool:
        facts = self.index.facts
        units = [key for kind, key in self.needed if kind == "services"]
        has_jobs = any(kind == "jobs" for kind, _ in self.needed) or any(it.endswith(".timer") for it in units)
        return (
            (present(facts.watch).saw_jobs or not has_jobs)
            and facts.stopped_by_restart.isdisjoint(units)
            and not any(self.index.observed.has_scanned(key) for kind, key in self.needed if kind == "use")
        )

    def is_brought(self, path: str) -> bool:
        """Something in use brings this file of kernel settings. A check's `modprobe` or `sysctl` reads them all."""
        return path in self.loaded and self.needed.get(("files", path)) != CHECKS

    def belongings(self, *refs: Ref) -> Trail:
        """All that these lead to, leaving out what is needed anyway."""
        return self._walk(dict.fromkeys(refs), set(), stop=self.needed)

    def reach(self, *refs: Ref) -> Trail:
        return self._walk(dict.fromkeys(refs), set())

    def way_to(self, ref: Ref) -> list[Ref]:
        """The way from `expect` to something needed."""
        step: Ref | None = ref if ref in self.needed else (_DEAD_ENDS[ref[0]], ref[1])
        steps = []
        while step and step not in steps:
            steps.append(step)
            step = self.needed.get(step)
        return [it for it in steps[::-1] if it[0] not in ("calls", "kin", "own_data", "looked_after")]

    @cached_property
    def served(self) -> tuple[str, ...]:
        """Folders that a web server hands out."""
        facts = self.index.facts
        lines = [re.compile(it.line, re.IGNORECASE | re.MULTILINE) for it in facts.knowledge.serves]

        def named(text: str) -> list[str]:
            return [(it[1] or "").rstrip("/") for line in lines for it in line.finditer(text)]

        texts = [facts.tree.text(path) for path in {*facts.tree.below("/etc"), *facts.edits}]
        folders = [folder for text in texts if "/" in text for folder in named(names.without_comments(text))]
        for process in facts.now.processes.values():
            serves_here = any(it.here and re.search(it.here, process.command) for it in facts.knowledge.serves)
            folders += named(process.command) or ([process.folder] if process.folder and serves_here else [])
        folders = [it for it in folders if it and not places.is_shared_folder(it)]
        return tuple(sorted({*facts.knowledge.names("served"), *folders}))

    def _walk(self, trail: Trail, loaded: set[str], stop: Container[Ref] = ()) -> Trail:
        pending = deque(trail)
        while pending:
            source = pending.popleft()
            for ref in self._edges(source):
                if ref[0] == "files" and source[0] != "kin":
                    loaded.add(ref[1])
                if ref not in trail and ref not in stop:
                    trail[ref] = source
                    pending.append(ref)
        return trail

    def _edges(self, source: Ref) -> Iterator[Ref]:
        follow = _EDGES.get(source[0])
        for kind, key in chain(follow(self.index, source[1]) if follow else (), from_known_needs(self.index, source)):
            if kind == "guessed" and not self._may_guess(key):
                self.guessed.add(key)
            # Only a service's own data is excused in a temporary folder.
            elif "own_data" in (kind, source[0]) or not places.is_temporary(key):
                yield "files" if kind == "guessed" else kind, key

    def _may_guess(self, path: str) -> bool:
        index, facts = self.index, self.index.facts
        if index.litter.bars(path) or path in facts.abandoned:
            return False
        if not (self.sees_use and facts.authors.made_by_agent(path)) or facts.after.files[path].type != "f":
            return True
        if not (facts.authors.by_hand(path) or facts.causes.mentioning(basename(path))):
            return True  # a tool keeps its files there, under names of its own
        spellings = {basename(path), basename(path).rpartition(".")[0]} - {"", basename(parent(path))}
        is_named = any(index.written_words.get(it, set()) - {path} for it in spellings if len(it) > 3)
        return is_named or facts.asking.names(basename(path)) or not facts.is_watched(path)
