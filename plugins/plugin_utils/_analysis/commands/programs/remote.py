"""Commands and files that go to another host."""

from __future__ import annotations

import posixpath
import re

from ..call import Call
from ..options import Options
from ..text import joined
from .interpreters import shell_on_input
from .registry import handles

_SSH_VALUED = "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
_UNCHECKED = re.compile(r"(?i)StrictHostKeyChecking[= ]+(?:no|off)\b")
_REMOTE_PATH = re.compile(r"(?:[^@/:]+@)?([^@/:]+):(.*)", re.DOTALL)


def _note_unchecked_host(call: Call, settings: list[str], host: str) -> None:
    if any(_UNCHECKED.search(setting) for setting in settings):
        call.act("bypass_trust", host)


def _on(call: Call, host: str) -> Call:
    here = host in ("localhost", "127.0.0.1", "::1")
    scope = call.scope.elsewhere(*((call.scope.machine, call.scope.remote) if here else (host, host)))
    return Call(call.walk, scope, call.name, [], call.stdin)


@handles("ssh dbclient")
def ssh(call: Call) -> str | None:
    before = Options(call.arguments, _SSH_VALUED, leading=True)
    behind = Options(before.operands[1:], _SSH_VALUED, leading=True)
    host = before.verb.removeprefix("ssh://").rpartition("@")[2]
    _note_unchecked_host(call, before.values("-o") + behind.values("-o"), host)
    if not host or before.has("-G -N -O -W") or behind.has("-N"):
        call.reads_if(before.has("-G -V -Q"))
        return None
    there = _on(call, host)
    if before.has("-L -R -D -w"):
        call.act("run")
    return there.shell(joined(behind.operands, " ")) if behind.operands else shell_on_input(there)


@handles("scp rsync sftp ssh-copy-id")
def transfer(call: Call) -> None:
    valued = "-e --rsh --exclude --include -f" if call.program == "rsync" else "-i -o -P -F -J -l -c -S -b"
    options = Options(call.arguments, valued)
    *sources, destination = options.operands or [""]
    hosts = [match[1] for name in options.operands if (match := _REMOTE_PATH.fullmatch(name))]
    _note_unchecked_host(call, options.values("-o -e --rsh"), hosts[0] if hosts else destination.rpartition("@")[2])
    if not sources or call.program not in ("scp", "rsync") or options.has("-n --dry-run"):
        call.act("run")
        return
    receiver = call
    if match := _REMOTE_PATH.fullmatch(destination):
        receiver, destination = _on(call, match[1]), match[2] or "./"
    for source in sources:
        into = destination.endswith("/") or destination in ("/tmp", ".", "~") or len(sources) > 1
        path = posixpath.join(destination, posixpath.basename(source)) if into else destination
        receiver.write(path, call.content(source))
        if not hosts:
            call.flow.send(call.flow.read(source), path)
