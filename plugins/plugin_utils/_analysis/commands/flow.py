"""Where the content of a pipe, file or word comes from, so that copies and downloads can be followed."""

from __future__ import annotations

from collections.abc import Iterable

from . import ownership
from .effects import Copy, Source, Use, Way
from .findings import Findings
from .scope import Scope, absolute
from .urls import find

_MOST_SOURCES = 64


class Flow:
    def __init__(self, findings: Findings, scope: Scope, program: str) -> None:
        self._findings, self._scope, self._program = findings, scope, program
        self._effects = findings.effects

    def urls_of(self, name: str) -> list[str]:
        """The URLs from which a file came, or the folder that holds it. `-` is standard input."""
        if name in ("-", "/dev/stdin", "/dev/fd/0"):
            return [source.name for source in self._scope.piped if source.kind == "url"]
        for path in ownership.with_parents(self._path(name)):
            if (urls := self._findings.recall(self._scope.key("fetched", path))) is not None:
                return urls.splitlines()
        return []

    def read(self, name: str) -> list[Source]:
        if name in ("-", "/dev/stdin"):
            return list(self._scope.piped)
        urls = [Source("url", url) for url in self.urls_of(name)]
        return urls if name.startswith(("/dev/", "<(")) else [Source("file", self._path(name)), *urls]

    def packed(self, name: str) -> Source:
        return Source("packed", self._path(name))

    def fetch(self, url: str) -> Source:
        self._effects.fetched.append(str(url))
        return Source("url", str(url))

    def send(self, sources: Iterable[Source], name: str = "-", way: Way = "copy") -> None:
        """Content goes to a file, or to standard output."""
        sources = list(dict.fromkeys(sources))[:_MOST_SOURCES]
        if name in ("-", "/dev/stdout"):
            self._findings.printed += sources
            return
        path = self._path(name)
        if path.startswith("/dev/") and not path.startswith("/dev/shm/"):
            return
        if urls := [source.name for source in sources if source.kind == "url"]:
            self._findings.lessons[self._scope.key("fetched", path)] = "\n".join(urls)
        if self._scope.machine == self._findings.node and not path.startswith("<("):
            self._effects.saved += [(url, path) for url in urls]
            self._effects.copies += [
                Copy(source.name, path, "pack" if source.kind == "packed" and way == "copy" else way, self._program)
                for source in sources
                if source.kind != "url" and source.name != path
            ]

    def use(self, use: Use, name: str) -> None:
        self._effects.used += [(url, use) for url in self.urls_of(name)]

    def use_url(self, use: Use, url: str) -> Source:
        self._effects.used.append((str(url), use))
        return self.fetch(url)

    def install(self, packages: Iterable[str]) -> None:
        """A package may be named by a URL, or by a file that came from one."""
        for package in packages:
            for url in find(package):
                self.use_url("install", url)
            if "://" not in package and ("/" in package or "." in package):
                self.use("install", package)

    def run_text(self, text: str | None) -> None:
        """`text` is run as a program. It may be all that a substitution printed."""
        self._effects.used += [(url, "run") for url in self._findings.substituted.get((text or "").strip(), ())]

    def _path(self, name: str) -> str:
        return absolute(self._scope.path(name))
