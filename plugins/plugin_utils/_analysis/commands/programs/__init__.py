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


def dispatch(call: Call) -> str | None:
    before = call.findings.count
    output = _read(call)
    if call.findings.count == before:
        call.act("run")
    return output


def _read(call: Call) -> str | None:
    if not is_known(call.name) and re.search(r"[$`]", call.program) and call.content(call.name) is None:
        call.opaque(f"a program that is only known when it runs: {call.name}")
        return None
    if call.scope.background:
        call.claim("job", call.program)
    path = call.scope.path(call.name) if "/" in call.name or not is_known(call.name) else ""
    if _INIT_SCRIPT.fullmatch(path):
        return services.init_script(call)
    for place in [path] if path else [f"{folder}/{call.name}" for folder in _SEARCHED]:
        if (content := call.content(place)) is not None:
            return interpreters.executable(call, place, content)
    handler = _handler(call.program)
    if handler is None or (path and (is_temporary(path) or not _SYSTEM_FOLDER.match(path))):
        call.opaque(f"a script or program that was not seen: {path or call.name}")
        return services.own_stop_command(call) if handler is None else handler(call)
    if call.arguments in (["--help"], ["--version"]) or _asks_for_help(call, handler):
        call.act("read")
        return None
    return handler(call)


def _handler(program: str) -> Handler | None:
    return HANDLERS.get(program) or HANDLERS.get(_VARIANT.sub("", program[:100]))


def _asks_for_help(call: Call, handler: Handler) -> bool:
    """Of programs that run others or print their arguments, the option may not be their own."""
    passes_on = handler.__module__.rpartition(".")[2] in names(
        "wrappers remote containers interpreters builtins filters"
    )
    return call.arguments[-1:] == ["--help"] and not passes_on and "--" not in call.arguments and call.program != "find"
