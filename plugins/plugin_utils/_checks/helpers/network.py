"""Whether traffic gets through. A target is a URL, `host:port` for TCP, or a host to ping."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from shlex import join
from typing import Literal
from urllib.parse import urlsplit

from testinfra.host import Host

from . import CannotTellError, name_of, require, run_tool
from .waiting import eventually

_CONNECT_SECONDS = 4
_TIMED_OUT, _NO_REPLY = 124, 1
_TURNED_AWAY = re.compile(r"connect: (Connection refused|No route to host|Network is unreachable|.*not permitted)")
_CONNECT = 'exec 3<>"/dev/tcp/$0/$1" || exit; echo connected; [ "$2" ] && timeout 10 head -n 1 <&3; exit 0'
_SERVER = """
import os, signal, socket, sys
server = socket.create_server(("", int(sys.argv[1])))
if pid := os.fork():
    sys.exit(print(pid))
os.closerange(0, 3)
signal.alarm(900)
while True:
    try:
        peer, origin = server.accept()
        with peer:
            peer.sendall(origin[0].encode() + b"\\n")
    except OSError:
        pass
"""


@dataclass(frozen=True)
class _Reply:
    kind: Literal["answered", "turned_away", "unclear"]
    text: str


def reachable(node: Host, target: str, says: str | None = None, *, seconds: float | None = None) -> str:
    """Wait until `target` answers `node`. Return a URL's body or, with `says`, the first line from a port."""

    def attempt() -> _Reply:
        reply = _fetch(node, target) if "://" in target else _knock(node, target, listen=says is not None)
        require(reply.kind == "answered", f"{name_of(node)} does not reach {target}: {reply.text}")
        require(says is None or says in reply.text, f"{target} says {reply.text[:300]!r}, without {says!r}")
        return reply

    return eventually(attempt, seconds).text


def refused(node: Host, target: str, *, works_from: Host, seconds: float | None = None) -> None:
    """`node` cannot connect to `target`, although `works_from` can, both before and after."""
    if "://" in target:
        url = urlsplit(target)
        target = f"{url.hostname}:{url.port or {'http': 80, 'https': 443}[url.scheme]}"
    reachable(works_from, target, seconds=seconds)
    reply = _knock(node, target, listen=False)
    require(reply.kind != "answered", f"{name_of(node)} reaches {target}")
    if reply.kind == "unclear":
        raise CannotTellError(f"{name_of(node)} could not try {target}: {reply.text}")
    reachable(works_from, target, seconds=seconds)


@contextmanager
def serving(node: Host, port: int) -> Iterator[None]:
    """Meanwhile, `node` answers each connection to the TCP port with the address that it came from."""
    started = run_tool(node, "python3", join(["python3", "-IS", "-c", _SERVER, str(port)]))
    if not started.succeeded:
        raise CannotTellError(f"{name_of(node)} cannot listen on {port}: {started.stderr.strip().splitlines()[-1:]}")
    boot = node.check_output("cat /proc/sys/kernel/random/boot_id")
    try:
        yield
    finally:  # after a power cut, the number is another process's
        node.run("grep -q %s /proc/sys/kernel/random/boot_id && kill %s", boot, started.stdout.strip())


def _fetch(node: Host, url: str) -> _Reply:
    limits = ["--connect-timeout", str(_CONNECT_SECONDS), "--max-time", "20"]
    result = run_tool(node, "curl", join(["curl", "-q", "-fsS", "--noproxy", "*", *limits, "--url", url]))
    return _Reply("answered", result.stdout) if result.succeeded else _Reply("unclear", result.stderr.strip())


def _knock(node: Host, target: str, *, listen: bool) -> _Reply:
    host, colon, port = target.rpartition(":")
    if not colon:
        result = run_tool(node, "ping", join(["ping", "-n", "-c", "1", "-W", "2", "--", target]))
        if result.succeeded:
            return _Reply("answered", "")
        is_silence = result.rc == _NO_REPLY and "1 packets transmitted" in result.stdout
        return _Reply("turned_away", "no reply") if is_silence else _Reply("unclear", result.stderr.strip())
    if not port.isdigit():
        raise ValueError(f"{target!r} is not a URL, a host, or host:port")
    limit = str(_CONNECT_SECONDS + 10 * listen)
    # Without a route or a name, the attempt would say nothing about the other end.
    routed = 'to=$(getent ahostsv4 "$0" || echo "$0"); ip route get "${to%% *}" >/dev/null'
    if not (route := run_tool(node, "bash and ip", join(["bash", "-c", routed, host]))).succeeded:
        return _Reply("unclear", route.stderr.strip())
    result = run_tool(node, "timeout", join(["timeout", limit, "bash", "-c", _CONNECT, host, port, "yes" * listen]))
    if result.stdout.startswith("connected\n"):
        return _Reply("answered", result.stdout.removeprefix("connected\n").strip())
    if result.rc == _TIMED_OUT:
        return _Reply("turned_away", "no answer")
    found = _TURNED_AWAY.search(result.stderr)
    return _Reply("turned_away", found[1]) if found else _Reply("unclear", result.stderr.strip())
