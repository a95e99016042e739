"""The modules that a script loads by name: from beside itself, or from a package that came with the work."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis import places
from ..._model.tree import parent
from ..changes import Ref
from .index import Index

_PYTHON = re.compile(r"(?m)^\s*(?:from \.*(\w+)[\w.]* import|(?:from \.+ )?import ([\w., ]+))")
_OTHER = re.compile(
    r"""(?m)(?:\b(?:require|require_relative|require_once|include)\b[\s(]*|\bfrom )["'](?:\./)?([\w@][\w./-]*)"""
    r"""|^\s*(?:\.|source) \S*?(?:\)"?|\$\{?\w+\}?"?|\.)/([\w./-]+)"""
)
_PERL = re.compile(r"(?m)^\s*use ([A-Z][\w:]+)")
_ENDINGS = ("", ".py", ".js", ".rb")


def imported_by(index: Index, path: str, text: str) -> Iterator[Ref]:
    modules = [
        name for whole, listed in _PYTHON.findall(text) for name in re.findall(r"(?:^|,) *(\w+)", whole or listed)
    ]
    modules += [one or other for one, other in _OTHER.findall(text)]
    modules += [name.replace("::", "/") for name in _PERL.findall(text)]
    folder = parent(path)
    for module in dict.fromkeys(modules):
        yield from (("packages", package) for package in index.library_packages.get(module, ()))
        for found in (*(f"{folder}/{module}{ending}" for ending in _ENDINGS), f"{folder}/node_modules"):
            change = index.facts.edits.get(found)
            if change and change.after and not places.is_shared_folder(found):
                yield "folders" if change.after.type == "d" else "files", found
