"""Files that nothing names, and that exist only to look after something else: its logs, its folders or its account."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from ..._analysis import places
from ..._model.tree import ancestors
from ..changes import Ref
from . import names
from .file_edges import is_leftover
from .index import Index

_COMPANION = re.compile(r"/etc/logrotate\.d/[^/]+|/(?:etc|usr/lib)/(?:tmpfiles|sysusers)\.d/[^/]+\.conf")


def companions(index: Index, needed: Container[Ref]) -> Iterator[tuple[Ref, Ref]]:
    """Each new one, with the needed thing that it serves."""
    facts = index.facts
    for path, (before, file) in facts.edits.items():
        if before or not file or not _COMPANION.fullmatch(path) or is_leftover(index, path):
            continue
        text = names.without_comments(file.text)
        if "/sysusers.d/" in path:
            served = [("users", word) for word in sorted(names.words(text) & facts.changes.users.keys())]
        else:
            named = (it for pattern in names.absolute_paths(text) for it in (pattern, *ancestors(pattern)))
            served = [("files", it) for it in named if it in facts.changes.files and not places.is_shared_folder(it)]
        if source := next((ref for ref in served if ref in needed), None):
            yield ("links", path), source
