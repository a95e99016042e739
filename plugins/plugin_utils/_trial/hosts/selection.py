"""Which hosts a pattern means."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader

from ..._model.errors import InputError


def select_hosts(groups: Mapping[str, Sequence[str]], pattern: str | list[str], limit: str | None) -> list[str]:
    """Ansible skips a play without hosts and exits 0, which a pipeline takes for a pass."""
    manager = InventoryManager(DataLoader(), parse=False)
    for group, hosts in groups.items():
        manager.add_group(group)
        for host in hosts:
            manager.add_host(host, group=group)
    manager.subset(limit)
    if names := [host.name for host in manager.get_hosts(pattern)]:
        return names
    limited = f" within --limit {limit}" if limit else ""
    raise InputError(f"aftermath_hosts: {pattern!r} matches no host of the inventory{limited}.")
