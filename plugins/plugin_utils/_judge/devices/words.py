"""The names, addresses and numbers by which a piece of configuration shows in a node's state."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable

from ..._model.device import Node


def words_in(texts: Iterable[str]) -> set[str]:
    """An address counts without its prefix length, and in its shortest spelling."""
    found = {word for text in texts for word in re.split(r'[\s,|/"{}()<>\[\]]+', text) if word}
    return found | addresses(found)


def words_below(node: Node | None) -> set[str]:
    return words_in(text for path, it in (node.walk() if node else ()) for text in (*path[-1:], *it.values))


def addresses(words: Iterable[str]) -> set[str]:
    found = set()
    for word in words:
        if word.count(".") == 3 or word.count(":") > 1:
            try:
                found.add(str(ipaddress.ip_address(word)))
            except ValueError:
                continue
    return found


def marks_of(rule: str) -> set[str]:
    """What tells one firewall rule from another: its addresses, or else its ports."""
    words = words_in([rule])
    return addresses(words) or {word for word in words if word.isdigit()}
