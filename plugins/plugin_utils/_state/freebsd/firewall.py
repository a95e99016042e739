"""The rules that pf and ipfw enforce. While pf is switched off it enforces none."""

from __future__ import annotations

import re

from ..._model.state import Chain, State
from ..probe import Look, Probe
from ..session import script_beside

_MAX_TABLE = 1000


def _parse(look: Look, state: State) -> None:
    parts = re.split(r"(?m)^== (.*)\n", look.answers.text("pf"))
    listings = {f"pf {name}": text for name, text in zip(parts[1::2], parts[2::2], strict=True)}
    if "Status: Enabled" not in listings.pop("pf info", ""):
        listings.clear()
    listings["ipfw filter rules"] = look.answers.text("ipfw")
    for key, text in listings.items():
        rules = tuple(" ".join(line.split()) for line in look.marker.redact(text).splitlines() if line.strip())
        if rules and not (key.startswith("pf tables ") and len(rules) > _MAX_TABLE):
            state.firewall[key] = Chain(syntax="pf", rules=rules)
    state.saved_firewall = None if state.firewall else {}


PROBE = Probe(("firewall",), _parse, script_beside(__file__))
