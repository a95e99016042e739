"""Deciding, for each request of one connection, whether its failure would be an outage or the node's own affair."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from functools import partial

from .outages import Asking, Outages
from .routes import Routes
from .rules import Reach, RefusedError, Rules
from .upstream import ProxyError, Upstream, UpstreamError
from .urls import Url

_CONTROL_SECONDS = 15
# These ask only for what an index has named.
_PACKAGE_MANAGER = re.compile(rb"APT-HTTP|libdnf|urlgrabber|ZYpp|libfetch|apk-tools")


@dataclass(frozen=True)
class _Watched:
    outages: Outages
    asking: Asking
    server_is_given: bool
    """False: the node chose the server, and only the company proxy is watched."""
    control: Callable[[], Awaitable[bool]] | None


class Watch:
    def __init__(
        self, node: str, outages: Outages | None, mirrors: Sequence[tuple[Url, Url]], routes: Routes, rules: Rules
    ) -> None:
        """Without `outages` nothing is watched."""
        self._outages, self._mirrors, self._routes, self._rules = outages, mirrors, routes, rules
        self._node = node
        self._current: _Watched | None = None
        self._on_success: tuple[str, Url] | None = None

    def mirror(self, url: Url, real: Url, user_agent: bytes) -> None:
        seen, root = next(pair for pair in self._mirrors if url.below(pair[0]) is not None)
        asking = Asking(self._node, str(url), _name_of(seen), bool(_PACKAGE_MANAGER.search(user_agent)))
        self._begin(asking, partial(self._mirror_fails, seen, root))
        self._on_success = asking.source, real

    def other(self, url: Url, reach: Reach, *, tunnel: bool) -> None:
        source, entry = f"The listed server {url.endpoint}", self._rules.listing(url)
        # A bare name opens two ports, of which the server may have only one.
        if entry and self._outages and (len(entry.ports) == 1 or source in self._outages.known_good):
            root = entry.prefix or replace(url, path="/", query="")
            self._begin(Asking(self._node, str(url), source), partial(self._server_fails, root, reach, tunnel))
        elif proxy := self._routes.proxy_for(url):
            behind = [pair for pair in self._mirrors if self._routes.proxy_for(pair[1]) == proxy]
            control = partial(self._mirror_fails, *behind[0]) if behind else None
            self._begin(Asking(self._node, str(url), f"The proxy {proxy.endpoint}"), control, server_is_given=False)
        if entry:
            self._on_success = source, url

    def awaiting(self) -> AbstractContextManager[None]:
        it = self._current
        return it.outages.awaiting(it.asking) if it and it.server_is_given else nullcontext()

    def answered(self, status: int) -> None:
        if self._outages and self._on_success and status < 300:
            source, url = self._on_success
            self._outages.known_good[source] = url
        if not (it := self._current):
            return
        if not _is_failure(status):
            it.outages.answered(it.asking)
        elif it.control:
            it.outages.failed(it.asking, status, f"status {status}", it.control)

    def failed(self, error: UpstreamError) -> None:
        if (it := self._current) and (it.control or isinstance(error, ProxyError)):
            it.outages.failed(it.asking, 0, str(error), None if isinstance(error, ProxyError) else it.control)

    def end(self) -> None:
        if it := self._current:
            it.outages.end(it.asking)
        self._current = self._on_success = None

    def _begin(
        self, asking: Asking, control: Callable[[], Awaitable[bool]] | None, *, server_is_given: bool = True
    ) -> None:
        if self._outages:
            self._current = _Watched(self._outages, asking, server_is_given, control)
            self._outages.begin(asking)

    async def _mirror_fails(self, seen: Url, root: Url) -> bool:
        url = self._outages.known_good.get(_name_of(seen), root) if self._outages else root

        async def ask(upstream: Upstream) -> int:
            return (await upstream.ask_mirror(b"GET", url, []))[0].status_code

        return await self._fails(ask)

    async def _server_fails(self, root: Url, reach: Reach, tunnel: bool) -> bool:
        """Only its root is asked for: to repeat a node's request could have an effect."""

        async def ask(upstream: Upstream) -> int:
            if tunnel:
                await upstream.connect(root, reach, tunnel=True)
                return 200
            return (await upstream.request(b"GET", root, reach, []))[0].status_code

        return await self._fails(ask)

    async def _fails(self, ask: Callable[[Upstream], Awaitable[int]]) -> bool:
        with closing(Upstream(self._routes, self._rules)) as upstream:
            try:
                return _is_failure(await asyncio.wait_for(ask(upstream), _CONTROL_SECONDS))
            except RefusedError:
                return False
            except (UpstreamError, TimeoutError):
                return True


def _name_of(mirror: Url) -> str:
    return f"The mirror {mirror.authority}"


def _is_failure(status: int) -> bool:
    return status >= 500 or status in (408, 429)
