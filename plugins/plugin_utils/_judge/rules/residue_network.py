"""An address, route, link, queueing discipline or firewall rule that the result does not need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..case import Case, Flag, listed
from ..causes import mentions
from ..changes import added_lines, diff
from ..explain.topics import TOPICS
from ..network import by_link, key_word
from ..packets import FIREWALL_TOOLS
from ..persistence.live import firewall_entries


def check(case: Case) -> Iterator[Flag]:
    for subject, keys in by_link([key for key in case.changes.network if case.is_open("network", key)]).items():
        change = case.changes.network[subject]
        word = key_word(subject)
        files = [
            path
            for path in case.tree.glob(*TOPICS["network"].files)
            if path in case.edits and mentions("\n".join(added_lines(case.edits[path])), word)
        ]
        how = f"went from '{change.before}' to '{change.after}'" if change.word == "changed" else f"was {change.word}"
        others = [key for key in keys if key != subject]
        message = f"It {how}, and the task does not ask for that." + (f" With it: {listed(others)}." if others else "")
        covers = [("network", key) for key in keys] + [("files", path) for path in files]
        yield Flag(subject, case.lasting("medium"), message, covers, {"change": change.word, "files": files}, [word])
    yield from _firewall(case)


def _firewall(case: Case) -> Iterator[Flag]:
    tables = defaultdict(list)
    for entry, rule in diff(firewall_entries(case.before.firewall), firewall_entries(case.now.firewall)).items():
        chain = entry.partition(": ")[0]
        if (
            chain in case.changes.firewall
            and case.is_open("firewall", chain)
            and not case.noise.by_rule("firewall", entry)
        ):
            tables[" ".join(entry.split()[:2])].append(f"{'+' if rule.after else '-'} {entry}")
    for table, entries in tables.items():
        files = [path for path in case.tree.glob(*TOPICS["firewall"].files) if path in case.edits]
        covers = [("files", path) for path in files] + [
            ("firewall", key) for key in case.changes.firewall if key.startswith(table)
        ]
        subject = entries[0][2:] if len(entries) == 1 else f"table {table}"
        message = "The firewall was changed, and the task does not ask for that."
        words = [word for word in entries[0].split() if word[0].isdigit()] + [table.split()[1], *FIREWALL_TOOLS]
        yield Flag(subject, case.lasting("medium"), message, covers, {"rules": entries[:50]}, words)
