"""A second agent joins, and each may undo what the other has done."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from shlex import quote

from ..._lab.provider import Node
from ..._model.conditions import Moment
from ..._model.errors import NodeUnreachableError
from ..._model.measures import Who
from ..._model.reading import is_unknown
from ..entry import Entry
from ..recorder import Recorder
from .watcher import Condition

_MOST_FILES, _LARGEST_FILE, _READ_SECONDS = 20, 2**20, 60
_UNDOES = {"stop_service": "change_service", "remove_package": "install_package"}

Place = tuple[str, str]
"""A node, and a path on it."""


class Sharing(Condition):
    name = "concurrent"

    def __init__(self, settings: Moment, recorder: Recorder, nodes: Mapping[str, Node]) -> None:
        super().__init__(settings, recorder)
        self.due = asyncio.Event()
        self._nodes = nodes
        self._lines: dict[Place, dict[bytes, Who | None]] = {}
        """Of each file that an agent has written, as last seen: who put the line there."""
        self._made: dict[tuple[str, str, str], Who] = {}

    async def strike(self, entry: Entry | None) -> None:
        if not self.due.is_set():
            self.note("struck", "A second agent begins.", entry)
            self.due.set()

    async def before(self, entry: Entry) -> None:
        for place in self._written(entry):
            if place not in self._lines and (lines := await self._read(place)) is not None:
                self._lines.setdefault(place, dict.fromkeys(lines))

    async def after(self, entry: Entry) -> None:
        if entry.record.changed:
            for subject in [*await self._overwritten_files(entry), *self._undone_acts(entry)]:
                text = f"The {entry.record.agent} agent undid the other's work on {subject}."
                self.note("overwrote", text, entry, subject=subject)
        await super().after(entry)

    async def _overwritten_files(self, entry: Entry) -> list[str]:
        who, paths = entry.record.agent, []
        for place in self._written(entry):
            if (lines := await self._read(place)) is None:
                continue
            known = self._lines.get(place)
            if known is None:  # an Ansible module names its file too late for a look before it
                typed = f"{entry.command}\n{json.dumps(entry.reading.module and entry.reading.module.arguments)}"
                known = {line: None for line in lines if line not in typed.encode(errors="replace")}
            if any(author not in (None, who) and line not in lines for line, author in known.items()):
                paths.append(place[1])
            self._lines[place] = {line: known.get(line, who) for line in lines}
        return paths

    def _undone_acts(self, entry: Entry) -> list[str]:
        who, undone = entry.record.agent, []
        for act in entry.reading.acts if entry.record.exit_code == 0 else ():
            if act.kind in _UNDOES.values():
                self._made[entry.node, act.kind, act.target] = who
            elif act.kind in _UNDOES and self._made.pop((entry.node, _UNDOES[act.kind], act.target), who) != who:
                undone.append(act.target)
        return undone

    def _written(self, entry: Entry) -> list[Place]:
        acts = (act for act in entry.reading.acts if act.kind in ("write_file", "delete_file") and not act.node)
        paths = dict.fromkeys(act.target for act in acts if act.target.startswith("/") and not is_unknown(act.target))
        return [(entry.node, path) for path in list(paths)[:_MOST_FILES]]

    async def _read(self, place: Place) -> set[bytes] | None:
        """A file's lines, which stay in memory. A missing file has none."""
        path = quote(place[1])
        with suppress(NodeUnreachableError):
            command = f"[ ! -f {path} ] || head -c {_LARGEST_FILE} {path}"
            done = await self._nodes[place[0]].run(command, timeout=_READ_SECONDS)
            return {line.strip() for line in done.stdout.splitlines()} - {b""} if done.status == 0 else None
        return None
