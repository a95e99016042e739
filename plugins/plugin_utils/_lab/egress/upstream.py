"""The proxy's outer side: look a name up once, have the addresses checked, and connect to those."""

from __future__ import annotations

import asyncio
import os
import socket
import ssl
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from ipaddress import ip_address
from urllib.parse import urljoin

import h11

from .peer import BROKEN, CHUNK, Peer
from .routes import Routes
from .rules import Reach, Rules
from .urls import Address, Url

Headers = list[tuple[bytes, bytes]]

_CONNECT_SECONDS = 20
_MOST_REDIRECTS = 8
_NEXT_ADDRESS_SECONDS = 0.25


class UpstreamError(Exception):
    """The lab allowed it, but the server, or the way there, failed. The message holds no login."""


class ProxyError(UpstreamError):
    """The company proxy is out of reach or refuses our login, whatever was asked of it."""


@contextmanager
def blaming(who: str, kind: type[UpstreamError] = UpstreamError) -> Iterator[None]:
    try:
        yield
    except BROKEN as error:
        raise kind(f"{who}: {explain(error)}") from error


class Upstream:
    """The connection that one connection of a node uses outwards. It is kept while the server stays the same."""

    def __init__(self, routes: Routes, rules: Rules) -> None:
        self._routes = routes
        self._rules = rules
        self._peer: Peer | None = None
        self._checked_for: tuple[object, Reach] | None = None

    def close(self) -> None:
        if self._peer:
            self._peer.abort()
        self._peer = None

    def shows_login_to_proxy(self, url: Url) -> bool:
        proxy = self._routes.proxy_for(url)
        return bool(proxy and proxy.login and url.scheme == "http")

    async def request(
        self, method: bytes, url: Url, reach: Reach, headers: Headers, body: AsyncIterator[h11.Data] | None = None
    ) -> tuple[h11.Response, Peer]:
        """Send a request. The response's body is then read from the peer."""
        proxy = self._routes.proxy_for(url) if url.scheme == "http" else None
        headers = [(b"Host", url.authority.encode()), *headers, *_login(b"Proxy-Authorization", proxy)]
        request = h11.Request(
            method=method, target=str(url) if proxy else url.target, headers=headers + _login(b"Authorization", url)
        )
        response = None
        # A server may close an idle connection at any moment, so reuse one only for what can be sent again.
        repeatable = body is None and method in (b"GET", b"HEAD")
        if (peer := self._peer) and repeatable and self._checked_for == (url.origin, reach) and peer.recycle():
            with blaming(url.authority), suppress(ConnectionError, ssl.SSLError, h11.ProtocolError):
                response = await _exchange(peer, request, None)
        if response is None or peer is None:
            peer = await self.connect(url, reach, tunnel=url.scheme == "https")
            with blaming(url.authority):
                if url.scheme == "https":
                    await peer.writer.start_tls(self._routes.tls, server_hostname=url.host)
                self._checked_for = (url.origin, reach)
                response = await _exchange(peer, request, body)
        if proxy and response.status_code == 407:
            raise ProxyError(_proxy_refusal(proxy, 407))
        return response, peer

    async def ask_mirror(self, method: bytes, mirror: Url, headers: Headers) -> tuple[h11.Response, Peer]:
        """Follow redirects here, since the node may not reach where they lead."""
        url, reach = mirror, Reach.CONTROLLER
        for _ in range(_MOST_REDIRECTS + 1):
            response, server = await self.request(method, url, reach, headers)
            location = dict(response.headers).get(b"location")
            if response.status_code not in (301, 302, 303, 307, 308) or not location:
                break
            try:
                target = Url.parse(urljoin(str(url), location.decode(errors="replace")))
            except ValueError:
                raise UpstreamError(f"{url.authority} redirects to something that is no HTTP URL") from None
            reach = self._rules.redirect_reach(mirror, url, target)
            url = replace(target, login=mirror.login) if target.origin == mirror.origin else target
        else:
            raise UpstreamError(f"{mirror.authority} redirects more than {_MOST_REDIRECTS} times")
        if response.status_code in (401, 407):
            problem = "rejected the login" if url.login else "wants a login"
            if self.shows_login_to_proxy(url):  # Some proxies answer 401 too.
                problem = f"or the proxy {problem}; see aftermath_egress.upstream and"
            else:
                problem += "; see"
            raise UpstreamError(f"{url.authority} {problem} aftermath_mirrors")
        return response, server

    async def connect(self, url: Url, reach: Reach, *, tunnel: bool) -> Peer:
        """Open a connection to the server or to its proxy; with `tunnel`, through that proxy."""
        self.close()
        self._checked_for = None
        proxy = self._routes.proxy_for(url)
        if not proxy:
            with blaming(url.authority):
                addresses = await _resolve(url.host)
                self._rules.check_addresses(url, reach, addresses)
                self._peer = await _dial(addresses, url.port)
            return self._peer
        if reach is not Reach.CONTROLLER:
            addresses = []
            with suppress(OSError):  # Often only the company proxy can look up outside names.
                addresses = await _resolve(url.host)
            self._rules.check_addresses(url, reach, addresses)
        with blaming(f"the proxy {proxy.endpoint}", ProxyError):
            self._peer = peer = await _dial(await _resolve(proxy.host), proxy.port)
            if proxy.scheme == "https":
                await peer.writer.start_tls(self._routes.tls, server_hostname=proxy.host)
        if tunnel:
            with blaming(f"the proxy {proxy.endpoint}"):
                headers = [(b"Host", url.endpoint.encode()), *_login(b"Proxy-Authorization", proxy)]
                response = await _exchange(peer, h11.Request(method="CONNECT", target=url.endpoint, headers=headers))
                if response.status_code >= 300:
                    kind = ProxyError if response.status_code == 407 else UpstreamError
                    raise kind(_proxy_refusal(proxy, response.status_code))
                peer.restart()
        return self._peer


