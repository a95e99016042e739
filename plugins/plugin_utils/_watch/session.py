"""Watching the nodes of one trial: for authors during the handover, and for use after it."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count

from .._lab.provider import Node
from .._model.errors import NodeUnreachableError
from .._model.knowledge import Knowledge
from .._model.run import RunFolder
from .._model.trace import Command, read_events
from .listener import NodeListener


class Watching:
    def __init__(self, nodes: Mapping[str, Node], run: RunFolder) -> None:
        self._nodes, self._run, self._numbers = nodes, run, count()
        records = run.read_trial().nodes
        self._listeners = {
            name: NodeListener(Knowledge.of(records[name].knowledge), sees_boots=node.watches_boots)
            for name, node in nodes.items()
        }

    async def start(self) -> None:
        await asyncio.gather(*(self._start(name) for name in self._nodes))

    async def turn_to_use(self) -> None:
        commands = {it.id: it for it in read_events(self._run.trace_file) if isinstance(it, Command)}.values()
        ran = [it for it in commands if it.status == "exited" and it.door != "sftp"]
        await self._catch_up({name: [str(it.id) for it in ran if it.node == name] for name in self._nodes})
        for listener in self._listeners.values():
            listener.events.handing_over = False
        self._store(saw_jobs=False)

    def label_for(self, job: str) -> str:
        label = f"job{next(self._numbers)}"
        for listener in self._listeners.values():
            listener.events.jobs[label] = job
        return label

    async def before_power_cut(self, node: str) -> None:
        if node in self._listeners:
            await self._listeners[node].let_go()

    async def finish(self, *, saw_jobs: bool) -> None:
        await self._catch_up({})
        self._store(saw_jobs=saw_jobs)
        for listener in self._listeners.values():
            listener.end()

    async def _start(self, name: str) -> None:
        with suppress(NodeUnreachableError):
            return await self._nodes[name].watch(self._listeners[name])
        return self._listeners[name].fail("the node did not answer")

    async def _catch_up(self, labels: Mapping[str, Iterable[str]]) -> None:
        for name, node in self._run.read_trial().nodes.items():
            if node.down and name in self._listeners:
                self._listeners[name].end()
        await asyncio.gather(*(it.catch_up(labels.get(name, ())) for name, it in self._listeners.items()))

    def _store(self, *, saw_jobs: bool) -> None:
        for name, listener in self._listeners.items():
            listener.record(saw_jobs=saw_jobs).write(self._run.watch_file(name))
