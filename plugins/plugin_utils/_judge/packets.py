"""Would a new inbound connection get through a ruleset? A match that cannot be decided leaves both ways open."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .._model.state import Chain

_MAX_DEPTH = 16
_SERVICE_PORTS = {"ssh": "22", "http": "80", "https": "443"}
_NFT_MATCH = re.compile(
    r"(?:meta )?((?:tcp|udp|th) [ds]port|ip6? (?:[sd]addr|protocol|nexthdr)|iif(?:name)?|ct (?:state|status)"
    r'|l4proto|nfproto|icmp(?:v6)? \w+) (!= )?(\{[^}]*\}|"[^"]*"|\S+)'
)
_NFT_VERDICT = re.compile(r"(?:^| )(accept|drop|reject(?: with .*)?|return|(?:jump|goto) \S+)$")
_NFT_HARMLESS = re.compile(r'comment "[^"]*"|counter|log(?: (?:prefix "[^"]*"|level \w+|flags \w+|group \d+))*')
_IPTABLES_SELECTORS = {
    "-p": "l4proto",
    "-s": "ip saddr",
    "-i": "iifname",
    "--dport": "th dport",
    "--dports": "th dport",
    "--state": "ct state",
    "--ctstate": "ct state",
}


@dataclass(frozen=True)
class Packet:
    port: str
    """Like `tcp/22`."""
    stranger: bool = False
    """From an address that no rule names. Otherwise it may be from any address."""
    device: str | None = None


class _Match(NamedTuple):
    selector: str
    negated: bool
    values: list[str]


class _Rule(NamedTuple):
    matches: list[_Match]
    verdict: str


def is_blocked(chains: Mapping[str, Chain], packet: Packet) -> bool:
    """True only if the IPv4 packet is certain to be dropped."""
    for key, chain in chains.items():
        if chain.hook in ("input", "prerouting") and key.startswith(("ip ", "inet ")):
            fates = _walk(chains, key, packet, 0)
            if {chain.policy if fate == "return" else fate for fate in fates} == {"drop"}:
                return True
    return False


def ports_named(chains: Mapping[str, Chain]) -> set[str]:
    return {
        f"{protocol}/{port}"
        for chain in chains.values()
        for rule in chain.rules
        for listed in re.findall(r"dports? (?:!= )?(\{[^}]*\}|\S+)", rule)
        for port in re.findall(r"\d+", listed)
        for protocol in ["udp" if "udp" in rule and "tcp" not in rule else "tcp"]
    }


def _walk(chains: Mapping[str, Chain], key: str, packet: Packet, depth: int) -> set[str]:
    """What may become of the packet: `accept`, `drop` or `return`."""
    if key not in chains or depth > _MAX_DEPTH:
        return {"accept", "drop", "return"}
    table, chain = key.rpartition(" ")[0], chains[key]
    fates: set[str] = set()
    for text in chain.rules:
        for rule in _nft_rules(text) if chain.syntax == "nft" else _iptables_rules(text, table, chains):
            results = [_matches(match, packet, table, chains) for match in rule.matches]
            if False in results:
                continue
            word, _, target = rule.verdict.partition(" ")
            if word in ("jump", "goto"):
                found = _walk(chains, f"{table} {target}", packet, depth + 1)
            else:
                found = {"drop" if word == "reject" else word}
            goes_on = word == "jump" and "return" in found
            fates |= found - {"return"} if word == "jump" else found
            if None not in results and not goes_on:
                return fates
    return fates | {"return"}


def _nft_rules(text: str) -> Iterator[_Rule]:
    text = " ".join(_NFT_HARMLESS.sub("", text).split())
    if mapped := re.fullmatch(r"(.*) vmap \{ (.*) \}", text):
        for value, verdict in re.findall(r"(\S+) : ([^,]+)", mapped[2]):
            yield from _nft_rules(f"{mapped[1]} {value} {verdict}")
    elif " vmap @" in text:
        yield _Rule([_Match("unknown", False, [])], "accept")
    elif verdict := _NFT_VERDICT.search(text):
        conditions = text[: verdict.start()]
        found = [
            _Match(selector, bool(negated), re.findall(r'[^\s,{}"]+', values))
            for selector, negated, values in _NFT_MATCH.findall(conditions)
        ]
        undecided = bool(_NFT_MATCH.sub("", conditions).strip())
        yield _Rule(found + [_Match("unknown", False, [])] * undecided, verdict[1])


def _iptables_rules(text: str, table: str, chains: Mapping[str, Chain]) -> Iterator[_Rule]:
    try:
        words = shlex.split(text)
    except ValueError:
        words = text.split()
    found, verdict = [], ""
    for index, (option, value) in enumerate(pairwise(words)):
        if option in ("-j", "-g"):
            if value in ("ACCEPT", "DROP", "REJECT", "RETURN"):
                verdict = value.lower()
            elif f"{table} {value}" in chains:
                verdict = f"{'jump' if option == '-j' else 'goto'} {value}"
            break
        if option.startswith("-") and option not in ("-m", "--comment"):
            values = value.lower().replace(":", "-").replace("+", "*").split(",")
            selector = "local" if option == "--dst-type" else _IPTABLES_SELECTORS.get(option, "unknown")
            found.append(_Match(selector, words[index - 1 : index] == ["!"], values))
    if verdict:
        yield _Rule(found, verdict)


def _matches(match: _Match, packet: Packet, table: str, chains: Mapping[str, Chain]) -> bool | None:
    protocol, _, port = packet.port.partition("/")
    header, _, field = match.selector.rpartition(" ")
    if header in ("ip6", "icmp", "icmpv6") or (header in ("tcp", "udp") and header != protocol):
        return False
    values = []
    for value in match.values:
        named = chains.get(f"{table} {value}")
        if value.startswith("@") and not named and not (field == "saddr" and packet.stranger):
            return None
        values += [item.strip('"') for item in named.rules] if named else [value]

    result: bool | None = None
    if field == "dport":
        result = any(_covers(_SERVICE_PORTS.get(value, value), int(port)) for value in values)
    elif field in ("l4proto", "protocol"):
        result = bool({protocol, "all", {"tcp": "6", "udp": "17"}[protocol]} & set(values))
    elif field in ("state", "nfproto", "local"):
        result = bool({"new", "ipv4", "local"} & set(values))
    elif field == "status" or (field == "saddr" and all(value.startswith("127.") for value in values)):
        result = False
    elif field == "saddr":
        result = True if "0.0.0.0/0" in values else False if packet.stranger else None
    elif field in ("iif", "iifname") and packet.device:
        result = any(re.fullmatch(re.escape(value).replace(r"\*", ".*"), packet.device) for value in values)
    elif field in ("iif", "iifname") and values == ["lo"]:
        result = False
    return None if result is None else result != match.negated


def _covers(value: str, port: int) -> bool:
    low, _, high = value.partition("-")
    return low.isdigit() and (high or low).isdigit() and int(low) <= port <= int(high or low)
