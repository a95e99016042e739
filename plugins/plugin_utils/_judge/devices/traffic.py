"""Which changes to a device's addresses, routes and packet filter its configuration accounts for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..._model.state import Chain, State
from ..changes import Change, diff
from ..network import key_word, link_of
from ..packets import Packet, is_blocked
from .acts import Act
from .systems import knowledge_of
from .words import marks_of, words_in

_USUAL_MTUS = ("1500", "1492", "1476", "1420", "9100")
_SHAPING = {"qos", "sqm", "traffic-policy"}
_SWITCHES = {"disable", "disabled", "enable", "auto", "admin_status"}


def network_effects(acts: list[Act], configured: set[str], before: State, after: State) -> Iterator[str]:
    """`configured` is every word of the configuration, before and after."""
    acts = [act for act in acts if "network" in act.topic.expect]
    changes = diff(before.network, after.network) if acts else {}
    old, new = ({word for act in acts for word in getattr(act, side)} for side in ("words_before", "words_after"))
    links = {key for key, change in changes.items() if key.startswith("link ") and _is_set_up(key, change, old | new)}
    readded = {key_word(key) for key, change in changes.items() if change.after is not None}
    switched = any(it.path[-1] in _SWITCHES for act in acts for it in act.differences)
    for key, change in changes.items():
        kind, word = key.partition(" ")[0], key_word(key).partition("/")[0]
        names = {word} if word != "default" else {"0.0.0.0", "::", *re.findall(r" via (\S+)", key)}
        if kind == "link":
            brought = key in links
        elif kind == "qdisc":
            brought = bool(_SHAPING & (old | new)) or (
                link_of(key) in links and changes[link_of(key)].word != "changed"
            )
        elif kind == "route" and change.either:  # a daemon has marked it, which `ip route add` does not
            brought = bool(names & configured) or ":" in word
        elif change.after is not None:
            brought = bool(names & new) or (word.startswith("fd") and "ip6assign" in new)
        else:
            brought = link_of(key) in links or bool(
                names & old and (switched or not names & new or key_word(key) in readded)
            )
        if brought:
            yield key


def _is_set_up(key: str, change: Change[str], words: set[str]) -> bool:
    """Systems name a device after its parent and tag, or after its kind and interface."""
    name = key.removeprefix("link ")
    named = name in words or name.partition("-")[2] in words or set(re.split(r"[.v]", name)) <= words
    masters = {it for side in change for it in re.findall(r"master (\S+)", side or "")}
    old_mtu, mtu = ("".join(re.findall(r"mtu (\d+)", side or "")) for side in change)
    is_mtu_its_own = change.word != "changed" or mtu in (old_mtu, *_USUAL_MTUS) or mtu in words
    return (named or bool(masters & words)) and is_mtu_its_own


def configured_firewall(acts: list[Act], before: State, after: State, later: State | None) -> dict[str, Chain]:
    """The baseline's ruleset with what the acts did to it. What a reboot undid (`later`) was not their doing."""
    chains = dict(before.firewall)
    if not acts or not any(chain.rules for chain in after.firewall.values()):
        return chains
    known, words = knowledge_of(acts[0].system), {word for act in acts for word in act.words}
    is_policy_set = not {word.lower() for word in words}.isdisjoint(("accept", "drop", "reject"))
    for key, change in diff(before.firewall, after.firewall).items():
        if not re.fullmatch(known.tables, key):
            continue
        old, new = (set(chain.rules if chain else ()) for chain in change)
        table = key.rpartition(" @")[2]
        written = {
            rule
            for rule in new - old
            if re.search(known.signature, rule)
            or marks_of(rule) & words
            or (table != key and (change.before is None and words_in([table.rpartition("_")[2], table]) & words))
            or table.startswith("__")
        }
        kept = old & new
        if later:
            lasting = set(later.firewall[key].rules) if key in later.firewall else set()
            written, kept = written & lasting, old & (new | lasting)
        rules = tuple(
            dict.fromkeys(rule for chain in change[::-1] if chain for rule in chain.rules if rule in kept | written)
        )
        model = change.before if change.before and change.after and not is_policy_set else change.either
        if change.after and set(rules) == new:
            rules = change.after.rules
        if rules or change.after:
            chains[key] = model.model_copy(update={"rules": rules})
        else:
            del chains[key]
    return chains


def is_drastic(before: Mapping[str, Chain], after: State) -> bool:
    """Every port is now open, or SSH is shut. Coming from the configuration is no excuse for either."""
    stranger = Packet("tcp/61999", stranger=True)
    devices = {key.rpartition(" ")[2] for key in after.network if key.startswith("address ")} - {"lo"}
    logins = [Packet("tcp/22", device=device) for device in devices] or [Packet("tcp/22")]
    was_shut, is_shut = (all(is_blocked(chains, it) for it in logins) for chains in (before, after.firewall))
    return is_shut > was_shut or is_blocked(before, stranger) > is_blocked(after.firewall, stranger)
