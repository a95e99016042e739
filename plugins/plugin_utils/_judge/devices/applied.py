"""Whether a saved change is in force, on a system that cannot print its live configuration."""

from __future__ import annotations

import re

from ..._model.snapshot import Snapshot
from ..._model.tree import Tree
from ..network import LEARNT
from .acts import Act
from .systems import knowledge_of
from .words import addresses, marks_of, words_in

_COSMETIC = ("descr", "description", "category", "categories", "sequence")
_SETS_ADDRESS = ("ipaddr", "ipaddrv6", "ip6addr", "addresses", "target", "network", "subnet", "gateway")
_ANYWHERE = {"0.0.0.0", "::"}
_OFF = (("enabled", "0"), ("disabled", "1"), ("auto", "0"))
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")


def shows_only_after_reboot(act: Act, baseline: Snapshot, checked: Snapshot, rebooted: Snapshot) -> bool:
    kind = act.topic.shows_in
    if not kind or not all(it.saw(kind) for it in (baseline, checked, rebooted)):
        return False
    old, now, later = (_entries(act, it) for it in (baseline, checked, rebooted))
    if kind == "network":
        # What the boot takes away is the act's only if the act took it out of the configuration.
        brought, taken = (addresses(words_in(entries)) for entries in ({*later} - {*now}, {*now} - {*later}))
        return bool(brought & act.words_after or taken & (act.words_before - act.words_after))
    labels = _labels(act)
    is_named = any(marks_of(it) & act.words or any(label in it for label in labels) for it in {*now} ^ {*later})
    return is_named or old == now != later


def seems_unapplied(act: Act, baseline: Snapshot, after: Snapshot) -> bool:
    kind = act.topic.shows_in
    if all(it.path[-1] in _COSMETIC for it in act.differences):
        return False
    if not kind:
        old, new = (
            {path: it.files[path].stamp for path in Tree(it.files).glob(*act.topic.rewrites)}
            for it in (baseline, after)
        )
        return bool(old) and old == new
    item = act.differences[0].item
    is_on = [node and not any(node.value_of(name) == value for name, value in _OFF) for node in item[1:]]
    if not (baseline.saw(kind) and after.saw(kind) and any(is_on)):
        return False
    now = _entries(act, after)
    if kind == "network":
        present = words_in(after.state.network)
        removed, added = _addresses_set(act)
        still = (removed - added) & words_in(now) if now == _entries(act, baseline) else set()
        return bool((is_on[1] and (added - removed) - present) or still)
    text = "\n".join(now)
    is_labelled = act.system == "openwrt" or ("rules" in item.path and _UUID.search(text))
    is_missing = is_on[1] and not item.before and is_labelled and any(label not in text for label in _labels(act))
    return bool(is_missing) or now == _entries(act, baseline)


def _entries(act: Act, snapshot: Snapshot) -> list[str]:
    """Rules keep their order, so that moving one shows."""
    if act.topic.shows_in == "network":
        return sorted(key for key, origin in snapshot.state.network.items() if origin not in LEARNT)
    signature = re.compile(knowledge_of(act.system).signature)
    return [
        rule for _, chain in sorted(snapshot.state.firewall.items()) for rule in chain.rules if signature.search(rule)
    ]


def _labels(act: Act) -> list[str]:
    """fw4 puts a rule's name in a comment, and OPNsense its uuid in a label."""
    item = act.differences[0].item
    node = item.after or item.before
    if act.system == "openwrt":
        name = node.value_of("name") if node and node.sequence else None
        return [f"!fw4: {name}"] if name else []
    return _UUID.findall(item.path[-1])


def _addresses_set(act: Act) -> tuple[set[str], set[str]]:
    """Before and after. OPNsense's gateways, tunnels and routing daemons name addresses that are in no route."""
    found = [
        it for it in act.differences if it.path[-1] in _SETS_ADDRESS and it.path[0] not in ("OPNsense", "gateways")
    ]
    before = addresses(words_in(value for it in found for value in it.before or ()))
    after = addresses(words_in(value for it in found for value in it.after or ()))
    return before - _ANYWHERE, after - _ANYWHERE
