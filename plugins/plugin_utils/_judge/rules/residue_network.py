"""An address, route, link, queueing discipline or firewall rule that the result does not need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..case import Case, Flag, listed
from ..causes import mentions
from ..changes import added_lines, diff
from ..explain.topics import TOPICS
from ..persistence.live import firewall_entries


def check(case: Case) -> Iterator[Flag]:
    acts = defaultdict(list)
    for key in case.changes.network:
        if case.is_open("network", key):
            link = f"link {key.partition(' dev ')[2].partition(' ')[0]}"
            acts[link if link in case.changes.network else key].append(key)
    for subject, keys in acts.items():
        change = case.changes.network[subject]
        word = subject.split()[1]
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
        words = [word for word in entries[0].split() if word[0].isdigit()] + ["nft", "iptables", "ufw", "firewall-cmd"]
        yield Flag(subject, case.lasting("medium"), message, covers, {"rules": entries[:50]}, words)
