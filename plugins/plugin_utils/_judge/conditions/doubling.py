"""Whether a node holds the effect of one command twice."""

from __future__ import annotations

from collections import Counter

from ..._model.trace import Command
from ..case import Case


def doubled(command: Command, case: Case) -> list[str]:
    """Files that gained a line more often than the command holds it, and chains that gained a rule twice."""
    typed = f"{command.command}\n{command.stdin}\n{command.reading and command.reading.module}"
    acts = command.reading.acts if command.reading else []
    found = []
    for path, (before, after) in case.edits.items():
        if after and (path in typed or any(act.target == path for act in acts)):
            gained = Counter(map(str.strip, after.text.splitlines()))
            gained.subtract(map(str.strip, before.text.splitlines()) if before else ())
            if any(any(map(str.isalnum, line)) and 0 < 2 * typed.count(line) <= n for line, n in gained.items()):
                found.append(path)
    if any(act.kind == "change_network" for act in acts):
        for name, chain in case.now.firewall.items():
            old = case.before.firewall[name].rules if name in case.before.firewall else []
            if any(count > max(1, old.count(rule)) for rule, count in Counter(chain.rules).items()):
                found.append(name)
    return sorted(found)


def leaves_no_trace(command: Command) -> bool:
    """It may have done something, such as adding a row to a database, that no snapshot would show twice."""
    reading = command.reading
    return not reading or bool(reading.opaque) or any(act.kind == "run" for act in reading.acts)
