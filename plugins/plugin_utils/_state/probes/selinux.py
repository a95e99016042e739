"""What a site sets in SELinux's policy: booleans, port labels, file contexts, modules and permissive domains."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.state import State
from ..probe import Look, Probe
from ..session import script_beside

_PORT = r"portcon (\w+) (\d+(?:-\d+)?) \w+:\w+:(\w+)"
_SWITCH = {"0": "off", "1": "on"}
_MODULE = r"(?m)^(\w{12})\w+ +/.*/active/modules/(\d+|disabled)/([^/\n]+)"


def _parse(look: Look, state: State) -> None:
    if "selinux_booleans" not in look.answers:
        return
    live = re.findall(r"(?m)/(\w+):([01]) ", look.answers.text("selinux_booleans"))
    state.system.update({f"selinux boolean {name}": _SWITCH[value] for name, value in live})
    state.system.update(_modules(look.answers.text("selinux_modules")))
    state.saved_system = {}
    ports = {}
    for kind, line in re.findall(r"(?m)/(\w+)\.local:([^#\n].*)", look.answers.text("selinux_store")):
        if kind == "booleans" and (found := re.fullmatch(r"(\w+)=([01])", line)):
            state.saved_system[f"selinux boolean {found[1]}"] = _SWITCH[found[2]]
        elif kind == "ports":
            ports.update(_ports(line))
        elif kind == "file_contexts":
            *place, context = line.split()
            state.system[f"selinux context {' '.join(place)}"] = context
        else:
            state.system[f"selinux {kind} {' '.join(line.split())}"] = "present"
    listed = look.answers.text("selinux_ports")
    state.live_labels_unread = not listed
    loaded, saved = (_ports(listed, f"{side} ") if listed else ports for side in ("live", "saved"))
    # The policy's own hundreds are left out, so that installing semanage changes nothing.
    for key in {*ports, *(key for key, _ in loaded.items() ^ saved.items())}:
        for table, side in ((state.system, loaded), (state.saved_system, saved)):
            if key in side:
                table[key] = side[key]


def _ports(text: str, prefix: str = "") -> dict[str, str]:
    return {f"selinux port {protocol}/{port}": label for protocol, port, label in re.findall(prefix + _PORT, text)}


def _modules(digests: str) -> Iterator[tuple[str, str]]:
    """Of one name, the last is in force: that of the highest priority, or the mark that disables it."""
    for digest, priority, name in sorted(re.findall(_MODULE, digests), key=lambda it: it[1]):
        if priority == "disabled":
            yield f"selinux module {name}", "disabled"
        elif name.startswith("permissive_"):
            yield f"selinux domain {name.removeprefix('permissive_')}", "permissive"
        else:
            yield f"selinux module {name}", f"installed ({digest})"


PROBE = Probe(("system",), _parse, script_beside(__file__))
