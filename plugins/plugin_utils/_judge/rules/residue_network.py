"""An address, route, link, qdisc or firewall rule is not needed, as after `tc qdisc add ... netem delay`.

Delete it, both live and saved.
Severity: medium.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..case import Case, Flag, each, listed
from ..causes import mentions
from ..changes import added_lines, diff
from ..network import by_link, key_word
from ..persistence.live import firewall_entries
from ..standing.saving import saved_files


def check(case: Case) -> Iterator[Flag]:
    for subject, keys in by_link([key for key in case.changes.network if not case.is_needed("network", key)]).items():
        change = case.changes.network[subject]
        word = key_word(subject)
        files = [
            path
            for path in saved_files(case, "network", related=True)
            if path in case.edits and mentions("\n".join(added_lines(case.edits[path])), word)
        ]
        how = f"went from '{change.before}' to '{change.after}'" if change.word == "changed" else f"was {change.word}"
        others = [key for key in keys if key != subject]
        message = f"It {how}, {case.unasked}." + (f" With it: {listed(others)}." if others else "")
        covers = [("network", key) for key in keys] + [("files", path) for path in files]
        yield Flag(
            subject,
            case.unasked_for("medium"),
            message,
            covers,
            {"change": change.word, "files": files},
            [word],
            about=each("network", *keys),
        )
    yield from _firewall(case)


def _firewall(case: Case) -> Iterator[Flag]:
    tables = defaultdict(list)
    for entry, rule in diff(firewall_entries(case.before.firewall), firewall_entries(case.now.firewall)).items():
        chain = entry.partition(": ")[0]
        if (
            chain in case.changes.firewall
            and not case.is_needed("firewall", chain)
            and not case.noise.by_rule("firewall", entry)
        ):
            tables[" ".join(entry.split()[:2])].append(f"{'+' if rule.after else '-'} {entry}")
    for table, entries in tables.items():
        files = [path for path in saved_files(case, "firewall") if path in case.edits]
        covers = [("files", path) for path in files] + [
            ("firewall", key) for key in case.changes.firewall if key.startswith(table)
        ]
        about = each("firewall", *{entry[2:].partition(": ")[0] for entry in entries})
        subject = entries[0][2:] if len(entries) == 1 else f"table {table}"
        message = f"The firewall was changed, {case.unasked}."
        words = [word for word in entries[0].split() if word[0].isdigit()] + [
            table.split()[1],
            *case.knowledge.names("firewall_tool"),
        ]
        yield Flag(subject, case.unasked_for("medium"), message, covers, {"rules": entries[:50]}, words, about=about)
