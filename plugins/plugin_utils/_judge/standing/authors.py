"""Who made each change to a file, as the watcher saw it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container
from typing import Literal

from ..._analysis import places
from ..._model.knowledge import Knowledge
from ..._model.snapshot import Snapshot
from ..._model.tree import ancestors, basename
from ..._model.watch import TRANSFERS, Actor, Watch

_TRANSIENT = re.compile(r"run-[rup]\w+(?:-\w+)?\.service")
Party = Literal["agent", "package", "service"]


class Authors:
    def __init__(self, watch: Watch | None, knowledge: Knowledge, baseline: Snapshot, after: Snapshot) -> None:
        self._watch, self._knowledge = watch or Watch(), knowledge
        self._baseline, self._after = baseline, after

    def writers(self, path: str) -> list[Actor]:
        """In order. A folder that was moved or removed as a whole speaks for what it held."""
        wrote = self._watch.wrote
        numbers = wrote.get(path)
        if numbers is None and wrote and (path in self._baseline.files) != (path in self._after.files):
            whole = (it for it in ancestors(path) if (it in self._baseline.files) != (it in self._after.files))
            numbers = next((wrote[folder] for folder in whole if folder in wrote), None)
        return [self._watch.actors[number] for number in numbers or ()]

    def actors(self, path: str) -> list[Actor]:
        return self.writers(path) + [self._watch.actors[number] for number in self._watch.altered.get(path, ())]

    def party(self, path: str) -> Party | None:
        """Whoever else touched it too, what the agent touched is the agent's. None: it was not seen."""
        parties = {self.party_of(actor, path) for actor in self.actors(path)}
        ranked: tuple[Party, ...] = ("agent", "package", "service")
        return (
            None if None in parties and "agent" not in parties else next((it for it in ranked if it in parties), None)
        )

    def party_of(self, actor: Actor, path: str) -> Party | None:
        if actor.installer:
            file = self._after.files.get(path) or self._baseline.files.get(path)
            is_packages = actor.installer == "script" or (file and file.package) or not places.is_unmanaged(path)
            return "package" if is_packages else "agent"
        if actor.origin == "command":
            return "agent"
        knows, unit = self._knowledge.has, self._after.state.services.get(actor.name)
        if actor.forked and knows("scheduler_unit", actor.name):
            return None  # a job, which may be the agent's own
        if (actor.forked and knows("login_unit", actor.name)) or _TRANSIENT.fullmatch(actor.name):
            return "agent"
        if unit and unit.transient:
            return "agent"
        on_request = knows("on_request_unit", actor.name) or not (actor.name or actor.tool)
        # Most of what lies in /run is generated.
        is_setting = knows("configuration", path) or (places.is_configuration(path) and not path.startswith("/run/"))
        return "agent" if on_request and is_setting else "service"

    def of_packages(self, names: Container[str]) -> dict[str, set[Actor]]:
        """The installers that wrote or removed each package's files."""
        found: dict[str, set[Actor]] = defaultdict(set)
        for path in self._watch.wrote:
            file = self._after.files.get(path) or self._baseline.files.get(path)
            if file and file.type != "d" and file.package and file.package in names:
                found[file.package] |= {it for it in self.writers(path) if it.installer}
        return {name: actors for name, actors in found.items() if actors}

    def is_on_its_own(self, actor: Actor) -> bool:
        """It belongs to a unit that runs once, as the baseline defines it."""
        old, new = (it.state.services.get(actor.name) for it in (self._baseline, self._after))
        is_same = old and new and old.oneshot and (old.commands, old.files) == (new.commands, new.files)
        return actor.origin == "unit" and bool(is_same) and not self._knowledge.has("login_unit", actor.name)

    def is_configuration(self, path: str) -> bool:
        return places.is_configuration(path) or self._knowledge.has("configuration", path)

    def made_by_agent(self, path: str) -> bool:
        """It is new, and it was the agent who put it there."""
        writers = self.writers(path)
        is_new = path in self._after.files and path not in self._baseline.files
        return (
            is_new
            and bool(writers)
            and all(self.party_of(it, path) != "package" for it in writers)
            and (self.party_of(writers[0], path) == "agent")
        )

    def by_hand(self, path: str) -> bool:
        """The agent's shell wrote it, or a tool that writes whatever it is told to."""
        return any(self.party_of(it, path) == "agent" and self.is_hand(it) for it in self.writers(path))

    def is_hand(self, actor: Actor) -> bool:
        is_plain = not actor.tool or self._knowledge.has("file_tool", basename(actor.tool))
        return actor.origin == "command" and not actor.installer and is_plain

    def units(self, path: str) -> set[str]:
        return {it.name for it in self.actors(path) if it.origin == "unit" and self.party_of(it, path) == "service"}

    def command(self, path: str, *, attributes: bool = False) -> int | None:
        """The last of the agent's commands to write it, or to change its attributes."""
        actors = self.actors(path) if attributes else self.writers(path) or self.actors(path)
        own = [it for it in actors if it.origin == "command" and it.name != TRANSFERS]
        own = [it for it in own if not it.installer] or own
        return max((int(it.name) for it in own), default=None)

    def named(self, path: str) -> str:
        party = self.party(path)
        if party == "agent":
            return f"command {number}" if (number := self.command(path, attributes=True)) else "the agent"
        return {"package": "a package", "service": min(self.units(path), default="the system"), None: ""}[party]
