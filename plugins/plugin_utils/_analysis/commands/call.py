"""One program with its arguments, and the means by which its handler says what it does."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import Protocol

from ..._model.reading import ActKind
from ..places import is_shared_folder, is_temporary
from . import limits, ownership, urls
from .effects import Invocation
from .findings import Findings
from .flow import Flow
from .memory import Topic
from .scope import Scope, absolute
from .text import PENDING, as_written, concatenated, is_own

_NO_FILE = re.compile(r"/dev/(?:null|std(?:out|err)|tty|fd/\d+)|/proc/self/fd/\d+|>\(.*", re.DOTALL)
_DISK = re.compile(r"/dev/(?:[shv]d[a-z]|xvd|nvme|mmcblk|md\d|dm-|mapper/|disk/|a?da\d|vtbd|mtd)")
_SYSTEM_REQUESTS = {"b": "reboot", "c": "reboot", "o": "poweroff"}
_KEPT_TEXT = 64 * 1024


class Shell(Protocol):
    """Reads what a program starts in its turn."""

    findings: Findings
    place: object

    def script(self, text: str, scope: Scope, stdin: str | None) -> str | None: ...

    def command(self, words: list[str], scope: Scope, stdin: str | None) -> str | None: ...


class Call:
    def __init__(self, walk: Shell, scope: Scope, name: str, arguments: list[str], stdin: str | None) -> None:
        self.walk, self.findings, self.scope = walk, walk.findings, scope
        self.name, self.arguments, self.stdin = name, arguments, stdin
        self.program = name.rpartition("/")[2]
        self.flow = Flow(self.findings, scope, self.program)
        self._invocation = Invocation(self.program, arguments, (stdin or "")[:_KEPT_TEXT])

    def act(self, kind: ActKind, target: str | None = None, *, own: bool = False, grave: bool = False) -> None:
        target = self.program if target is None else target
        act = self.findings.add(kind, target, self.scope.module or self.program, self.scope.remote, own, grave)
        if not self._invocation.acts and self.scope.machine == self.findings.node:
            self.findings.effects.calls.append(self._invocation)
        self._invocation.acts.append(act)

    def acts(self, kind: ActKind, targets: Iterable[str]) -> None:
        for target in list(targets) or [self.program]:
            self.act(kind, target)

    def reads_if(self, harmless: object, kind: ActKind = "run", target: str | None = None) -> None:
        self.act("read") if harmless else self.act(kind, target or None)

    def opaque(self, what: str) -> None:
        self.act("run")
        self.findings.cannot_read(what)

    def url(self, url: str) -> None:
        self.findings.urls.setdefault(as_written(url), str(url))

    def urls_in(self, text: str) -> None:
        written, expanded = urls.find(as_written(text)), urls.find(text)
        for url, meant in zip(written, expanded if len(expanded) == len(written) else written, strict=True):
            self.findings.urls.setdefault(url, meant)

    def run(self, words: list[str], scope: Scope | None = None) -> str | None:
        return self.walk.command(words, scope or self.scope, self.stdin) if words else None

    def shell(self, script: str, scope: Scope | None = None) -> str | None:
        return self.walk.script(script, scope or self.scope.child(), self.stdin)

    def content(self, name: str) -> str | None:
        if name in ("-", "/dev/stdin"):
            return self.stdin
        if name == "/dev/null":
            return ""
        return self.findings.recall(self.scope.file_key("content", self.scope.path(name)))

    def write(self, name: str, content: str | None, *, append: bool = False) -> None:
        path = self.scope.path(name)
        if _NO_FILE.fullmatch(path):
            return
        if path.startswith(("/dev/tcp/", "/dev/udp/")):
            self.act("run")
        elif _DISK.match(path):
            self.act("erase_disk", path)
        elif path == "/proc/sysrq-trigger" and (request := _SYSTEM_REQUESTS.get((content or "").strip())):
            self.act("reboot", request)
        elif path.startswith(("/proc/", "/sys/")):
            self.act("change_kernel", path)
        else:
            self._store(path, content, append)

    def _store(self, path: str, content: str | None, append: bool) -> None:
        self.act("write_file", path, own=self.owns_path(path))
        if content:
            self.findings.spend(characters=len(content))
            self.configures(path, content)
        if not append:
            self.findings.lessons[self.scope.file_key("fetched", path)] = ""
        if append and (earlier := self.content(path)) is not None:
            content = concatenated([earlier, content])
            self.findings.spend(characters=len(earlier) // 16)
        elif append and content is not PENDING and not is_temporary(path):
            content = None  # what it held before is not known
        elif service := ownership.service_defined_by(path):
            self.claim("service", service)
        if not append and is_temporary(path):
            self.claim("path", path)
        fits = content is not None and len(content) <= limits.INPUT_BYTES
        self.findings.lessons[self.scope.file_key("content", path)] = content if fits else None

    def configures(self, path: str, content: str) -> None:
        """Note the sources and the waivers of trust that `content` puts into a package manager's settings."""
        self._invocation.text = content[:_KEPT_TEXT]
        if urls.is_source_file(path):
            self.urls_in(urls.without_comments(content))
            if urls.waives_trust(content):
                self.act("bypass_trust", path)

    def made_folder(self, name: str, *, fails_if_present: bool = False) -> None:
        path = self.scope.path(name)
        self.claim_folder(path)
        if fails_if_present and not is_shared_folder(absolute(path)):
            self.findings.lessons_unless_existed[self.scope.file_key("path", path)] = ""
        self.act("write_file", path, own=self.owns_path(path))

    def claim_folder(self, path: str) -> None:
        if ownership.is_scratch(path := absolute(posixpath.normpath(path))):
            self.claim("path", path)

    def delete(self, name: str, *, recursive: bool) -> None:
        path = self.scope.path(name)
        self.act("delete_directory" if recursive else "delete_file", path, own=self.owns_path(path))

    def claim(self, topic: Topic, name: str) -> None:
        self.findings.lessons[self.scope.key(topic, name)] = ""

    def disown(self, path: str) -> None:
        for folder in ownership.with_parents(absolute(path)):
            self.findings.lessons[self.scope.key("path", folder)] = None
            self.findings.lessons_unless_existed.pop(self.scope.key("path", folder), None)

    def owns(self, topic: Topic, name: str) -> bool:
        return is_own(name) or self.findings.recall(self.scope.key(topic, name)) is not None

    def owns_path(self, path: str) -> bool:
        if is_own(path) or ownership.is_ansibles(path):
            return True
        return any(self.owns("path", folder) for folder in ownership.with_parents(absolute(path)))
