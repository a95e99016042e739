"""From a configuration's text to a tree that can be compared and stored."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..._model.device import ConfigPath, Node, System
from .masking import Fingerprint, masked
from .opnsense import parse_opnsense
from .sonic import parse_sonic
from .spelling import spell
from .text import ConfigError, normalised
from .uci import parse_uci
from .vyos import parse_vyos

_PARSERS: dict[System, Callable[[str], Node]] = {
    "vyos": parse_vyos,
    "openwrt": parse_uci,
    "sonic": parse_sonic,
    "opnsense": parse_opnsense,
}
# What each system writes into its configuration by itself.
_NOISE: dict[System, re.Pattern[str]] = {
    "vyos": re.compile(r"interfaces (?:ethernet|wireless) \S+ (?:hw-id|offload)"),
    "openwrt": re.compile(r"(?:network\.)?globals\.(?:ula_prefix|dhcp_default_duid)"),
    "sonic": re.compile(
        r"VERSIONS|LOGGER|DEVICE_METADATA\|localhost\|mac|FLEX_COUNTER_TABLE\|[^|]+\|FLEX_COUNTER_DELAY_STATUS"
        r"|FEATURE\|[^|]+\|(?:has_\w+|delayed|set_owner|support_syslog_rate_limit|check_up_status)"
    ),
    "opnsense": re.compile(r"revision|lastchange|trigger_initial_wizard|(?:filter|nat)/.*\]/(?:created|updated)"),
}


def parse(system: System, text: str) -> Node:
    text = normalised(text)
    if not text.strip() or not (tree := _PARSERS[system](text)).children:
        raise ConfigError.at(text, len(text), "there is no configuration in it")
    return tree


def cleaned(system: System, tree: Node, fingerprint: Fingerprint, remember: Fingerprint | None = None) -> Node:
    """A copy without noise, and with fingerprints in place of secrets."""
    copy = masked(system, tree, fingerprint, remember)
    _drop_noise(system, copy, ())
    return copy


def _drop_noise(system: System, node: Node, path: ConfigPath) -> None:
    for name, child in list(node.children.items()):
        if _NOISE[system].fullmatch(spell(system, (*path, name))):
            del node.children[name]
        else:
            _drop_noise(system, child, (*path, name))
    if system == "vyos" and path[:2] == ("interfaces", "ethernet") and len(path) == 3:
        node.values = [value for value in node.values if value != "offload"]
    if system == "vyos" and path[-1:] == ("authentication",) and node.children.get("plaintext-password") == Node([""]):
        del node.children["plaintext-password"]  # what a commit leaves of a password that it has hashed
