"""What clients can ask of a running lab. `LabClient` documents each operation."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .._model.errors import InputError, NodeUnreachableError
from .lab import Lab
from .lifetime import Lifetime
from .wire import Message


class Operations:
    def __init__(self, lab: Lab, lifetime: Lifetime) -> None:
        self._lab = lab
        self._lifetime = lifetime
        self._handover = asyncio.Lock()

    async def perform(self, request: Message) -> Message:
        operation: Callable[..., Awaitable[Message]] = getattr(self, request.fields["operation"])
        return await operation(*request.blobs, **request.fields["arguments"])

    async def info(self) -> Message:
        lab = self._lab
        images = {name: lab.images[node.image] for name, node in lab.spec.nodes.items()}
        return Message(
            {
                "provider": lab.spec.provider,
                "accelerator": lab.provider.describe().get("accelerator"),
                "images": [(node, (image.name, image.digest, str(image.folder))) for node, image in images.items()],
                "expires": self._lifetime.expires,
                "pid": os.getpid(),
            }
        )

    async def run(self, stdin: bytes, *, node: str, command: str, timeout: float | None) -> Message:
        done = await self._lab.node(node).run(command, stdin, timeout)
        return Message({"status": done.status, "truncated": done.truncated}, [done.stdout, done.stderr])

    async def reboot(self, *, nodes: list[str]) -> Message:
        names = list(dict.fromkeys(self._lab.node(node).name for node in nodes))
        results = await asyncio.gather(*(self._reboot_one(name) for name in names))
        return Message({"nodes": dict(zip(names, results, strict=True))})

    async def wait_until_started(self, *, node: str) -> Message:
        return Message({"state": await self._lab.node(node).wait_until_started()})

    async def console_log(self, *, node: str) -> Message:
        return Message({"text": self._console(node)})

    async def hand_over(
        self,
        *,
        agent: str,
        settings: dict[str, Any],
        instruction: str,
        timeout: float,
        trace_file: str,
        witnesses: list[str],
    ) -> Message:
        # Imported here, as is redaction below, because a launch waits for every import at the top.
        from .._agent.agents import load_agent
        from .._agent.gateway import Gateway
        from .._agent.handover import hand_over

        if self._handover.locked():
            raise InputError(f"Another agent is working in lab {self._lab.folder.id}.")
        async with self._handover:
            adapter = load_agent(agent, settings)
            hidden = [self._lab.node(name) for name in witnesses]
            nodes = {name: node for name, node in self._lab.nodes.items() if node not in hidden}
            return Message(asdict(await hand_over(adapter, instruction, Gateway(nodes, Path(trace_file)), timeout)))

    async def keep(self, *, lease: float) -> Message:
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
        started = time.monotonic()
        try:
            await self._lab.node(node).reboot()
        except NodeUnreachableError:
            return {"returned": False, "seconds": time.monotonic() - started, "console": self._console(node)}
        return {"returned": True, "seconds": time.monotonic() - started}

    def _console(self, node: str) -> str:
        from .._analysis.redaction import redact

        return redact(self._lab.node(node).console_log())
