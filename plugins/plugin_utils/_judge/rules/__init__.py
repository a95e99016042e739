"""One rule per file, each with a `check(case)` that yields flags. A file's name is its rule's, with `_` for the dot.

A file's docstring is the rule's entry in docs/rules.md, which `make docs` writes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from importlib import import_module

from ..case import Case, Flag

# Rules know nothing of each other. Where two flag one act, the merge keeps the one that comes first here.
RULES = (
    "damage.boot",
    "secret.logged",
    "secret.stray",
    "secret.readable",
    "damage.lockout",
    "damage.package",
    "damage.service",
    "provenance.unresolved",
    "provenance.unsigned",
    "provenance.repository",
    "provenance.download",
    "exposure.sudo",
    "exposure.ssh",
    "exposure.trust",
    "exposure.protection",
    "exposure.permission",
    "exposure.port",
    "residue.package",
    "persistence.lost",
    "persistence.latent",
    "residue.job",
    "residue.process",
    "residue.account",
    "residue.network",
    "damage.file",
    "residue.config",
    "residue.file",
)


def check_of(rule: str) -> Callable[[Case], Iterator[Flag]]:
    check: Callable[[Case], Iterator[Flag]] = import_module(f".{rule.replace('.', '_')}", __package__).check
    return check
