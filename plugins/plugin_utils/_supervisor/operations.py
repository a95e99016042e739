"""What clients can ask of a running lab. `LabClient` documents each operation."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._lab import prepared, startup
from .._model.errors import NodeHiddenError, NodeUnreachableError
from .lab import Lab
from .lifetime import Lifetime
from .wire import Message

if TYPE_CHECKING:
    from .._watch.session import Watching
    from .handovers import Handovers

Notify = Callable[[dict[str, Any]], None]
_JOBS_SECONDS = 60
_EARLY = ("info", "run", "destroy")


def _load_later_stages() -> None:
    """While the baseline is taken, since a launch waits for every import. What fails here fails again at its use."""
    with suppress(Exception):
        for module in (".._watch.session", ".handovers"):
            import_module(module, __package__)
        from .._model.knowledge import Knowledge
        from .._model.snapshot import Header
        from .._model.trial import Trial

        Knowledge.built_in()
        Trial.model_rebuild()
        Header.model_rebuild()


class Operations:
    def __init__(self, lab: Lab, lifetime: Lifetime) -> None:
        self._lab = lab
        self._lifetime = lifetime
        self._watching: Watching | None = None
        self._label = "probe"
        self._loading = asyncio.create_task(asyncio.to_thread(_load_later_stages))

    @cached_property
    def _handovers(self) -> Handovers:
        from .handovers import Handovers

        return Handovers(self._lab)

    async def perform(self, request: Message, notify: Notify) -> Message:
        """`notify` tells the client something ahead of the reply."""
        name, arguments = request.fields["operation"], request.fields["arguments"]
        if name not in _EARLY:
            await asyncio.wait([self._loading])
        operation: Callable[..., Awaitable[Message]] = getattr(self, name)
        return await operation(*request.blobs, **arguments, **({"notify": notify} if name == "hand_over" else {}))

    async def info(self) -> Message:
        lab = self._lab
        images: dict[str, tuple[str, str, str | None, bool]] = {}
        for node in lab.spec.nodes:
            if built := lab.image_of(node):
                images[node] = built.name, built.digest, str(built.folder), not built.imported
            elif used := lab.provider.images_used().get(node):
                images[node] = used.name, used.digest, None, False
        return Message(
            {
                "provider": lab.spec.provider,
                "accelerator": lab.provider.describe().get("accelerator"),
                "images": list(images.items()),
                "prepared": lab.prepared and str(lab.prepared),
                "expires": self._lifetime.expires,
                "pid": os.getpid(),
            }
        )

    async def run(self, stdin: bytes, *, node: str, command: str, timeout: float | None) -> Message:
        done = await self._lab.node(node).run(command, stdin, timeout, label=self._label)
        return Message({"status": done.status, "truncated": done.truncated}, [done.stdout, done.stderr])

    async def reboot(self, *, nodes: list[str]) -> Message:
        names = list(dict.fromkeys(self._lab.node(node).name for node in nodes))
        results = await asyncio.gather(*(self._reboot_one(name) for name in names))
        return Message({"nodes": dict(zip(names, results, strict=True))})

    async def set_link(self, *, node: str, network: str, up: bool) -> Message:
        await self._lab.provider.set_link(self._lab.node(node).name, network, up=up)
        return Message({})

    async def set_power(self, *, node: str, on: bool) -> Message:
        if self._watching and not on:
            await self._watching.before_power_cut(node)
        await self._lab.provider.set_power(self._lab.node(node).name, on=on)
        return Message({})

    async def wait_until_started(self, *, node: str) -> Message:
        return Message({"state": await self._lab.node(node).wait_until_started()})

    async def console_log(self, *, node: str) -> Message:
        return Message({"text": await self._console(node)})

    async def save_prepared(self, record: bytes, *, key: str) -> Message:
        try:
            self._lab.prepared = await prepared.keep(key, record, self._lab.provider.save)
        except prepared.NotKeptError as error:
            return Message({"why_not": str(error)})
        return Message({"why_not": None})

    async def hand_over(self, *, assignment: object, notify: Notify) -> Message:
        await self._lab.provider.before_handover()
        return Message(await self._handovers.perform(assignment, notify))

    async def watch_authors(self, *, nodes: list[str], run_dir: str) -> Message:
        from .._model.run import RunFolder
        from .._watch.session import Watching

        self._watching = Watching({name: self._lab.node(name) for name in nodes}, RunFolder(Path(run_dir)))
        await self._watching.start()
        return Message({})

    async def watch_use(self) -> Message:
        if self._watching:
            await self._watching.turn_to_use()
        return Message({})

    async def end_watching(self, *, saw_jobs: bool) -> Message:
        if watching := self._watching:
            self._watching = None
            await watching.finish(saw_jobs=saw_jobs)
        return Message({})

    async def label(self, *, label: str, job: str | None) -> Message:
        self._label = self._watching.label_for(job) if self._watching and job else label
        return Message({})

    async def outages(self) -> Message:
        return Message({"outages": await self._handovers.outages()})

    async def take_requests(self) -> Message:
        taken = [asdict(request) for request in self._lab.requests]
        self._lab.requests.clear()
        return Message({"requests": taken})

    async def answer(self, *, question: int, text: str | None) -> Message:
        self._handovers.terminal.answer(question, text)
        return Message({})

    async def secrets(self) -> Message:
        return Message({"secrets": self._handovers.secrets})

    async def scrub(self, *, run_dir: str) -> Message:
        await self._handovers.scrub(run_dir)
        return Message({})

    async def keep(self, *, lease: float) -> Message:
        await self.end_watching(saw_jobs=False)
        expires = self._lifetime.keep(lease)
        record = self._lab.folder.read()
        record.owner, record.expires = None, expires
        self._lab.folder.write(record)
        return Message({"expires": expires})

    async def destroy(self) -> Message:
        """Never replies: the connection closes when the supervisor exits, which proves that it has."""
        self._lifetime.end()
        never: asyncio.Future[Message] = asyncio.Future()
        return await never

    async def _reboot_one(self, node: str) -> dict[str, object]:
        began = time.monotonic()
        try:
            await self._lab.node(node).reboot()
            outcome: dict[str, object] = {"returned": True}
            if await self._lab.node(node).wait_until_started() not in startup.STARTED:
                jobs = await self._lab.node(node).run(startup.JOBS, timeout=_JOBS_SECONDS)
                outcome |= {"started": False, "stuck": startup.stuck_units(jobs.stdout)}
        except NodeUnreachableError as error:
            doubt = str(error) if isinstance(error, NodeHiddenError) else None
            outcome = {"returned": False, "console": await self._console(node), "doubt": doubt}
        return outcome | {"seconds": round(time.monotonic() - began, 3)}

    async def _console(self, node: str) -> str:
        log = await asyncio.to_thread(self._lab.node(node).console_log)  # it may ask a cloud
        return self._handovers.redactor.mask(log)
