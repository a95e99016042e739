"""Sysctls, modules, swap, the command line, security modules, the host name and the resolver."""

from __future__ import annotations

import re
from collections import defaultdict

from ..._analysis.ini import meaningful_lines
from ..._model.state import Mount, State
from ..._model.tree import basename
from ..probe import Look, Probe
from ..session import CouldNotLookError, script_beside
from ..survey import unescape_mount_field

_SECRET_SYSCTLS = ("stable_secret", "tcp_fastopen_key")
_SETTING = re.compile(r"(?ms)^==> /proc/sys/([^\n]+) <==\n(.*?)(?=\n==> |\Z)")
_DOTS = str.maketrans("/.", "./")


def _parse(look: Look, state: State) -> None:
    for path, value in _SETTING.findall(look.answers.text("sysctls")):
        if value and not path.endswith(_SECRET_SYSCTLS):
            state.sysctls[path.translate(_DOTS)] = " ".join(value.split())
    if "kernel.hostname" not in state.sysctls:
        raise CouldNotLookError("/proc/sys cannot be read")
    state.system["hostname"] = state.sysctls.pop("kernel.hostname")

    lines = defaultdict(list)
    for line in look.answers.text("kernel").splitlines():
        source, _, content = line.partition(":")
        lines[basename(source)].append(content)
    for name, _, _, users, *_ in map(str.split, lines["modules"]):
        state.modules[name] = users.strip(",-")
    for name, kind, *_ in map(str.split, lines["swaps"][1:]):
        state.mounts[unescape_mount_field(name.encode())] = Mount(source=kind, type="swap", options=())
    state.system["cmdline"] = look.marker.redact("".join(lines["cmdline"]))
    state.system["selinux"] = {"1": "enforcing", "0": "permissive"}.get("".join(lines["enforce"]), "disabled")
    state.system["apparmor"] = "enabled" if lines["enabled"] == ["Y"] else "disabled"
    for profile, mode in re.findall(r"(?m)^(.*) \((\w+)\)$", "\n".join(lines["profiles"])):
        if "//null-" not in profile:  # the kernel makes these for what runs under a profile that only complains
            state.system[f"apparmor {profile}"] = mode
    resolver = meaningful_lines(look.tree.text("/etc/resolv.conf"))
    state.system["resolver"] = "; ".join(" ".join(line.split()) for line in resolver)


PROBE = Probe(("sysctls", "modules", "system"), _parse, script_beside(__file__))
