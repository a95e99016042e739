"""What became of a node's requests to the lab's proxy."""

from __future__ import annotations

import re
from typing import Literal
from urllib.parse import urlsplit

from .._model.trace import Fetch

Fate = Literal["answered", "missing", "failed", "refused"]
_BEST_FIRST: tuple[Fate, ...] = ("answered", "missing", "failed", "refused")
_NO_SUCH_NAME = re.compile(r"(?i)name or service not known|no address associated|name does not resolve")


class Requests:
    def __init__(self) -> None:
        self._fates: dict[str, dict[str, Fate]] = {}

    def add(self, request: Fetch) -> None:
        host, path = _split(request.url)
        fates = self._fates.setdefault(host, {})
        path = "" if request.method == "CONNECT" else path
        fates[path] = min(_fate(request), fates.get(path, "refused"), key=_BEST_FIRST.index)

    def fate_of(self, url: str) -> Fate | None:
        """The best that came of asking for the URL or anything below it. A tunnel stands for its whole host."""
        host, path = _split(url)
        asked = self._fates.get(host, {}).items()
        fates = (fate for below, fate in asked if not below or below.startswith(path))
        return min(fates, key=_BEST_FIRST.index, default=None)


def _fate(request: Fetch) -> Fate:
    if request.outcome == "answered":
        return "missing" if request.status in (404, 410) else "answered" if request.status < 400 else "failed"
    return "missing" if request.outcome == "failed" and _NO_SUCH_NAME.search(request.reason) else request.outcome


def _split(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        return f"{parts.hostname}:{port}", parts.path.rstrip("/") + "/"
    except ValueError:
        return url, "/"
