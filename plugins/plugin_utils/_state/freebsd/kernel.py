"""Writable sysctls, modules, swap, the host name and the resolver."""

from __future__ import annotations

import re

from ..._analysis.ini import meaningful_lines
from ..._model.state import Mount, State
from ..probe import Look, Probe
from ..session import CouldNotLookError

# Many writable values under dev, vm, vfs and debug are counters, or are tuned by the kernel as it runs.
_SCRIPT = """ask sysctls sysctl -Wei kern net security
ask modules kldstat
ask swap swapinfo"""
_SECRET = re.compile(r".*(?:secret|fastopen\.\w*(?:key|psk)\w*).*")


def _parse(look: Look, state: State) -> None:
    found = re.findall(r"(?m)^([a-z]+\.[\w.%-]+)=(.*)$", look.answers.text("sysctls", ok=range(256)))
    state.sysctls = {key: " ".join(value.split()) for key, value in found if not _SECRET.fullmatch(key)}
    if "kern.hostname" not in state.sysctls:
        raise CouldNotLookError("sysctl did not list the kernel's settings")
    state.system["hostname"] = state.sysctls.pop("kern.hostname")
    state.modules = dict.fromkeys(re.findall(r"(?m) (\S+)\.ko$", look.answers.text("modules")), "")
    for device in re.findall(r"(?m)^(/\S+)", look.answers.text("swap")):
        state.mounts[device] = Mount(source="partition", type="swap", options=())
    resolver = meaningful_lines(look.tree.text("/etc/resolv.conf"))
    state.system["resolver"] = "; ".join(" ".join(line.split()) for line in resolver)


PROBE = Probe(("sysctls", "modules", "system"), _parse, _SCRIPT)
