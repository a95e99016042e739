"""What OpenWrt's procd says of the services that their init scripts have been found for."""

from __future__ import annotations

import json

from ..._model.state import State
from ..probe import Look, Probe
from .init_scripts import claim


def _script(look: Look) -> str:
    return "ask procd limit 60 ubus call service list" if look.system == "openwrt" else ""


def _parse(look: Look, state: State) -> None:
    if "procd" not in look.answers:
        return
    known = json.loads(look.answers.text("procd"))
    by_pid = {process.pid: process for process in state.processes.values()}
    for name, service in state.services.items():
        service.manager = "procd"
        entry = known.get(name.removesuffix(".service"))
        if entry is None:
            continue
        instances = list(entry.get("instances", {}).values())
        running = [it for it in instances if it.get("running")]
        daemons = [by_pid[it["pid"]] for it in running if it.get("pid") in by_pid]
        claim(name, daemons, state)
        # A script that registers no instance, such as the firewall's, has done its work and ended.
        service.state = "running" if running else "failed" if any(it.get("exit_code") for it in instances) else "exited"
        service.oneshot = not instances
        programs = [it["command"][0] for it in instances if it.get("command")]
        service.commands = tuple(dict.fromkeys([*programs, *(it.program for it in daemons if it.program)]))


PROBE = Probe(("services",), _parse, _script)
