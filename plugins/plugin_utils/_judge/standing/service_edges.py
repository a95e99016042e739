"""Edges that start at something that runs: a port, a process, a unit, a job or a container, and at their accounts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis import places
from ..._model.state import FIRST_PERSON_UID
from ..._model.tree import basename
from ..changes import Ref
from ..daemons import own_unit
from .file_edges import named, named_in
from .index import Index
from .software_edges import state_named_after

_SERVICE_DATA = ("/var/lib/", "/var/log/", "/var/cache/", "/var/spool/", "/run/")


def from_listener(index: Index, port: str) -> Iterator[Ref]:
    now = index.facts.now
    if listener := now.listeners.get(port):
        yield from (("processes", key) for key in listener.processes if now.processes[key].pid != 1)
    yield from (("services", name) for name, service in now.services.items() if port in service.ports)
    yield from (("containers", name) for name, container in now.containers.items() if port in container.ports)


def from_process(index: Index, key: str) -> Iterator[Ref]:
    facts = index.facts
    process = facts.now.processes[key]
    if unit := own_unit(process, facts.after):
        yield "services", unit
    elif process.unit and process.unit.endswith(".service") and process.unit not in facts.now.services:
        yield "user_units", f"{facts.user_name(process.uid)}/{process.unit}"
    else:
        children = (other for other, child in facts.now.processes.items() if child.parent == process.pid)
        yield from (("processes", child) for child in children if not process.observer)
    if process.program:
        yield from _program(index, process.program)
    yield from named_in(index, process.command)
    for word in process.command.split()[1:]:
        if process.folder and f"{process.folder}/{word}" in facts.edits:
            yield "files", f"{process.folder}/{word}"
    yield from (("files", path) for path in process.open_files if path in facts.edits)
    if process.uid:
        yield "daemon_users", facts.user_name(process.uid)


def _program(index: Index, path: str) -> Iterator[Ref]:
    yield "files", path
    is_interpreter = index.facts.knowledge.has("interpreter", basename(path))
    if package := index.package_of(path):
        yield "packages" if is_interpreter else "software", package
    elif path.endswith(("/bin/python", "/bin/python3")) or "/venv/" in path or "/.venv/" in path:
        yield from named(index, path.rpartition("/bin/")[0])
    elif not is_interpreter:
        yield from state_named_after(index, {basename(path)})


def from_defaults(index: Index, name: str) -> Iterator[Ref]:
    """A unit as its package set it up: it may run and keep state, but that explains no edit to its configuration."""
    service = index.facts.now.services[name]
    yield "started", name
    yield from (("own_data", path) for path in index.observed.written_by.get(name, ()))
    yield from (
        ("defaults", other)
        for other in service.needs
        if other in index.facts.changes.services and other in index.facts.now.services
    )
    yield from state_named_after(index, {re.split(r"[@.]", name)[0]})
    yield from (ref for path in service.paths if path.startswith(_SERVICE_DATA) for ref in named(index, path))
    for key in index.processes_of.get(name, ()):
        process = index.facts.now.processes[key]
        yield from (("files", path) for path in process.open_files if path.startswith(_SERVICE_DATA))
        if process.uid:
            yield "daemon_users", index.facts.user_name(process.uid)
    if package := index.package_of(service.definition):
        yield from (("folders", folder) for folder in index.folders_of.get(package, ()))


def from_service(index: Index, name: str) -> Iterator[Ref]:
    facts = index.facts
    # Enabling, disabling and masking add and remove links, SysV's beside systemd's.
    short, _, kind = name.rpartition(".")
    links = [
        link for table in (facts.before, facts.now) if name in table.services for link in table.services[name].links
    ]
    links += [
        path
        for tree in (facts.old_tree, facts.tree)
        for path in tree.glob(f"/etc/rc?.d/???{short}", "/etc/init.d/.depend.*")
    ]
    yield from (("links", link) for link in links)
    service = facts.now.services.get(name)
    if service is None:
        return
    yield from (("files", path) for path in service.files if path == service.files[0] or not index.litter.bars(path))
    yield "use", name
    if package := index.package_of(service.definition):
        yield "software", package
    if short.startswith("systemd-"):
        own = f"/etc/systemd/{short.removeprefix('systemd-')}.conf"
        yield from (("files", path) for path in facts.tree.glob(own, f"{own}.d/*.conf"))
    for other, unit in facts.now.services.items():
        if (other in service.needs and kind != "target") or (
            name in unit.needs and other.endswith((".socket", ".timer", ".path"))
        ):
            yield "services", other
    for account in service.accounts:
        yield from (("daemon_users", account), ("groups", account))
    for command in service.commands:
        program = command.lstrip("-+!@:").split()[0] if command.strip("-+!@: ") else ""
        if program.startswith("/") and program in facts.edits:
            yield from _program(index, program)
        yield from named_in(index, command.lstrip("-+!@:"), runs=service.oneshot)
    for path in service.paths:
        yield from named(index, path, outputs=service.oneshot)
    yield from (("processes", key) for key in index.processes_of.get(name, ()))
    yield from state_named_after(index, {short.partition("@")[0]})
    if instance := short.partition("@")[2]:
        yield from (("files", path) for path in facts.tree.glob(f"/etc/*/{instance}.conf", f"/etc/*/*/{instance}.conf"))


def from_job(index: Index, key: str) -> Iterator[Ref]:
    job = index.facts.now.jobs.get(key) or index.facts.before.jobs[key]
    yield "files", job.file
    if key in index.facts.now.jobs:
        yield from named_in(index, job.command, runs=True)
        yield "daemon_users", job.user
        yield "use", key
        for scheduler in ("at",) if job.schedule == "at" else index.facts.knowledge.names("scheduler_package"):
            yield "packages", scheduler
        # OpenWrt's cron runs only once there is a table, and Alpine's only when it is switched on.
        yield from (("services", name) for name in index.facts.idle_schedulers if job.schedule != "at")


def from_container(index: Index, name: str) -> Iterator[Ref]:
    container = index.facts.now.containers.get(name)
    if container:
        yield "images", container.image
        yield from (ref for path in container.paths for ref in named(index, path))
        yield from _program(index, f"/usr/bin/{container.engine}")


def from_user(index: Index, name: str) -> Iterator[Ref]:
    """An account has its group, its home and the skeleton in it; not its sudo rights, nor litter."""
    facts = index.facts
    user = facts.now.users.get(name) or facts.before.users.get(name)
    if user is None:
        return
    yield from (("groups", group) for group in user.groups)
    if name not in facts.now.users:
        yield from (
            ("links", path) for path in (user.home, *facts.old_tree.below(user.home)) if user.home.startswith("/home/")
        )
    if name not in facts.before.users:
        yield "links", user.home
        for path in facts.tree.below("/etc/skel"):
            copy = facts.after.files.get(user.home + path.removeprefix("/etc/skel"))
            if copy and copy.digest == facts.after.files[path].digest:
                yield "links", user.home + path.removeprefix("/etc/skel")
    yield from (("links", f"{spool}/{name}") for spool in ("/var/mail", "/var/spool/mail"))


def from_daemon_user(index: Index, name: str) -> Iterator[Ref]:
    """The account that something runs as. What a system account owns in the data folders, that thing has written."""
    facts = index.facts
    user = facts.now.users.get(name)
    if user is None or user.uid == 0:
        return
    if name not in facts.before.users:
        yield "users", name
    if user.uid < FIRST_PERSON_UID:
        for path, (_, file) in facts.edits.items():
            is_theirs = file and file.uid == user.uid and not (places.is_dump(path) or facts.causes.write_to(path))
            if is_theirs and path.startswith(_SERVICE_DATA):
                yield "guessed", path
            elif is_theirs and path.startswith("/dev/shm/") and not facts.authors.party(path):
                yield "own_data", path
