"""One connection from a node: its requests, answered in order."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from http.client import responses
from typing import BinaryIO, Literal

import h11

from . import packages
from .peer import BROKEN, CHUNK, Peer
from .rules import RefusedError, Rules
from .upstream import Headers, Upstream, UpstreamError, blaming
from .urls import Url
from .watch import Watch

_SKIP_SECONDS = 5
# A mirror drops a version that a newer one replaces, while the index in an image still names it.
_KEPT_WILL_DO = (304, 404, 410)
_HOP_BY_HOP = frozenset(
    b"connection keep-alive proxy-authenticate proxy-authentication-info proxy-authorization proxy-connection te "
    b"trailer upgrade host expect".split()
)
# With a mirror we act under its login, so only what fetching a file needs passes, in either direction.
_TO_MIRROR = frozenset(b"accept cache-control if-modified-since if-none-match if-range pragma range user-agent".split())
_FROM_MIRROR = frozenset(
    b"accept-ranges content-encoding content-length content-range content-type date etag last-modified retry-after "
    b"transfer-encoding".split()
)


@dataclass
class Request:
    """What became of one request."""

    node: str
    method: str
    url: str = ""
    """As the node asked for it, less any login. A tunnel reads `https://host:port/`."""
    status: int = 0
    """What the node was told; 0 if it left before that."""
    outcome: Literal["answered", "refused", "failed"] = "answered"
    """`answered` by the server, with whatever status; `refused` by the lab; or `failed` on the way there."""
    reason: str = ""


class _NodeLeftError(Exception):
    """Raised in place of a connection error where that would be blamed on the server."""


@dataclass
class Session:
    node: str
    client: Peer
    mirrors: Sequence[tuple[Url, Url]]
    rules: Rules
    upstream: Upstream
    report: Callable[[Request], None]
    watch: Watch

    async def run(self) -> None:
        try:
            while isinstance(request := await self.client.receive(), h11.Request):
                await self._answer(request)
                await self._skip_body()
                if not self.client.recycle():
                    break
        except h11.RemoteProtocolError:
            with suppress(*BROKEN):
                await self._say(Request(self.node, ""), 400, "Not a valid HTTP request")
        except (*BROKEN, _NodeLeftError):
            pass
        finally:
            self.upstream.close()

    async def _skip_body(self) -> None:
        """Closing on an unread upload would reset the connection before the node has read why it was refused."""
        async with asyncio.timeout(_SKIP_SECONDS):
            while self.client.http.their_state is h11.SEND_BODY:
                await self.client.receive()

    async def _answer(self, request: h11.Request) -> None:
        record = Request(self.node, request.method.decode())
        server = None
        try:
            server = await self._dispatch(request, record)
            self.watch.answered(record.status)
        except RefusedError as error:
            record.outcome, record.reason = "refused", str(error)
            await self._say(record, 403, f"Refused by the lab: {error}")
        except UpstreamError as error:
            record.outcome, record.reason = "failed", str(error)
            self.upstream.close()
            self.watch.failed(error)
            if record.status:  # Too late to say so: only a cut connection tells the node.
                raise _NodeLeftError from error
            await self._say(record, 502, f"Failed beyond the lab: {error}")
        finally:
            self.watch.end()
            self.report(record)
        if server:
            await self._tunnel(server)

    async def _dispatch(self, request: h11.Request, record: Request) -> Peer | None:
        """Answer the request. For CONNECT, return the far end, so that a tunnel is reported when it opens."""
        sent = dict(request.headers)
        has_body = sent.get(b"content-length", b"0") != b"0" or b"transfer-encoding" in sent
        if not has_body:
            await self.client.receive()
        tunnel = record.method == "CONNECT"
        if tunnel and (has_body or b"/" in request.target):
            raise RefusedError("CONNECT takes a host and a port, and nothing else")
        # OpenWrt's wget, and so its opkg, asks a proxy as it would ask the server itself.
        start = b"https://" if tunnel else b"http://" + sent.get(b"host", b"") if request.target[:1] == b"/" else b""
        try:
            url = replace(Url.parse((start + request.target).decode()), login=None)
        except ValueError as error:
            raise RefusedError(f"the URL {error}") from None
        record.url = str(url)
        real = self.rules.mirror_url(record.method, url, self.mirrors)
        if real and not has_body:
            self.watch.mirror(url, real, sent.get(b"user-agent", b""))
            await self._fetch_from_mirror(request, real, record)
            return None
        reach = self.rules.reach(url)
        if record.method.upper() == "TRACE":
            raise RefusedError("TRACE would show the company proxy's login")
        self.watch.other(url, reach, tunnel=tunnel)
        if tunnel:
            with self.watch.awaiting():
                server = await self.upstream.connect(url, reach, tunnel=True)
            record.status = 200
            return server
        body = self._body() if has_body else None
        response, server = await self.upstream.request(request.method, url, reach, _end_to_end(request), body)
        if response.status_code >= 400 and self.upstream.shows_login_to_proxy(url):
            challenges = [header for header in response.headers if header[0] == b"www-authenticate"]
            await self._say(record, response.status_code, _phrase(response.status_code), challenges)
        else:
            await self._relay(response, _end_to_end(response), server, record)
        return None

    async def _fetch_from_mirror(self, request: h11.Request, mirror: Url, record: Request) -> None:
        headers = [header for header in request.headers if header[0] in _TO_MIRROR]
        is_whole = request.method == b"GET" and not any(name.startswith((b"if-", b"range")) for name, _ in headers)
        is_package = is_whole and packages.is_package(mirror)
        kept = await asyncio.to_thread(packages.find, mirror) if is_package else None
        with kept.stream if kept else nullcontext():
            with self.watch.awaiting():
                headers += kept.conditions if kept else []
                response, server = await self.upstream.ask_mirror(request.method, mirror, headers)
            if kept and response.status_code in _KEPT_WILL_DO:
                await self._send_kept(kept.stream, record)
                if response.status_code == 304:
                    await server.receive()  # its end, after which the connection serves again
                return
        headers = [header for header in response.headers if header[0] in _FROM_MIRROR]
        if is_package and response.status_code == 200:
            with packages.keeping(mirror, dict(headers)) as take:
                await self._relay(response, headers, server, record, take)
        elif response.status_code < 400:
            await self._relay(response, headers, server, record)
        else:  # Error pages can quote the request, logins included.
            told = [header for header in headers if header[0] in (b"content-range", b"retry-after")]
            await self._say(record, response.status_code, _phrase(response.status_code), told)

    async def _send_kept(self, stream: BinaryIO, record: Request) -> None:
        record.status, headers = 200, [(b"Content-Length", b"%d" % os.fstat(stream.fileno()).st_size)]
        await self.client.send(h11.Response(status_code=200, reason=b"OK", headers=headers))
        while piece := stream.read(CHUNK):
            await self.client.send(h11.Data(piece))
        await self.client.send(h11.EndOfMessage())

    async def _relay(
        self,
        response: h11.Response,
        headers: Headers,
        server: Peer,
        record: Request,
        take: Callable[[bytes], object] = len,
    ) -> None:
        if any(name == b"transfer-encoding" for name, _ in headers):
            headers = [header for header in headers if header[0] not in (b"transfer-encoding", b"content-length")]
        record.status = response.status_code
        await self.client.send(h11.Response(status_code=record.status, reason=_phrase(record.status), headers=headers))
        while True:
            with blaming("the server"), self.watch.awaiting():
                event = await server.receive()
            if not isinstance(event, h11.Data):
                break
            take(event.data)
            await self.client.send(event)
        await self.client.send(h11.EndOfMessage())

    async def _body(self) -> AsyncIterator[h11.Data]:
        try:
            if self.client.http.they_are_waiting_for_100_continue:
                await self.client.send(h11.InformationalResponse(status_code=100, headers=[]))
            async for data in self.client.body():
                yield data
        except BROKEN as error:
            raise _NodeLeftError from error

    async def _tunnel(self, server: Peer) -> None:
        await self.client.send(h11.Response(status_code=200, reason=b"Connection established", headers=[]))
        outwards = asyncio.create_task(_pump(self.client, server))
        try:
            await _pump(server, self.client)
        finally:
            outwards.cancel()

    async def _say(self, record: Request, status: int, text: str, headers: Sequence[tuple[bytes, bytes]] = ()) -> None:
        """Answer in our own words. They go in the status line too, which is all that apt shows."""
        record.status = status
        line = text.encode("ascii", errors="replace")
        headers = [*headers, (b"Content-Type", b"text/plain"), (b"Content-Length", b"%d" % (len(line) + 1))]
        body = [] if record.method == "HEAD" else [h11.Data(line + b"\n")]
        await self.client.send(
            h11.Response(status_code=status, reason=line, headers=headers), *body, h11.EndOfMessage()
        )


async def _pump(source: Peer, sink: Peer) -> None:
    try:
        sink.writer.write(source.http.trailing_data[0])
        while data := await source.reader.read(CHUNK):
            sink.writer.write(data)
            await sink.writer.drain()
        if sink.writer.can_write_eof():
            sink.writer.write_eof()
    except OSError:
        sink.abort()


def _end_to_end(message: h11.Request | h11.Response) -> Headers:
    named = {word.strip() for name, value in message.headers if name == b"connection" for word in value.split(b",")}
    dropped = _HOP_BY_HOP | ({word.lower() for word in named} - {b"content-length", b"transfer-encoding"})
    if b"transfer-encoding" in dict(message.headers):
        dropped |= {b"content-length"}
    return [header for header in message.headers if header[0] not in dropped]


def _phrase(status: int) -> str:
    return responses.get(status, "Unknown")
