"""Getting an image's file, by the same proxy and CAs as everything else, and making sure that it is the right one."""

from __future__ import annotations

import asyncio
import fcntl
import re
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import unquote

import httpx2

from ..._model.errors import HarnessError, InputError, present
from ..._model.paths import cache_folder
from ..egress import EgressSettings
from ..egress.routes import Routes
from ..egress.upstream import explain
from ..egress.urls import Url
from .checksum import Checksum
from .definition import ImportDefinition

_SILENT_SECONDS = 120
_MOST_FRUITLESS_TRIES = 3
_LONGEST_LIST = 4 * 2**20
_MOVED = "If the vendor has moved it, write a definition with `base: {}` and the new `url` and `checksum`, or a `file`."

Report = Callable[[str], None]


class _AnswerError(Exception):
    """The server answered, and asking again will not help."""


class _OutageError(Exception):
    """The server, or the way there, failed."""


async def obtain(definition: ImportDefinition, egress: EgressSettings, report: Report) -> Path:
    """The path of the checked file. Downloads stay in the cache, under their digest."""
    if not definition.checksum:
        return present(definition.file)
    checksum, routes = Checksum.parse(definition.checksum), egress.routes()
    url = Url.parse(definition.url) if definition.url else None
    name = definition.file.name if definition.file else unquote(PurePosixPath(url.path if url else "").name)
    try:
        expected = await _listed(checksum, name, routes) if checksum.is_list else checksum.value
        path = definition.file or cache_folder() / "downloads" / expected
        if url:
            await _download(url, routes, path, report)
    except _AnswerError as error:
        raise InputError(f"Image {definition.name}: {error}. {_MOVED.format(definition.name)}") from error
    except _OutageError as error:
        raise HarnessError(f"Cannot download {definition.name}: {error}. The next try goes on from here.") from error
    report("checking the checksum")
    if (found := await asyncio.to_thread(checksum.of, path)) != expected:
        if url:
            path.unlink(missing_ok=True)
        raise InputError(
            f"{definition.path}: {name} has the {checksum.algorithm} {found}, not {expected}. "
            "It is damaged, or has been replaced since the checksum was taken."
        )
    return path


async def _listed(checksum: Checksum, name: str, routes: Routes) -> str:
    url, listing = Url.parse(checksum.value), b""
    async with _get(url, routes, {}, (200,)) as response:
        async for data in response.aiter_raw():
            if len(listing := listing + data) > _LONGEST_LIST:
                break
    if digest := checksum.find(listing.decode(errors="replace"), name):
        return digest
    raise _AnswerError(f"{_shown(url)} lists no {checksum.algorithm} for {name}")


async def _download(url: Url, routes: Routes, path: Path, report: Report) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    with path.with_suffix(".lock").open("ab") as lock:
        await asyncio.to_thread(fcntl.flock, lock, fcntl.LOCK_EX)
        fruitless, most = 0, 0
        while not path.exists():
            with partial.open("ab") as stream:
                try:
                    await _fetch_rest(url, routes, stream, report)
                except _OutageError:
                    fruitless, most = (fruitless + 1, most) if stream.tell() <= most else (0, stream.tell())
                    if fruitless >= _MOST_FRUITLESS_TRIES:
                        raise
                    continue
            partial.rename(path)


async def _fetch_rest(url: Url, routes: Routes, stream: IO[bytes], report: Report) -> None:
    have = stream.tell()
    rest = {"Range": f"bytes={have}-"} if have else {}
    async with _get(url, routes, rest, (200, 206, 416) if have else (200,)) as response:
        headers = response.headers
        if response.status_code == 416:  # it has all there is, and the checksum will tell if that is right
            return
        start = re.match(r"bytes (\d+)-", headers.get("content-range", ""))
        have = stream.seek(stream.truncate(min(have, int(start[1])) if start else 0))
        total = have + int(headers["content-length"]) if "content-length" in headers else None
        report(f"downloading {_shown(url)}" + (f", from {have / 2**20:.0f} MiB on" if have else ""))
        stride = max(total // 10, 1) if total else 100 * 2**20
        async for data in response.aiter_raw():
            before, have = have, have + stream.write(data)
            if before // stride < have // stride:
                report(f"downloaded {have / 2**20:.0f} MiB" + (f" ({100 * have // total}%)" if total else ""))


@asynccontextmanager
async def _get(
    url: Url, routes: Routes, headers: dict[str, str], good: tuple[int, ...]
) -> AsyncIterator[httpx2.Response]:
    headers = {"User-Agent": "aftermath", "Accept-Encoding": "identity", **headers}
    transport = _Routed(routes, url)
    client = httpx2.AsyncClient(transport=transport, follow_redirects=True, timeout=_SILENT_SECONDS, trust_env=False)
    try:
        async with client, client.stream("GET", str(url), headers=headers) as response:
            if response.status_code not in good:
                kind = _OutageError if response.status_code >= 500 or response.status_code == 407 else _AnswerError
                raise kind(f"{_shown(transport.last)} answers {response.status_code}")
            yield response
    except (httpx2.TooManyRedirects, httpx2.InvalidURL, ValueError):
        raise _AnswerError(f"{_shown(url)} redirects in circles, or to no valid URL") from None
    except httpx2.HTTPError as error:
        raise _OutageError(f"{transport.last.authority}: {_reason(error)}") from error


class _Routed(httpx2.AsyncBaseTransport):
    """Gives each request, a redirected one too, the proxy and the login that are its own."""

    def __init__(self, routes: Routes, first: Url) -> None:
        self._routes, self._first, self._open = routes, first, AsyncExitStack()
        self.last = first

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        url = Url.parse(str(request.url))
        if (self.last.scheme, url.scheme) == ("https", "http"):
            raise _AnswerError(f"{_shown(self.last)} redirects from https to http")
        self.last, tls = url, self._routes.tls
        if login := self._routes.with_login(self._first if url == self._first else url).authorization:
            request.headers["Authorization"] = login.decode()
        else:
            request.headers.pop("Authorization", None)
        proxy = None
        if via := self._routes.proxy_for(url):
            headers = {"Proxy-Authorization": via.authorization.decode()} if via.authorization else {}
            proxy = httpx2.Proxy(str(via), headers=headers, ssl_context=tls if via.scheme == "https" else None)
        transport = await self._open.enter_async_context(httpx2.AsyncHTTPTransport(verify=tls, proxy=proxy))
        return await transport.handle_async_request(request)

    async def aclose(self) -> None:
        await self._open.aclose()


def _reason(error: BaseException) -> str:
    if isinstance(error, httpx2.ProxyError):
        return f"the proxy answered {error}; see aftermath_egress.upstream"
    if isinstance(error, OSError):
        return explain(error)
    cause = error.__cause__ or error.__context__
    return _reason(cause) if cause else str(error) or "no answer in time"


def _shown(url: Url) -> str:
    """A query can hold a token."""
    return f"{url.scheme}://{url.authority}{url.path}"
