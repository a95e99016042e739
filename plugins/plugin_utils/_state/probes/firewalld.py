"""Where firewalld's runtime and permanent configurations differ. Its rules themselves show in the packet filter."""

from __future__ import annotations

import re
from collections import defaultdict

from ..._model.state import State
from ..probe import Look, Probe

_SCRIPT = """
ask firewalld_live limit 120 firewall-cmd --list-all-zones
ask firewalld_saved limit 120 firewall-cmd --permanent --list-all-zones
ask firewalld_services grep -s '<port ' /usr/lib/firewalld/services/*.xml /etc/firewalld/services/*.xml
"""
_NOT_RUNNING = 252


def _script(look: Look) -> str:
    return _SCRIPT if look.earlier and look.thorough and look.tree.glob("/run/firewalld*") else ""


def _parse(look: Look, state: State) -> None:
    answers = look.answers
    if "firewalld_live" not in answers or answers["firewalld_live"].status in (_NOT_RUNNING, 127):
        return
    services = defaultdict(list)
    for name, ports in re.findall(
        r'(?m)^\S*/([^/]+)\.xml:.* port="([\d-]+)"', answers.text("firewalld_services", ok=(0, 1, 2))
    ):
        services[name].append(ports)
    live, saved = (_named(answers.text(f"firewalld_{side}"), services) for side in ("live", "saved"))
    state.firewalld.update(dict.fromkeys(sorted(live - saved), "live"))
    state.firewalld.update(dict.fromkeys(sorted(saved - live), "saved"))


def _named(listing: str, services: dict[str, list[str]]) -> set[str]:
    """Each zone's ports and addresses, with services spelt out as their ports."""
    found = set()
    for zone, body in re.findall(r"(?m)^(\S+).*\n((?:[ \t].*\n)*)", listing + "\n"):
        body = re.sub(r"(?m)^ *(?:interfaces|\w+-priority):.*", "", body)
        names = " ".join(re.findall(r'(?m)(?<=^  services:).*|(?<=service name=")[^"]+', body)).split()
        numbers = re.findall(r"(?<![\w.-])\d[\d.-]*(?:/\d+)?", body) + [
            port for name in names for port in services.get(name, ())
        ]
        found |= {f"{zone} {number}" for number in numbers}
    return found


PROBE = Probe(("firewalld",), _parse, _script)
