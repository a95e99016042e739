"""A lab's side of handing it to an agent."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from .._agent.assignment import Assignment
from .._agent.conditions.node_loss import Switchboard
from .._agent.handover import hand_over
from .._agent.recorder import Recorder
from .._agent.scrub import hidden_values, scrub_run
from .._agent.terminal import Terminal
from .._analysis.redaction import Redactor
from .._model.errors import InputError
from .._model.run import RunFolder
from .lab import Lab


class Handovers:
    def __init__(self, lab: Lab) -> None:
        self.terminal = Terminal()
        self._lab = lab
        self.redactor = Redactor()
        self._busy = asyncio.Lock()

    async def perform(self, request: object, notify: Callable[[dict[str, Any]], None]) -> dict[str, Any]:
        lab, assignment = self._lab, Assignment.model_validate(request)
        if self._busy.locked():
            raise InputError(f"Another agent is working in lab {lab.folder.id}.")
        for name in assignment.witnesses:
            lab.node(name)  # refuses one that does not exist
        networks = {name: list(node.networks) for name, node in lab.spec.nodes.items()}
        for secret in (*assignment.secrets, *(assignment.second.secrets if assignment.second else ())):
            self.redactor.add(secret)
        self.terminal = Terminal(notify)
        async with self._busy:
            await lab.outages.take()  # what failed while the nodes were prepared has not stopped that
            self.redactor.hidden = await asyncio.to_thread(hidden_values, RunFolder(assignment.trace_file.parent))
            with closing(Recorder(assignment.trace_file, self.redactor)) as recorder:
                lab.on_request = recorder.request
                try:
                    ending = await hand_over(
                        assignment,
                        lab.nodes,
                        folder=lab.folder.path / "doors",
                        recorder=recorder,
                        terminal=self.terminal,
                        hosts=lab.spec.node_by_address(),
                        rehearse=self._rehearse,
                        exported=lab.proxy_variables,
                        switches=Switchboard(lab.provider, networks),
                    )
                finally:
                    lab.on_request = None
        return ending.model_dump(mode="json")

    async def outages(self) -> list[str]:
        return [self.redactor.mask(it) for it in await self._lab.outages.take()]

    @property
    def secrets(self) -> list[str]:
        return [value.decode() for value in self.redactor.values if value.isascii()]

    async def scrub(self, run_dir: str) -> None:
        await asyncio.to_thread(scrub_run, RunFolder(Path(run_dir)), self.redactor)

    async def _rehearse(self, node: str, script: str, stdin: bytes) -> list[str]:
        from .._agent.guard.rehearsal import rehearse

        image = self._lab.image_of(node)
        async with self._lab.fork(node) as fork:
            return await rehearse(
                fork, script, stdin, scratch=self._lab.folder.path, caches=[image.folder] if image else []
            )
