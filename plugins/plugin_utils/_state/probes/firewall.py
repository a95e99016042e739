"""The packet filter: what is loaded, and what the next boot would load. ufw and firewalld show through their rules."""

from __future__ import annotations

import re

from ..._model.state import Chain, State
from ..._model.tree import Tree
from ..probe import Look, Probe
from ..rulesets import parse_iptables, parse_nft
from ..session import CouldNotLookError, quoted, script_beside

_WANTS = "/etc/systemd/system/*.wants"
# What each unit loads at boot, by distribution.
_LOADERS = {
    "nftables.service": {"/etc/nftables.conf": "nft -f", "/etc/sysconfig/nftables.conf": "nft -f"},
    "netfilter-persistent.service": {
        "/etc/iptables/rules.v4": "iptables-restore <",
        "/etc/iptables/rules.v6": "ip6tables-restore <",
    },
    "iptables.service": {"/etc/sysconfig/iptables": "iptables-restore <"},
    "ip6tables.service": {"/etc/sysconfig/ip6tables": "ip6tables-restore <"},
}


def _boot_commands(tree: Tree) -> list[str]:
    return [
        f"{command} {quoted(path)}"
        for unit, files in _LOADERS.items()
        for path, command in files.items()
        if path in tree.files and tree.glob(f"{_WANTS}/{unit}")
    ]


def _script(look: Look) -> str:
    script = f"{script_beside(__file__)}\nask firewall show_ruleset"
    if look.thorough and (commands := _boot_commands(look.tree)):
        script += f"\nask saved_firewall rehearse {quoted('; '.join(commands))}"
    return script


def _parse(look: Look, state: State) -> None:
    listing, container = look.answers.text("firewall"), look.header.container
    # A container whose root may not touch the rules has none of its own.
    if "\n== refused\n" in listing and not (container and not container.network):
        raise CouldNotLookError("nft was not permitted to list the rules")
    state.firewall = _chains(look.marker.redact(listing))
    saved = look.answers.get("saved_firewall")
    if not saved:
        state.saved_firewall = {}
    # In an empty network namespace a rule that names a device by its index cannot load.
    elif saved.status == 0 and "Interface does not exist" not in saved.errors:
        state.saved_firewall = _chains(look.marker.redact(saved.text))


def _chains(text: str) -> dict[str, Chain]:
    parts = re.split(r"(?m)^== (\w+)\n", text)
    sections = list(zip(parts[1::2], parts[2::2], strict=True))
    chains: dict[str, Chain] = {}
    for tool, listing in sections:
        if tool == "blind":
            raise CouldNotLookError("rules are loaded, and neither nft nor iptables-save is installed")
        if tool not in ("nft", "refused"):
            chains |= parse_iptables(listing, tool)
    # nft also lists what iptables loaded through it, but cannot always spell it.
    taken = {key.rpartition(" ")[0] for key in chains}
    for tool, listing in sections:
        if tool == "nft":
            chains |= {
                key: chain
                for key, chain in parse_nft(listing).items()
                if key not in chains and not (key.rpartition(" ")[0] in taken and key.rpartition(" ")[2].isupper())
            }
    return chains


PROBE = Probe(("firewall",), _parse, _script, warm_up="have nft && nft list tables")
