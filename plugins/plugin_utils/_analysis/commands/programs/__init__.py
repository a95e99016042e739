"""What each program does with its arguments."""

from __future__ import annotations

import re

from ...places import is_temporary
from ..call import Call
from ..options import names
from ..text import is_known
from . import (  # noqa: F401 (each registers its handlers)
    appliances,
    builtins,
    containers,
    downloads,
    files,
    filters,
    interpreters,
    known,
    network,
    packages,
    processes,
    remote,
    services,
    system,
    wrappers,
)
from .registry import HANDLERS, Handler

_SEARCHED = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin")
_SYSTEM_FOLDER = re.compile(r"/(?:usr|s?bin|lib|etc|opt/vyatta|snap)/|.*/s?bin/[^/]+\Z")
_INIT_SCRIPT = re.compile(r"(?:/usr/local)?/etc/(?:rc\.d/init\.d|init\.d|rc\.d)/[^/]+")
_VARIANT = re.compile(r"(?<=mkfs)\..*|-(?:legacy|nft)|[\d.]+\Z")
_WITH_SUBCOMMANDS = "systemctl config configctl pg_ctl rabbitmqctl etcdctl supervisorctl dnf yum apk"


def dispatch(call: Call) -> str | None:
    before = call.findings.count
    output = _read(call)
    if call.findings.count == before:
        call.act("run")
    return output


def _read(call: Call) -> str | None:
    call.flow.run_text(call.name)
    for place in [call.name] if "/" in call.name or not is_known(call.name) else _places(call.name):
        call.flow.use("run", place)
    if not is_known(call.name) and re.search(r"[$`]", call.program) and call.content(call.name) is None:
        call.opaque(f"a program that is only known when it runs: {call.name}")
        return None
    if call.scope.background:
        call.claim("job", call.program)
    path = call.scope.path(call.name) if "/" in call.name or not is_known(call.name) else ""
    if _INIT_SCRIPT.fullmatch(path):
        services.init_script(call)
        return None
    for place in [path] if path else _places(call.name):
        if (content := call.content(place)) is not None:
            return interpreters.executable(call, place, content)
    handler = _handler(call.program)
    if handler is None or (path and (is_temporary(path) or not _SYSTEM_FOLDER.match(path))):
        call.opaque(f"a script or program that was not seen: {path or call.name}")
        return (handler or services.own_stop_command)(call)
    if _asks_for_help(call):
        call.act("read")
        return None
    return handler(call)


def _places(name: str) -> list[str]:
    return [f"{folder}/{name}" for folder in _SEARCHED]


def _handler(program: str) -> Handler | None:
    return HANDLERS.get(program) or HANDLERS.get(_VARIANT.sub("", program[:100]))


def _asks_for_help(call: Call) -> bool:
    if call.program in names(_WITH_SUBCOMMANDS):
        return call.arguments[-1:] in (["--help"], ["--version"]) and "--" not in call.arguments
    return call.arguments in (["--help"], ["--version"])
