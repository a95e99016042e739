"""Parsers for `nft list ruleset` and `iptables-save`."""

from __future__ import annotations

import re

from .._model.state import Chain

_HOOKS = ("PREROUTING", "INPUT", "FORWARD", "OUTPUT", "POSTROUTING")


def parse_nft(listing: str) -> dict[str, Chain]:
    chains = {}
    for table, body in re.findall(r"(?ms)^table (\S+ \S+) \{[^\n]*\n(.*?)^\}", listing):
        for kind, name, block in re.findall(r"(?ms)^\t(chain|set|map) ([^\n]+?) \{\n(.*?)^\t\}", body):
            # Long lists of elements are wrapped.
            lines = [" ".join(line.split()) for line in re.sub(r",\n\s+", ", ", block).splitlines() if line.strip()]
            if kind == "chain":
                chains[f"{table} {name}"] = _nft_chain(lines)
            elif not any(re.match(r"flags .*(dynamic|timeout)|timeout ", line) for line in lines):
                elements = "".join(re.findall(r"elements = \{ (.*) \}", "\n".join(lines)))
                chains[f"{table} @{name}"] = Chain(
                    syntax="nft", rules=tuple(sorted(filter(None, elements.split(", "))))
                )
    return chains


def _nft_chain(lines: list[str]) -> Chain:
    base = next(filter(None, (re.match(r"type \w+ hook (\w+) .*?(?:policy (\w+);)?$", line) for line in lines)), None)
    rules = (re.sub(r"counter packets \d+ bytes \d+", "counter", line) for line in lines)
    return Chain(
        syntax="nft",
        hook=base[1] if base else None,
        policy=(base[2] or "accept") if base else None,
        rules=tuple(rule for rule in rules if not rule.startswith(("type ", "comment "))),
    )


def parse_iptables(listing: str, family: str) -> dict[str, Chain]:
    chains = {}
    for table, body in re.findall(r"(?ms)^\*(\w+)\n(.*?)^COMMIT", listing):
        rules: dict[str, list[str]] = {}
        for name, rule in re.findall(r"(?m)^-A (\S+) ?(.*)$", body):
            rules.setdefault(name, []).append(rule)
        for name, policy in re.findall(r"(?m)^:(\S+) (\S+)", body):
            chains[f"{family} {table} {name}"] = Chain(
                syntax="iptables",
                hook=name.lower() if name in _HOOKS else None,
                policy=policy.lower() if policy != "-" else None,
                rules=tuple(rules.get(name, ())),
            )
    return chains
