"""Following edges from what is expected."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property

from ..._analysis import places
from ..._model.tree import basename
from ..changes import Ref
from ..facts import Facts
from . import file_edges, names, service_edges, software_edges
from .companions import companions
from .index import Index
from .seeds import seeds

Trail = dict[Ref, Ref | None]
"""Each thing reached, to the thing that it was reached from."""

_CONVENTIONALLY_SERVED = ("/var/www/html", "/usr/share/nginx/html", "/srv/http")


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
    def __init__(self, facts: Facts) -> None:
        self.index = Index(facts)
        self.loaded: set[str] = set()
        """Files that something in use names or holds, as opposed to those that a glob of `expect` merely allows."""
        starts: Trail = {}
        for key, ref in seeds(self.index):
            starts.setdefault(ref, ("expect", key))
        self.needed = self._walk(starts, self.loaded)
        self.needed |= {ref: source for ref, source in companions(self.index, self.needed) if ref not in self.needed}
        if not facts.declared:
            # With nothing declared, whatever is set up to last is taken to be wanted, as far as its secrets go.
            lasting = [("services", name) for name, service in facts.now.services.items() if service.enabled]
            self._walk(dict.fromkeys([*lasting, *(("jobs", key) for key in facts.now.jobs)]), self.loaded)

    def belongings(self, *refs: Ref) -> Trail:
        """All that these lead to, leaving out what is needed anyway."""
        return self._walk(dict.fromkeys(refs), set(), stop=self.needed)

    def reach(self, *refs: Ref) -> Trail:
        return self._walk(dict.fromkeys(refs), set())

    def chain(self, ref: Ref) -> list[Ref]:
        """The way from `expect` to something needed."""
        step: Ref | None = ref if ref in self.needed else (_DEAD_ENDS[ref[0]], ref[1])
        chain = []
        while step:
            chain.append(step)
            step = self.needed.get(step)
        return chain[::-1]

    @cached_property
    def served(self) -> tuple[str, ...]:
        """Folders that a web server hands out."""
        facts = self.index.facts
        texts = [names.without_comments(facts.tree.text(path)) for path in facts.tree.below("/etc")]
        folders = [
            folder for text in texts if "oot" in text or "alias" in text for folder in names.served_folders(text)
        ]
        scripts = (file.text for _, file in facts.edits.values() if file and "http.server" in file.text)
        folders += (folder for text in scripts for folder in names.served_folders(text))
        for process in facts.now.processes.values():
            stated = names.served_folders(process.command)
            folders += stated or ([process.folder] if process.folder and "http.server" in process.command else [])
        return tuple(sorted({*_CONVENTIONALLY_SERVED, *(it for it in folders if not places.is_shared_folder(it))}))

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

    def _edges(self, source: Ref) -> Iterable[Ref]:
        follow = _EDGES.get(source[0])
        # No edge excuses a temporary folder.
        return (ref for ref in follow(self.index, source[1]) if not places.is_temporary(ref[1])) if follow else ()
