"""Edges that were observed: what each unit, job and check opened, and what a tool wrote in one call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ..._analysis import places
from ..._model.errors import present
from ..._model.tree import ancestors, basename, parent
from ..._model.watch import Actor, Use
from ..changes import Ref
from ..facts import Facts
from .litter import Litter

CHECKS: Ref = ("use", "the checks")
LOGINS: Ref = ("use", "a login")
"""After the handover only the checks, the jobs and the services are left to log in, from whichever node."""


class Observed:
    def __init__(self, facts: Facts, litter: Litter) -> None:
        self._facts, self._litter = facts, litter
        self._uses: dict[str, list[Use]] = defaultdict(list)
        for use in facts.watch.uses if facts.watch else ():
            named = use.model_copy(update={"read": self._paths(use.read), "wrote": self._paths(use.wrote)})
            for user in self._users(use.by):
                self._uses[user].append(named)

    def has_scanned(self, user: str) -> bool:
        return any(use.scans for use in self._uses.get(user, ()))

    def was_read_by(self, user: str, path: str) -> bool:
        return any(path in use.read for use in self._uses.get(user, ()))

    @cached_property
    def opened(self) -> set[str]:
        """By anything at all, with the links that lead there."""
        paths = {path for uses in self._uses.values() for use in uses for path in (*use.read, *use.ran, *use.wrote)}
        return paths | {link for path in paths for link in self._links.get(path, ())}

    @cached_property
    def only_scanned(self) -> set[str]:
        """Those that nothing opened but a unit, job or check that ran a scanner."""
        paths: dict[bool, set[str]] = defaultdict(set)
        for use in (it for uses in self._uses.values() for it in uses):
            paths[any(self._facts.knowledge.has("scanner", basename(it)) for it in use.ran)].update(use.read)
            paths[False].update(use.ran, use.wrote)
        return paths[True] - paths[False]

    @cached_property
    def read_folders(self) -> set[str]:
        return {parent(path) for path in self.opened}

    def from_use(self, user: str) -> Iterator[Ref]:
        """`user` is a unit, a job's key, or one of the two above."""
        facts = self._facts
        for use in self._uses.get(user, ()):
            for path in (*use.ran, *use.read, *use.wrote):
                if not (facts.knowledge.has("read_by_all", path) or (user == CHECKS[1] and path in facts.abandoned)):
                    yield from self._used(path)
            if use.by.origin == "job" or (user in facts.now.services and facts.now.services[user].oneshot):
                folders = {path if facts.tree.is_folder(path) else parent(path) for path in use.wrote}
                yield from (("outputs", it) for it in sorted(folders) if not places.is_shared_folder(it))
            homes = {parent(it) for it in (*use.read, *use.wrote) if not places.is_shared_folder(parent(it))}
            for program in use.ran if use.by.origin != "check" else ():
                is_agents = facts.authors.made_by_agent(program)
                outputs = self._outputs.get(program, ())
                yield from (("files", it) for it in outputs if is_agents or not homes.isdisjoint(ancestors(it)))
        yield from (("own_data", path) for path in self.written_by.get(user, ()))

    def calls_behind(self, path: str) -> Iterator[Ref]:
        writers = self._facts.authors.writers(path)
        yield from (("calls", str(self._numbers[it])) for it in writers if it.origin == "command" and it.call)

    def from_call(self, number: str) -> Iterator[Ref]:
        """What a tool wrote along with a needed file goes with it, and so does the configuration that it read."""
        facts = self._facts
        watch = present(facts.watch)
        actor = watch.actors[int(number)]
        is_hand = facts.authors.is_hand(actor)
        for path in self._made.get(actor, ()):
            if not (self._litter.bars(path) or (is_hand and facts.edits[path].before)):
                yield "files", path
        if is_hand:
            return
        if (tool := facts.after.files.get(actor.tool)) and tool.package:
            yield "packages", tool.package
        for source in watch.inputs.get(int(number), ()):
            is_setting = source in facts.edits and facts.authors.is_configuration(source)
            if is_setting and not facts.knowledge.has("read_by_all", source) and not self._litter.bars(source):
                yield "kin", source

    def _paths(self, names: list[str]) -> list[str]:
        return [path for name in names for path in (self._by_inode.get(name, ()) if name[:1] == "#" else (name,))]

    @cached_property
    def _by_inode(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, (_, file) in self._facts.changes.files.items():
            if file and file.type == "f":
                found[f"#{file.inode}"].append(path)
        return found

    def _used(self, path: str) -> Iterator[Ref]:
        facts = self._facts
        file = facts.after.files.get(path)
        if file and file.package and file.package in facts.changes.packages:
            yield "packages", file.package
        for name in (path, *(link for it in (path, *ancestors(path)) for link in self._links.get(it, ()))):
            if name in facts.edits and not self._litter.bars(name):
                yield "files", name

    def _users(self, by: Actor) -> Iterator[str]:
        facts, knows = self._facts, self._facts.knowledge.has
        if by.origin == "check":
            yield CHECKS[1]
        elif by.origin == "system":  # it ended before its unit could be asked for
            yield from (name for name in facts.now.services if by.tool and by.tool in self._programs_of(name))
        elif by.forked and knows("scheduler_unit", by.name):
            yield from (key for key, job in facts.now.jobs.items() if job.schedule == "@reboot")
        elif by.forked and knows("login_unit", by.name):
            yield LOGINS[1]
        else:
            yield by.name

    def _programs_of(self, unit: str) -> set[str]:
        words = (line.lstrip("-+!@:").split()[:1] for line in self._facts.now.services[unit].commands)
        return {self._facts.tree.resolve(word) for first in words for word in first if word.startswith("/")}

    @cached_property
    def _links(self) -> dict[str, list[str]]:
        """A watcher sees only where a link leads."""
        found = defaultdict(list)
        for path, (_, file) in self._facts.edits.items():
            # That a program ran says nothing of its other names.
            if file and file.target and not (places.is_working_place(path) or parent(path).endswith("bin")):
                target = self._facts.tree.resolve(path)
                if not places.is_shared_folder(target) or not self._facts.tree.is_folder(target):
                    found[target].append(path)
        return found

    @cached_property
    def _numbers(self) -> dict[Actor, int]:
        return {actor: number for number, actor in enumerate(self._facts.watch.actors if self._facts.watch else ())}

    @cached_property
    def _made(self) -> dict[Actor, list[str]]:
        found = defaultdict(list)
        for path, (_, file) in self._facts.edits.items():
            is_loose = places.is_working_place(path) and "/." not in path and path.startswith("/root/")
            if file and not is_loose and not path.startswith(("/usr/src/", "/usr/local/src/")):
                for actor in self._facts.authors.writers(path):
                    found[actor].append(path)
        return found

    @cached_property
    def _outputs(self) -> dict[str, list[str]]:
        """What each program wrote when the agent ran it, as with a backup's first run."""
        found: dict[str, list[str]] = defaultdict(list)
        for actor, paths in self._made.items():
            programs = [actor.script] if self._facts.authors.is_hand(actor) else [actor.script, actor.tool]
            for program in programs:
                if program and not self._facts.knowledge.has("interpreter", basename(program)):
                    found[program] += (it for it in paths if not (self._litter.bars(it) or places.is_working_place(it)))
        return found

    @cached_property
    def written_by(self) -> dict[str, list[str]]:
        """What each unit wrote while the agent worked."""
        found = defaultdict(list)
        for path in self._facts.edits if self._facts.watch else ():
            if self._facts.authors.party(path) == "service" and not self._litter.bars(path):
                for unit in self._facts.authors.units(path):
                    found[unit].append(path)
        return found
