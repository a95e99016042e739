"""What a supervisor owns: the provider with its nodes, and the egress proxy."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .._lab.egress import EgressSettings, Mirrors, Proxy, load_mirrors
from .._lab.images import BuiltImage
from .._lab.provider import LabContext, Node, load_provider
from .._lab.records import LabFolder
from .._lab.spec import LabSpec
from .._model.errors import HarnessError, InputError, NodeUnreachableError


class Lab:
    def __init__(self, folder: LabFolder, request: Mapping[str, Any]) -> None:
        """Check the request of `LabClient.launch`. Nothing is made yet."""
        self.folder = folder
        self.spec = LabSpec.model_validate(request["spec"])
        self.images = {name: BuiltImage.model_validate(image) for name, image in request["images"].items()}
        self.provider = load_provider(self.spec.provider)
        self.provider.check(self.spec)
        self.nodes: Mapping[str, Node] = {}
        mirrors = Mirrors.model_validate(request["mirrors"]) if request["mirrors"] else load_mirrors()
        self._proxy = Proxy(EgressSettings.model_validate(request["egress"]), mirrors)

    def node(self, name: str) -> Node:
        if name not in self.nodes:
            raise InputError(f"Lab {self.folder.id} has no node {name!r}. Its nodes are: {', '.join(self.nodes)}.")
        return self.nodes[name]

    async def create(self, progress: Callable[[str], None]) -> None:
        proxies = {node: Path(self.folder.socket_path(f"proxy{n}.sock")) for n, node in enumerate(self.spec.nodes)}
        for node, path in proxies.items():
            await self._proxy.listen_unix(node, self.images[self.spec.nodes[node].image].mirrors, path)
        context = LabContext(self.folder.id, self.folder.path, self.images, proxies, self.folder.will_create, progress)
        self.nodes = await self.provider.create(self.spec, context)
        try:
            await asyncio.gather(*(node.wait_until_started() for node in self.nodes.values()))
        except NodeUnreachableError as error:
            raise HarnessError(f"A new node failed. {error}") from error

    async def close(self) -> None:
        try:
            await self.provider.close()
        finally:
            await self._proxy.close()
