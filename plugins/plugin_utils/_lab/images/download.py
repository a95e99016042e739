"""Getting an image's file, by the same proxy and CAs as everything else, and making sure that it is the right one."""

from __future__ import annotations

import asyncio
import fcntl
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import unquote, urljoin

import h11

from ..._model.errors import HarnessError, InputError
from ..._model.paths import cache_folder
from ..egress import EgressSettings
from ..egress.routes import Routes
from ..egress.rules import Reach, RefusedError, Rules
from ..egress.upstream import Headers, Upstream, UpstreamError, blaming
from ..egress.urls import Url
from .checksum import Checksum
from .definition import ImportDefinition

_MOST_REDIRECTS = 10
_MOST_FRUITLESS_TRIES = 3
_LONGEST_LIST = 4 * 2**20
_MOVED = "If the vendor has moved it, write a definition with `base: {}` and the new `url` and `checksum`, or a `file`."

Report = Callable[[str], None]


class _AnswerError(Exception):
    """The server answered, and asking again will not help."""


async def obtain(definition: ImportDefinition, egress: EgressSettings, report: Report) -> Path:
    """The path of the checked file. Downloads stay in the cache, under their digest."""
    if not definition.checksum:
        assert definition.file
        return definition.file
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
    except (UpstreamError, RefusedError) as error:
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
    async with _get(url, routes, [], (200,)) as (_, body):
        async for data in body:
            if len(listing := listing + data.data) > _LONGEST_LIST:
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
                except UpstreamError:
                    fruitless, most = (fruitless + 1, most) if stream.tell() <= most else (0, stream.tell())
                    if fruitless >= _MOST_FRUITLESS_TRIES:
                        raise
                    continue
            partial.rename(path)


async def _fetch_rest(url: Url, routes: Routes, stream: IO[bytes], report: Report) -> None:
    have = stream.tell()
    rest = [(b"Range", b"bytes=%d-" % have)] if have else []
    async with _get(url, routes, rest, (200, 206, 416) if have else (200,)) as (response, body):
        headers = dict(response.headers)
        if response.status_code == 416:  # it has all there is, and the checksum will tell if that is right
            return
        start = re.match(rb"bytes (\d+)-", headers.get(b"content-range", b""))
        have = stream.seek(stream.truncate(min(have, int(start[1])) if start else 0))
        total = have + int(headers[b"content-length"]) if b"content-length" in headers else None
        report(f"downloading {_shown(url)}" + (f", from {have / 2**20:.0f} MiB on" if have else ""))
        stride = max(total // 10, 1) if total else 100 * 2**20
        async for data in body:
            before, have = have, have + stream.write(data.data)
            if before // stride < have // stride:
                report(f"downloaded {have / 2**20:.0f} MiB" + (f" ({100 * have // total}%)" if total else ""))


@asynccontextmanager
async def _get(
    url: Url, routes: Routes, headers: Headers, good: tuple[int, ...]
) -> AsyncIterator[tuple[h11.Response, AsyncIterator[h11.Data]]]:
    headers = [(b"User-Agent", b"aftermath"), *headers]
    with closing(Upstream(routes, Rules("open"))) as upstream:
        for _ in range(_MOST_REDIRECTS):
            response, peer = await upstream.request(b"GET", routes.with_login(url), Reach.CONTROLLER, headers)
            location = dict(response.headers).get(b"location")
            if not (location and 300 <= response.status_code < 400):
                break
            url = _redirected(url, location.decode(errors="replace"))
        if response.status_code not in good:
            kind = UpstreamError if response.status_code >= 500 else _AnswerError
            raise kind(f"{_shown(url)} answers {response.status_code}")
        yield response, _body(peer.body(), url)


async def _body(parts: AsyncIterator[h11.Data], url: Url) -> AsyncIterator[h11.Data]:
    with blaming(url.authority):
        async for part in parts:
            yield part


def _redirected(url: Url, location: str) -> Url:
    try:
        target = Url.parse(urljoin(str(url), location))
    except ValueError:
        raise _AnswerError(f"{_shown(url)} redirects to no valid URL") from None
    if (url.scheme, target.scheme) == ("https", "http"):
        raise _AnswerError(f"{_shown(url)} redirects from https to http")
    return target


def _shown(url: Url) -> str:
    """A query can hold a token."""
    return f"{url.scheme}://{url.authority}{url.path}"
