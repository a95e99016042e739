"""Turning a watcher's lines into a record whose size depends on the files that stay, not on the events.

H clock          a watcher has started, and waits for `go SINCE` or `end`
M mount          it watches this file system
R pid            it is ready; pid is 0 outside the node
F parent child   a fork; the parent of init is 0
X pid            a process has replaced its program
U pid cgroup     a process is in a unit
L pid label      a process is a command's, a check's, a job's or a probe's
E pid ...        these have ended
mask pid path    a fanotify event; `%` and control characters in the path are written %XX,
                     and `#inode` stands for a path that is not known
P pid mode path  the mode that such an event has left, for configuration and data
S                the answer to `sync`
! reason         it gives up
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

from .._model.knowledge import Knowledge
from .._model.tree import basename, name_text
from .._model.watch import Actor, Use, Watch

MAX_PATHS = 300_000
_MODIFY, _ATTRIB, _OPEN, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE, _EXEC = 2, 4, 0x20, 0x40, 0x80, 0x100, 0x200, 0x1000
_GONE = _MOVED_FROM | _DELETE
_WRITTEN = _MODIFY | _MOVED_TO | _CREATE | _GONE
_MAX_AUTHORS, _MAX_INPUTS, _MAX_READERS = 4, 50, 2000
_LOADER = re.compile(r"ld-(?:linux|musl|\d).*")
_UNIT = re.compile(r"(?:(user@\d+\.service)/(?:.*/)?)?([^/]+\.(?:service|scope))\Z")
# The watcher reports every open of these.
_CANARY = re.compile(r"/etc/(?:issue\.net|skel/\.(?:bash_logout|profile))|/usr/share/doc/(?:base-files|bash)/.*")
_CANARIES_OF_A_SCANNER = 2
_LABELLED = ("command", "check", "job", "probe")
_SYSTEM = Actor("system")


class TooManyError(Exception):
    pass


@dataclass(slots=True)
class _Process:
    parent: _Process | None
    is_init: bool = False
    settled: Actor | None = None
    as_shell: dict[str, tuple[Actor, bool]] | None = None
    """The files that it opened while it was a shell, and whether it wrote to each."""
    programs: int = 0
    born_under: int = 0
    """Its parent's `programs` at the fork."""
    before_installing: Actor | None = None

    @property
    def actor(self) -> Actor:
        """Settled at its first event, so that a program which its parent runs later is not taken for its own."""
        waiting, process = [], self
        while process.settled is None and process.parent and not process.parent.is_init:
            waiting.append(process)
            process = process.parent
        process.become(process.settled or _SYSTEM)
        actor = process.settled or _SYSTEM
        if waiting and process.before_installing and waiting[-1].born_under < process.programs:
            actor = process.before_installing  # a background job of a shell that has since become the package manager
        for child in waiting:
            child.become(actor._replace(forked=True))
        return self.settled or actor

    def author_of(self, path: str, mask: int) -> Actor:
        """A shell becomes its last command, and in a container the news of what it made can come after that."""
        actor = self.actor
        shell, wrote = (self.as_shell or {}).get(path, (None, False))
        if actor.origin == "command" and not (actor.tool or actor.installer):
            self.as_shell = self.as_shell or {}
            self.as_shell[path] = actor, wrote or bool(mask & _MODIFY)
            if len(self.as_shell) > _MAX_INPUTS:
                del self.as_shell[next(iter(self.as_shell))]
        return shell if shell and mask & _WRITTEN and (wrote or mask & _CREATE) else actor

    def become(self, actor: Actor) -> None:
        self.settled, self.parent = actor, None


@dataclass
class _Use:
    read: set[str] = field(default_factory=set)
    ran: set[str] = field(default_factory=set)
    wrote: set[str] = field(default_factory=set)


