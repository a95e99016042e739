"""Services of rc. No script is run: what is enabled follows from rc.conf's text."""

from __future__ import annotations

import re

from ..._model.state import Service, State
from ..._model.tree import basename
from ..probe import Look, Probe
from ..probes.init_scripts import claim

_SETTINGS = ("/etc/defaults/rc.conf", "/etc/rc.conf", "/etc/rc.conf.local")
_OWN_SETTINGS = ("/etc/rc.conf.d/*", "/usr/local/etc/rc.conf.d/*")
_ASSIGNMENT = re.compile(r"""(?m)^\s*(\w+)=["']?([^\s"'#;]*)""")


def _parse(look: Look, state: State) -> None:
    tree = look.tree
    settings = {
        name: (value, path)
        for path in tree.glob(*_SETTINGS, *_OWN_SETTINGS)
        for name, value in _ASSIGNMENT.findall(tree.text(path))
    }
    pids = {
        basename(file): int(pid) for file, pid in re.findall(r"(?m)^(/.*?)\.pid: *(\d+)", look.answers.text("pids"))
    }
    for path in tree.glob("/etc/rc.d/*", "/usr/local/etc/rc.d/*"):
        own = dict(reversed(_ASSIGNMENT.findall(tree.text(path))))
        if "name" not in own or not tree.files[path].mode & 0o100:
            continue
        own = {key: re.sub(r"\$\{name\}|\$name\b", own["name"], value) for key, value in own.items()}
        switch, file = settings.get(own.get("rcvar", f"{own['name']}_enable"), ("no", ""))
        programs = {own[key] for key in ("command", "procname") if key in own} - {"/usr/sbin/daemon"}
        daemons = [
            process
            for process in state.processes.values()
            if process.pid == pids.get(own["name"])
            or (process.parent == 1 and (process.program in programs or process.name == own["name"]))
        ]
        unit = f"{basename(path)}.service"
        claim(unit, daemons, state)
        state.services[unit] = Service(
            manager="rc",
            state="running" if daemons else "stopped",
            enabled=switch.lower() in ("yes", "true", "on", "1"),
            oneshot=not daemons and ("start_cmd" in own or not own.keys() & {"pidfile", "procname"}),
            files=(path,),
            links=(file,) if file and file != _SETTINGS[0] else (),
            commands=tuple(dict.fromkeys(process.program for process in daemons if process.program)),
        )


PROBE = Probe(("services",), _parse, "ask pids lines /var/run/*.pid /var/run/*/*.pid")
