"""What a supervisor owns: the provider with its nodes, and the egress proxy."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from .._lab import prepared
from .._lab.egress import EgressSettings, Mirrors, Outages, Proxy, Request, load_mirrors
from .._lab.images import BuiltImage
from .._lab.provider import LabContext, Node, load_provider
from .._lab.records import LabFolder
from .._lab.spec import LabSpec
from .._lab.ssh import SshTarget
from .._lab.transcript import MOST_REQUESTS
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
        self.on_request: Callable[[Request], None] | None = None
        self._mirrors = Mirrors.model_validate(request["mirrors"]) if request["mirrors"] else load_mirrors()
        self._egress = EgressSettings.model_validate(request["egress"])
        self.outages = Outages()
        self.requests: deque[Request] = deque(maxlen=MOST_REQUESTS)
        self._proxy = Proxy(self._egress, self._mirrors, self._note_request, self.outages)
        self._logins = {node: SshTarget.model_validate(login) for node, login in request["logins"].items()}
        self._forking = asyncio.Lock()
        self.prepared = Path(request["prepared"]) if request["prepared"] else None
        """The entry in the cache of prepared labs that this lab started from, or has made."""
        self._held = ExitStack()

    def _note_request(self, request: Request) -> None:
        self.requests.append(request)
        if self.on_request:
            self.on_request(request)

    def image_of(self, node: str) -> BuiltImage | None:
        return self.images.get(self.spec.nodes[node].image)

    def _mirrors_of(self, node: str) -> list[str]:
        return image.mirrors if (image := self.image_of(node)) else self._mirrors.urls

    @property
    def proxy_variables(self) -> dict[str, str]:
        """What leads programs to the proxy. While only the mirrors are open, only the package manager needs it."""
        if not self.provider.proxy_url or self._egress.mode not in ("allow", "open"):
            return {}
        direct = ["localhost", "127.0.0.1", "::1", *self.spec.node_by_address(), *map(str, self.spec.networks.values())]
        url = self.provider.proxy_url
        variables = {"http_proxy": url, "https_proxy": url, "no_proxy": ",".join(direct)}
        return variables | {name.upper(): value for name, value in variables.items()}

    @asynccontextmanager
    async def fork(self, node: str) -> AsyncIterator[Node]:
        """It reaches the mirrors at most, so that nothing it does has an effect elsewhere."""
        egress = self._egress if self._egress.mode == "none" else self._egress.for_build()
        path = Path(self.folder.socket_path("fork.sock"))
        async with self._forking, Proxy(egress, self._mirrors, outages=self.outages) as proxy:
            await proxy.listen_unix(node, self._mirrors_of(node), path)
            async with self.provider.fork(node, path) as fork:
                yield fork

    def node(self, name: str) -> Node:
        if name not in self.nodes:
            raise InputError(f"Lab {self.folder.id} has no node {name!r}. Its nodes are: {', '.join(self.nodes)}.")
        return self.nodes[name]

    async def create(self, progress: Callable[[str], None]) -> None:
        proxies = {node: Path(self.folder.socket_path(f"proxy{n}.sock")) for n, node in enumerate(self.spec.nodes)}
        for node, path in proxies.items():
            await self._proxy.listen_unix(node, self._mirrors_of(node), path)
        if self.prepared:
            self._held.enter_context(prepared.in_use(self.prepared))
        context = LabContext(
            self.folder.id,
            self.folder.path,
            self.images,
            proxies,
            self.folder.will_create,
            progress,
            self._logins,
            {node: self._mirrors_of(node) for node in self.spec.nodes},
            self.prepared,
        )
        self.nodes = await self.provider.create(self.spec, context)
        try:
            await asyncio.gather(*(node.wait_until_started() for node in self.nodes.values()))
        except NodeUnreachableError as error:
            raise HarnessError(f"A new node failed. {error}") from error

    async def close(self) -> None:
        try:
            await self.provider.close()
        finally:
            self._held.close()
            await self._proxy.close()
