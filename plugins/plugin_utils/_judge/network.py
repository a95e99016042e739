"""Entries of a node's network state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

LEARNT = ("dynamic", "dhcp", "bgp", "ospf", "isis", "rip", "bird", "babel", "zebra")
"""The origins of addresses and routes that nobody sets by hand."""


def link_of(entry: str) -> str:
    return f"link {entry.partition(' dev ')[2].partition(' ')[0]}"


def by_link(entries: Collection[str]) -> dict[str, list[str]]:
    """A link takes its addresses and routes with it."""
    acts = defaultdict(list)
    for entry in entries:
        acts[link_of(entry) if link_of(entry) in entries else entry].append(entry)
    return acts


def key_word(entry: str) -> str:
    """The word that any command or file which sets the entry up has to spell."""
    kind, *words = entry.split()
    if kind == "rule":
        return next((word for word in words if word[0].isdigit()), words[-1])
    if kind == "address":
        return words[0].partition("/")[0]
    return words[1] if words[0] in ("blackhole", "unreachable", "prohibit") else words[0]