class Events:
    def __init__(self, knowledge: Knowledge) -> None:
        self.handing_over = True
        self.labels: set[str] = set()
        self.jobs: dict[str, str] = {}
        """Each job's label to its key."""
        self._knowledge = knowledge
        self._processes: dict[int, _Process] = {}
        self._wrote: dict[str, list[Actor]] = {}
        self._altered: dict[str, list[Actor]] = {}
        self._new: set[str] = set()
        self._removed: set[str] = set()
        """Files from before the handover. Whatever takes the place of one is not new."""
        self._modes: dict[str, int] = {}
        self._inputs: dict[Actor, set[str]] = {}
        self._uses: dict[Actor, _Use] = defaultdict(_Use)
        self._calls = self._used_paths = 0

    def new_boot(self) -> None:
        self._processes.clear()

    def add(self, line: bytes) -> None:
        """Raises `ValueError` for a line that is none of ours."""
        kind, _, rest = line.partition(b" ")
        if kind == b"E":
            for ended in rest.split():
                self._processes.pop(int(ended), None)
            return
        pid, _, subject = rest.partition(b" ")
        process = self._processes.get(int(pid))
        if kind == b"F":
            self._processes[int(subject)] = _Process(
                process, pid == b"0", born_under=process.programs if process else 0
            )
        elif process and kind == b"X":
            process.programs += 1
        elif process and kind == b"U":
            self._enter_unit(process, text_of(subject))
        elif process and kind == b"P":
            mode, _, path = subject.partition(b" ")
            if process.actor.installer and text_of(path) in self._wrote:
                self._modes[text_of(path)] = int(mode)
        elif process and kind == b"L":
            self._label(process, text_of(subject))
        elif process:
            self._touch(process, int(kind), text_of(subject))

    def record(self) -> Watch:
        numbers: dict[Actor, int] = {}

        def numbered(table: dict[str, list[Actor]]) -> dict[str, list[int]]:
            return {path: [numbers.setdefault(it, len(numbers)) for it in actors] for path, actors in table.items()}

        wrote, altered = numbered(self._wrote), numbered(self._altered)
        uses = []
        for by, use in self._uses.items():
            canaries = set(filter(_CANARY.fullmatch, use.read))
            scans = len(canaries) >= _CANARIES_OF_A_SCANNER
            read = [] if scans else sorted(use.read - canaries)
            uses.append(Use(by=by, read=read, ran=sorted(use.ran), wrote=sorted(use.wrote), scans=scans))
        modes = {path: mode for path, mode in self._modes.items() if not mode & 0o004}
        inputs = {numbers[actor]: sorted(paths) for actor, paths in self._inputs.items() if actor in numbers}
        return Watch(actors=list(numbers), wrote=wrote, altered=altered, inputs=inputs, uses=uses, modes=modes)

    def _enter_unit(self, process: _Process, cgroup: str) -> None:
        if found := _UNIT.search(cgroup):
            manager, unit = found.groups()
            name = manager if unit == "init.scope" else f"{manager}/{unit}" if manager else unit
            if name:
                process.become(Actor("probe") if name.startswith("aftermath-") else Actor("unit", name))

    def _label(self, process: _Process, label: str) -> None:
        if process.actor.origin in _LABELLED and process.actor.name:
            return  # what a command starts cannot pass for anybody else's
        self.labels.add(label)
        if label.isdigit():
            process.become(Actor("command", label))
        elif label in self.jobs:
            process.become(Actor("job", self.jobs[label]))
        else:
            process.become(Actor("check" if label == "check" else "probe", label))

    def _touch(self, process: _Process, mask: int, path: str) -> None:
        if process.actor.origin == "probe":
            return
        if mask & _EXEC and not process.is_init:
            before = process.actor
            process.become(self._running(before, path))
            if process.actor.installer and not before.installer:
                process.before_installing = before
        actor = process.actor
        if self.handing_over:
            if path.startswith("/"):
                self._note_change(process.author_of(path, mask), mask, path)
        elif actor.origin != "command":
            self._note_use(actor, mask, path)
        if len(self._wrote) + len(self._altered) + self._used_paths > MAX_PATHS:
            raise TooManyError

    def _running(self, actor: Actor, program: str) -> Actor:
        knows, name = self._knowledge.has, basename(program)
        if actor.installer:
            return actor._replace(installer="script") if knows("package_script", program) else actor
        if knows("package_manager", name):
            return actor._replace(installer="manager", tool="", script="", call=0)
        if actor.tool or _LOADER.fullmatch(name) or knows("wrapper", name):
            return actor
        if actor.origin == "unit":
            return actor
        if any(it.origin == "command" and not it.installer for it in self._wrote.get(program, ())):
            return actor._replace(script=actor.script or program)
        self._calls += 1
        return actor._replace(tool=program, call=self._calls if actor.origin == "command" else 0)

    def _note_change(self, actor: Actor, mask: int, path: str) -> None:
        if mask & _CREATE and path not in self._removed:
            self._new.add(path)
        if mask & _GONE and path in self._new:
            self._new.discard(path)
            self._wrote.pop(path, None)
            self._altered.pop(path, None)
            self._modes.pop(path, None)
            return
        if mask & _GONE:
            self._removed.add(path)
        if mask & _WRITTEN:
            _add_author(self._wrote, path, actor)
        if mask & _ATTRIB and actor not in self._wrote.get(path, ()):
            _add_author(self._altered, path, actor)
        if mask == _OPEN and actor.call and path in self._wrote:
            inputs = self._inputs[actor] = self._inputs.pop(actor, set())
            if len(inputs) < _MAX_INPUTS:
                inputs.add(path)
            if len(self._inputs) > _MAX_READERS:
                del self._inputs[next(iter(self._inputs))]

    def _note_use(self, actor: Actor, mask: int, path: str) -> None:
        use = self._uses[Actor(actor.origin, actor.name, actor.forked, tool=actor.tool * (actor.origin == "system"))]
        before = len(use.read) + len(use.ran) + len(use.wrote)
        if mask & _GONE and path not in self._wrote:
            # A passing file says only that its folder is written to.
            use.read.discard(path)
            use.wrote.discard(path)
            use.wrote.add(path.rpartition("/")[0])
        elif mask & _EXEC:
            use.ran.add(path)
        elif mask & _WRITTEN:
            use.wrote.add(path)
        elif mask & _OPEN:
            use.read.add(path)
        self._used_paths += len(use.read) + len(use.ran) + len(use.wrote) - before


def text_of(field: bytes) -> str:
    return name_text(unquote_to_bytes(field))


def _add_author(table: dict[str, list[Actor]], path: str, actor: Actor) -> None:
    authors = table.setdefault(path, [])
    if actor in authors:
        authors.remove(actor)
    authors.append(actor)
    if len(authors) > _MAX_AUTHORS:
        # The agent's own hand is the last to be forgotten.
        authors.remove(min(authors[:-1], key=lambda it: it.origin == "command" and not it.installer))