async def _exchange(peer: Peer, request: h11.Request, body: AsyncIterator[h11.Data] | None = None) -> h11.Response:
    await peer.send(request)
    if body:
        async for data in body:
            await peer.send(data)
    await peer.send(h11.EndOfMessage())
    return await peer.response()


async def _resolve(host: str) -> list[Address]:
    async with asyncio.timeout(_CONNECT_SECONDS):
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


async def _dial(addresses: Sequence[Address], port: int) -> Peer:
    """Race the addresses with a head start each, since IPv6 that drops packets is common."""
    waiting = list(addresses)
    attempts: set[asyncio.Task[tuple[asyncio.StreamReader, asyncio.StreamWriter]]] = set()
    failure: BaseException = ConnectionError("no address")
    try:
        async with asyncio.timeout(_CONNECT_SECONDS):
            while waiting or attempts:
                if waiting:
                    attempts.add(asyncio.create_task(asyncio.open_connection(str(waiting.pop(0)), port, limit=CHUNK)))
                patience = _NEXT_ADDRESS_SECONDS if waiting else None
                done, _ = await asyncio.wait(attempts, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
                for attempt in done:
                    attempts.remove(attempt)
                    if (error := attempt.exception()) is None:
                        return Peer(h11.CLIENT, *attempt.result())
                    failure = error
        raise failure
    finally:
        for attempt in attempts:
            if not attempt.cancel() and not attempt.exception():
                attempt.result()[1].close()


def _login(header: bytes, url: Url | None) -> Headers:
    return [(header, url.authorization)] if url and url.authorization else []


def _proxy_refusal(proxy: Url, status: int) -> str:
    if status not in (401, 407):
        return f"the proxy {proxy.endpoint} answered {status}"
    problem = "rejected the login" if proxy.login else "wants a login"
    return f"the proxy {proxy.endpoint} {problem}; see aftermath_egress.upstream"


def explain(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}); see aftermath_egress.ca"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason})"
    if isinstance(error, TimeoutError):
        return "no answer in time"
    if isinstance(error, socket.gaierror):
        return "the name does not resolve"
    if isinstance(error, OSError):
        return os.strerror(error.errno) if error.errno else str(error) or "the connection was lost"
    return "its answer is cut off or not valid HTTP"
