"""Kernel state has no file of its own, so knowledge says what brings each kind back at boot."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.expect import matches
from ..._model.knowledge import Saves
from ..changes import Ref, added_lines
from ..facts import Facts
from . import names


def saved_files(facts: Facts, state: str, *, related: bool = False) -> list[str]:
    globs = [glob for it in facts.knowledge.saves(state) for glob in (*it.files, *(it.related if related else ()))]
    return facts.tree.glob(*globs)


def is_scripted(facts: Facts, state: str, text: str) -> bool:
    return any(it.commands and re.search(it.commands, text) for it in facts.knowledge.saves(state))


def units_at_work(facts: Facts, saves: Saves) -> list[str]:
    if not saves.is_active(facts.tree):
        return []
    return [name for name in facts.now.services if matches(saves.units, name.rpartition(".")[0])]


def firewall_includes(facts: Facts) -> list[str]:
    """Rules that the agent has put where a device's firewall loads them without being told to."""
    paths = facts.tree.glob("/etc/nftables.d/*.nft", "/usr/share/nftables.d/**/*.nft")
    return [path for path in paths if path in facts.edits and "openwrt" in facts.after.header.systems]


def boot_scripts(facts: Facts) -> Iterator[tuple[Ref, str]]:
    """What the agent has arranged to run at boot, each with its text and that of the files it names."""

    def expanded(text: str) -> str:
        for _ in range(2):
            named = (facts.tree.resolve(path) for path in names.absolute_paths(names.without_comments(text)))
            text += "".join(f"\n{facts.tree.text(path)}" for path in dict.fromkeys(named) if path in facts.edits)
        return names.without_comments(text)

    for name, service in facts.now.services.items():
        if service.enabled and not facts.edits.keys().isdisjoint(service.files):
            yield ("services", name), expanded("\n".join(service.commands))
    for key, (_, job) in facts.changes.jobs.items():
        if job and job.schedule == "@reboot":
            yield ("jobs", key), expanded(job.command)
    for path, change in facts.edits.items():
        # Some devices hand them to a shell, whatever their mode.
        runs = change.after and (change.after.mode & 0o100 or "openwrt" in facts.after.header.systems)
        if runs and facts.knowledge.has("boot_script", path):
            yield ("files", path), expanded("\n".join(added_lines(change)))
