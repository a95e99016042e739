"""Services of OpenRC and SysV init. No script is run: one that ignores `status` would start its daemon."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis.ini import meaningful_lines
from ..._model.state import Process, Service, State
from ..._model.tree import Tree, basename
from ..probe import Look, Probe

_FOLDERS = ("/etc/init.d", "/etc/rc.d/init.d")
_NOT_SERVICES = re.compile(r"README|skeleton|functions(?:\.sh)?|rcS?|\..*|.*(?:~|\.dpkg-\w+|\.rpm\w+|\.bak|\.orig)")
_STARTS_DAEMON = re.compile(
    r"start-stop-daemon|\bdaemon\s|procd_set_param|(?i:pid_?file)|\.pid\b|^command=|&$", re.MULTILINE
)
_GENERAL = re.compile(r"(?:python|perl|ruby|php|node|java)[\d.]*|(?:ba|da|a)?sh|busybox|sleep|env")
_PID_FILES = "/run/*.pid /run/*/*.pid /var/run/*.pid"


def _parse(look: Look, state: State) -> None:
    if "pid_files" not in look.answers:
        return
    tree = look.tree
    pids = {
        basename(path): int(pid)
        for path, pid in re.findall(r"(?m)^(/.*?\.pid): *(\d+)", look.answers.text("pid_files"))
    }
    manager = "openrc" if "/run/openrc/softlevel" in tree.files else "sysv"
    for path in dict.fromkeys(tree.resolve(it, last=False) for it in tree.glob(*(f"{it}/*" for it in _FOLDERS))):
        name, script = basename(path), tree.files.get(tree.resolve(path))
        if not script or script.type != "f" or not script.mode & 0o100 or _NOT_SERVICES.fullmatch(name):
            continue
        settings = tree.glob(f"/etc/conf.d/{name}", f"/etc/default/{name}", f"/etc/sysconfig/{name}")
        text = "\n".join(line for source in (path, *settings) for line in meaningful_lines(tree.text(source)))
        daemons = list(_daemons(tree, name, text, pids, state))
        claim(f"{name}.service", daemons, state)
        links = _links(tree, name, manager)
        oneshot = not daemons and not _STARTS_DAEMON.search(text)
        service = Service(
            manager=manager,
            state="running" if daemons else "stopped",
            enabled=any(not re.search(r"/K\d\d|/shutdown/|/rc[016]\.d/", link) for link in links),
            oneshot=oneshot,
            files=(path,),
            links=tuple(links),
            commands=tuple(dict.fromkeys(process.program for process in daemons if process.program)),
            paths=tuple(settings),
        )
        if not daemons and tree.glob(f"/run/openrc/started/{name}", f"/run/openrc/failed/{name}"):
            crashed = tree.glob(f"/run/openrc/daemons/{name}/*", f"/run/openrc/failed/{name}")
            service.state = "failed" if crashed else "exited"
        state.services[f"{name}.service"] = service


def _links(tree: Tree, name: str, manager: str) -> list[str]:
    if manager == "openrc":
        return tree.glob(f"/etc/runlevels/*/{name}")
    return tree.glob(
        *(f"{folder}/{kind}??{name}" for folder in ("/etc/rc?.d", "/etc/rc.d/rc?.d", "/etc/rc.d") for kind in "SK")
    )


def _daemons(tree: Tree, name: str, text: str, pids: dict[str, int], state: State) -> Iterator[Process]:
    """Processes that its pid file names, or that have left their parent and run a program which it names."""
    recorded = {pids.get(file) for file in (f"{name}.pid", *re.findall(r"[\w.-]+\.pid\b", text))}
    named = {tree.resolve(path) for path in re.findall(r"(?<![\w}])/[\w./+-]+", text)}
    named |= {tree.resolve(f"{folder}/{name}") for folder in ("/usr/sbin", "/usr/bin")}
    programs = {
        path
        for path in named
        if path in tree.files and tree.files[path].type == "f" and not _GENERAL.fullmatch(basename(path))
    }
    for process in state.processes.values():
        words = [process.program, *process.command.split()[:3]]
        if process.pid in recorded or (process.parent == 1 and not programs.isdisjoint(words)):
            yield process


def claim(unit: str, daemons: list[Process], state: State) -> None:
    for process in daemons:
        process.unit = unit
        claim(
            unit,
            [child for child in state.processes.values() if child.parent == process.pid and child.unit != unit],
            state,
        )


PROBE = Probe(("services",), _parse, f"[ -d /run/systemd/system ] || ask pid_files lines {_PID_FILES}")
