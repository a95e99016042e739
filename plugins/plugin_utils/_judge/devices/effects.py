"""The files, daemons, accounts and settings that one act on a configuration has brought about."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis import places
from ..._model.expect import matches
from ..._model.knowledge import Knowledge
from ..._model.state import State
from ..._model.tree import within
from ..changes import Changes, Ref
from ..daemons import lineage
from .acts import Act

_GENERATED = re.compile(
    r"(?i)\A.{0,300}?(?:auto-?generated|automatically generated|generated automatically)", re.DOTALL
)


def effects(act: Act, changes: Changes, before: State, after: State) -> Iterator[Ref]:
    topic = act.topic
    for path, (old, new) in changes.files.items():
        announced = new and not old and _GENERATED.match(new.text) and not places.is_unmanaged(path)
        if path in topic.files or ((announced or matches(topic.files, path)) and not places.original_of(path)):
            yield "files", path
    yield from _daemons(act, changes, before, after)
    for key in changes.sysctls:
        device = re.fullmatch(r"net\.ipv\d\.(?:conf|neigh)\.([^.]+)\..*", key)
        if matches(topic.sysctls, key) or key in act.words or (device and device[1].partition("/")[0] in act.words):
            yield "sysctls", key
    if "system" in topic.brings:
        for key in ("hostname", "resolver"):
            values = changes.system.get(key) or ()
            if any(
                word.partition(".")[0] in act.words or word in act.words
                for it in values
                for word in re.split(r"[; ]+", it or "")
            ):
                yield "system", key
    if "jobs" in topic.expect:
        yield from (("jobs", key) for key, job in changes.jobs.items() if matches(topic.files, job.either.file))


def ways_in(act: Act, changes: Changes) -> Iterator[Ref]:
    """Effects that the rules on exposure and lockout judge better than a rule on configuration can."""
    if "sshd" in act.topic.brings:
        yield from (("sshd", key) for key in changes.sshd)
    if "accounts" not in act.topic.expect:
        return
    yield from (("groups", name) for name in changes.groups if name in act.words)
    for name, user in changes.users.items():
        if name in act.words:
            yield "users", name
            home = user.either.home
            if user.word != "changed" and home.startswith("/home/"):
                yield from (("files", path) for path in changes.files if within(path, home))
    for key, entry in changes.authorized_keys.items():
        if entry.either.user in act.words:
            yield from (("authorized_keys", key), ("files", entry.either.file))
            yield "files", entry.either.file.rpartition("/")[0]


def _daemons(act: Act, changes: Changes, before: State, after: State) -> Iterator[Ref]:
    """A daemon that has failed is nobody's plan, and neither is the end of the last SSH server."""
    globs = (*act.topic.daemons, *(act.words if "services" in act.topic.expect else ()))
    serving = {after.processes[key].name for it in after.listeners.values() for key in it.processes}
    logins = Knowledge.built_in().names("login_server")
    if not globs or (any(matches(globs, it) for it in logins) and serving.isdisjoint(logins)):
        return
    for name, (_, unit) in changes.services.items():
        if matches(globs, name.rpartition(".")[0]) and not (unit and unit.state == "failed"):
            yield "services", name
    yield from (("containers", name) for name in changes.containers if matches(globs, name))
    for state in (before, after):
        by_pid = {process.pid: process for process in state.processes.values()}
        own = {
            key
            for key, process in state.processes.items()
            if matches(globs, process.name)
            or any(matches(globs, it.name) and it.name not in logins for it in lineage(process, by_pid))
        }
        yield from (("processes", key) for key in own if key in changes.processes)
        for port, listener in state.listeners.items():
            by_kernel = not listener.processes and port.partition("/")[2] in act.words
            if port in changes.listeners and (by_kernel or own.intersection(listener.processes)):
                yield "listeners", port
