"""systemd's units. Definitions and enablement come from the files, since `list-unit-files` takes seconds."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Literal

from ..._analysis.ini import settings
from ..._model.state import Service, State
from ..._model.tree import Tree, basename, parent
from ..probe import Look, Probe
from ..session import CouldNotLookError

# In systemd's order of precedence.
_FOLDERS = (
    "/etc/systemd/system.control",
    "/run/systemd/transient",
    "/etc/systemd/system",
    "/run/systemd/system",
    "/run/systemd/generator",
    "/usr/local/lib/systemd/system",
    "/lib/systemd/system",
    "/usr/lib/systemd/system",
    "/run/systemd/generator.late",
)
_PASSING = ("/run/systemd/transient/", "/run/systemd/system/")
_UNIT = re.compile(r"[^/]+\.(?:service|socket|timer|path|target|mount|swap)")
_TRIGGERS = (".socket", ".timer", ".path")
_DIRECTORIES = {
    "StateDirectory": ("/var/lib", "/var/lib/private"),
    "CacheDirectory": ("/var/cache", "/var/cache/private"),
    "LogsDirectory": ("/var/log", "/var/log/private"),
    "RuntimeDirectory": ("/run",),
    "ConfigurationDirectory": ("/etc",),
}
_PATH_KEYS = [
    "EnvironmentFile",
    "WorkingDirectory",
    "ReadWritePaths",
    "PIDFile",
    "SourcePath",
    "StandardOutput",
    "StandardError",
    "Environment",
    "LoadCredential",
    "ListenStream",
    "ListenDatagram",
    "PathChanged",
    "PathModified",
    "PathExists",
    "Where",
    "What",
]
_RunState = Literal["running", "exited", "stopped", "failed"]


class _UnitFiles:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.definitions: dict[str, str] = {}
        self.drop_ins: dict[str, list[str]] = defaultdict(list)
        self.links: dict[str, list[str]] = defaultdict(list)
        self.wanted: dict[str, list[str]] = defaultdict(list)
        self.aliases: dict[str, str] = {}
        self.masked: set[str] = set()
        for folder in dict.fromkeys(map(tree.resolve, _FOLDERS)):
            for path in tree.below(folder):
                self._add(path, *path.removeprefix(folder + "/").split("/", 1))

    def _add(self, path: str, name: str, inner: str = "") -> None:
        owner, _, role = name.rpartition(".")
        if inner and role == "d" and inner.endswith(".conf"):
            self.drop_ins[owner].append(path)
        elif inner and role in ("wants", "requires", "upholds"):
            self.links[inner].append(path)
            if not path.startswith(_PASSING):
                self.wanted[owner].append(inner)
        elif not inner and _UNIT.fullmatch(name) and name not in self.definitions and name not in self.aliases:
            real = self.tree.resolve(path)
            if real == "/dev/null":
                self.masked.add(name)
                self.links[name].append(path)
            elif basename(real) != name and "@" not in name:
                self.aliases[name] = basename(real)
                self.links[basename(real)].append(path)
            else:
                self.definitions[name] = real
                self.links[name] += [path] * (real != path)

    def files_of(self, name: str) -> list[str]:
        template = re.sub(r"@.+\.", "@.", name)
        definition = self.definitions.get(name) or self.definitions.get(template)
        drop_ins = {*self.drop_ins.get(name, ()), *self.drop_ins.get(template, ())}
        return [*([definition] if definition else []), *sorted(drop_ins, key=basename)]

    def settings_of(self, name: str) -> dict[str, list[str]]:
        prefix, _, instance = name.rpartition(".")[0].partition("@")
        specifiers = {
            "i": instance,
            "I": instance.replace("-", "/"),
            "n": name,
            "p": prefix,
            "N": name.rpartition(".")[0],
        }
        specifiers |= {"t": "/run", "S": "/var/lib", "E": "/etc", "L": "/var/log", "C": "/var/cache"}
        texts = (self.tree.text(path) for path in self.files_of(name))
        return settings(*(re.sub(r"%(\w)", lambda found: specifiers.get(found[1], found[0]), text) for text in texts))


def _parse(look: Look, state: State) -> None:
    if "systemctl" not in look.answers:
        return
    states = _run_states(look.answers.text("systemctl"))
    if not states:
        raise CouldNotLookError("systemctl listed no unit")
    units = _UnitFiles(look.tree)
    wanted = {units.aliases.get(name, name) for names in units.wanted.values() for name in names}
    names = sorted(name for name in {*states, *units.definitions, *units.masked, *wanted} if "@." not in name)
    values = {name: units.settings_of(name) for name in names}
    needs = {name: _needs(name, values[name], units) for name in names}
    booted = _started_at_boot(units, needs)
    triggered = {_triggered(name, values[name]) for name in names if name.endswith(_TRIGGERS) and name in states}
    for name in names:
        files, value = units.files_of(name), values[name]
        # Mounts are state of their own; only a unit that somebody wrote for one matters here.
        written = any(path.startswith("/etc/") for path in files)
        if name.endswith((".target", ".mount", ".swap")) and not (written or name in units.masked):
            continue
        state.services[name] = Service(
            state=states.get(name, "stopped"),
            enabled=name in booted and bool(files),
            masked=name in units.masked,
            transient=bool(files) and files[0].startswith(_PASSING),
            oneshot=value.get("Type", [""])[-1] == "oneshot",
            on_demand=name in triggered or "BusName" in value or ("@" in name and name not in booted),
            files=tuple(files),
            links=tuple(units.links.get(name, ())),
            needs=tuple(needs[name] + ([_triggered(name, value)] if name.endswith(_TRIGGERS) else [])),
            accounts=tuple(_words(value, "User", "Group", "SupplementaryGroups")),
            commands=tuple(line for key in value if key.startswith("Exec") for line in value[key]),
            paths=tuple(_paths(value)),
            ports=tuple(_ports(value)),
        )


def _run_states(listing: str) -> dict[str, _RunState]:
    states: dict[str, _RunState] = {}
    for name, active, sub in re.findall(r"(?m)^\W*?(\S+\.\w+) +\S+ +(\S+) +(\S+)", listing):
        if active == "failed" or sub.startswith("auto-restart"):
            states[name] = "failed"
        elif active != "inactive":
            states[name] = "exited" if sub == "exited" else "running"
    return states


def _words(value: dict[str, list[str]], *keys: str) -> list[str]:
    return [word for key in keys for line in value.get(key, ()) for word in line.split()]


def _needs(name: str, value: dict[str, list[str]], units: _UnitFiles) -> list[str]:
    listed = [*_words(value, "Wants", "Requires", "BindsTo", "Upholds"), *units.wanted.get(name, ())]
    listed += [unit for alias, real in units.aliases.items() if real == name for unit in units.wanted.get(alias, ())]
    return list(dict.fromkeys(units.aliases.get(unit, unit) for unit in listed))


def _triggered(name: str, value: dict[str, list[str]]) -> str:
    return (_words(value, "Unit", "Service") or [name.rpartition(".")[0] + ".service"])[-1]


def _started_at_boot(units: _UnitFiles, needs: dict[str, list[str]]) -> set[str]:
    reached: set[str] = set()
    pending = [units.aliases.get("default.target", "default.target"), "multi-user.target"]
    while pending:
        name = pending.pop()
        passing = any(parent(path) + "/" in _PASSING for path in units.files_of(name)[:1])
        if name not in reached and name not in units.masked and not passing:
            reached.add(name)
            pending += needs.get(name, ())
    return reached


def _paths(value: dict[str, list[str]]) -> list[str]:
    declared = [
        f"{base}/{name}" for key, bases in _DIRECTORIES.items() for name in _words(value, key) for base in bases
    ]
    return declared + [
        path for word in _words(value, *_PATH_KEYS) for path in re.findall(r"(?<![\w/])/[^\s\"':]+", word)
    ]


def _ports(value: dict[str, list[str]]) -> list[str]:
    return [
        f"{protocol}/{found[1]}"
        for protocol, key in (("tcp", "ListenStream"), ("udp", "ListenDatagram"))
        for address in _words(value, key)
        if (found := re.fullmatch(r"(?:.*:)?(\d+)", address))
    ]


PROBE = Probe(
    ("services",),
    _parse,
    "[ -d /run/systemd/system ] && ask systemctl limit 120 systemctl list-units --no-legend --no-pager --plain --full"
    " --type=service,socket,timer,path,mount,swap",
)
