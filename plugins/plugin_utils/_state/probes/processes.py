"""Running processes, with their programs, units and open files."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from ..._model.state import Process, State
from ..._model.tree import name_text
from ..probe import Look, Probe
from ..session import CouldNotLookError, script_beside

_TICKS_PER_SECOND = 100
_MAX_OPEN_FILES = 200
_CONTAINER_ID = re.compile(r"\b[\da-f]{64}\b")


class Status(NamedTuple):
    name: str
    parent: int
    ticks: int


def statuses(look: Look) -> dict[int, Status]:
    found = {}
    text = look.answers["process_status"].text
    for pid, name, rest in re.findall(r"(?m)^/proc/(\d+)/stat:\d+ \((.*)\) ([A-Za-y] [-\d ]+)$", text):
        fields = rest.split()
        if fields[0] != "Z":
            found[int(pid)] = Status(name, int(fields[1]), int(fields[19]))
    return found


def key_of(pid: int, status: Status) -> str:
    return f"{pid}@{status.ticks}"


def links(look: Look) -> list[tuple[int, str, str]]:
    """Each process's `exe`, `cwd` and `fd` links, as pid, kind and target."""
    found = re.findall(rb"(?m)^l.*? /proc/(\d+)/(exe|cwd|fd)(?:/\d+)? -> (.*)$", look.answers["process_links"].output)
    return [(int(pid), kind.decode(), name_text(target)) for pid, kind, target in found]


def _parse(look: Look, state: State) -> None:
    status_of = statuses(look)
    observer = int(look.answers.text("observer"))
    details = _details(look)
    if observer not in status_of or (observer, "cmdline") not in details:
        raise CouldNotLookError("/proc does not show the probe's own process")
    booted = look.probed_at - status_of[observer].ticks / _TICKS_PER_SECOND
    uids = {
        int(pid): int(uid)
        for uid, pid in re.findall(r"(?m)^d\S+ +\d+ +(\d+) .* /proc/(\d+)$", look.answers["process_links"].text)
    }
    targets: dict[tuple[int, str], list[str]] = defaultdict(list)
    for pid, kind, target in links(look):
        if target.startswith("/") and not target.startswith(("/dev/null", "/proc/", "/sys/", "/memfd:")):
            targets[pid, kind].append(target)

    own_containers = _CONTAINER_ID.findall(details.get((observer, "cgroup"), b"").decode("utf-8", "replace"))
    observing = set(_lineage(observer, status_of))
    for pid, status in status_of.items():
        command = details.get((pid, "cmdline"), b"").replace(b"\0", b" ").decode("utf-8", "replace").strip()
        if not command or pid not in uids or observer in _lineage(pid, status_of):
            continue
        cgroups = details.get((pid, "cgroup"), b"").decode("utf-8", "replace")
        secrets = look.marker.secrets_in(command, "process.log")
        state.processes[key_of(pid, status)] = Process(
            pid=pid,
            parent=status.parent,
            name=status.name,
            command=look.marker.redact_command(command),
            uid=uids[pid],
            started=round(booted + status.ticks / _TICKS_PER_SECOND, 2),
            program=next((path.removesuffix(" (deleted)") for path in targets[pid, "exe"]), None),
            folder=next(iter(targets[pid, "cwd"]), None),
            unit=_unit(cgroups),
            container=next((it for it in _CONTAINER_ID.findall(cgroups) if it not in own_containers), None),
            open_files=tuple(sorted(set(targets[pid, "fd"]))[:_MAX_OPEN_FILES]),
            secrets=secrets,
            observer=pid in observing,
        )


def _details(look: Look) -> dict[tuple[int, str], bytes]:
    parts = re.split(rb"(?:\A|\n)==> (?:/proc/(\d+)|/dev)/(\w+) <==\n", look.answers["process_details"].output)
    triples = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    return {(int(pid), kind.decode()): content for pid, kind, content in reversed(list(triples)) if pid}


def _lineage(pid: int, status_of: dict[int, Status]) -> list[int]:
    chain: list[int] = []
    while pid in status_of and pid not in chain:
        chain.append(pid)
        pid = status_of[pid].parent
    return chain


def _unit(cgroups: str) -> str | None:
    for path in re.findall(r"(?m)^\d+:(?:name=systemd|name=openrc|):(.*)$", cgroups):
        if units := re.findall(r"[^/]+\.(?:service|scope)(?=/|$)", path):
            return str(units[-1])
    return None


PROBE = Probe(("processes",), _parse, script_beside(__file__))
