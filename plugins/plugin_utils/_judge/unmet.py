"""What was set up or expected, and does not work. Only snapshots and `expect` are needed to tell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._model.expect import Expect, matches
from .._model.snapshot import Snapshot
from .._model.state import State
from .packets import ports_named

_FORWARDS = re.compile(r"(?i)\b(?:dnat|redirect|rdr(?:-to)?)\b")


def failed_new_units(baseline: Snapshot, after: Snapshot) -> Iterator[str]:
    """Units that start at boot from now on, and have failed."""
    if baseline.saw("services") and after.saw("services"):
        for name, unit in after.state.services.items():
            old = baseline.state.services.get(name)
            if unit.enabled and unit.state == "failed" and not (old and (old.enabled or old.state == "failed")):
                yield name


def silent_ports(baseline: Snapshot, after: Snapshot, expect: Expect) -> Iterator[str]:
    """Expected ports that nothing serves. A glob of numbers only allows ports, and calls for none."""
    only_opened = set() if _has_new_software(baseline.state, after.state) else ports_named(after.state.firewall)
    allowed = (*expect.removed, *(only_opened if expect.firewall else ()))
    for port in expect.ports if after.saw("listeners") else ():
        number = port.partition("/")[2]
        if number.isdigit() and not matches(allowed, port) and not _is_served(after.state, port, number):
            yield port


def _has_new_software(before: State, after: State) -> bool:
    """Without any, a port may be expected merely so that the firewall may open it."""
    return bool(after.services.keys() - before.services.keys() or after.containers.keys() - before.containers.keys())


def _is_served(state: State, port: str, number: str) -> bool:
    published = [it for container in state.containers.values() if container.running for it in container.ports]
    forwarding = (rule for chain in state.firewall.values() for rule in chain.rules if _FORWARDS.search(rule))
    return any(matches([port], it) for it in (*state.listeners, *published)) or any(
        re.search(rf"(?<![\d.:]){number}(?![\d.])", rule) for rule in forwarding
    )
