"""One act gives one finding: a new tree counts once, and so does a heap of files made at one go."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from .._analysis import places
from .._model.tree import ancestors, parent

# Up to this many loose files in one folder are taken to be unrelated.
_MAX_LOOSE = 20


def by_tree(paths: Collection[str], others: Iterable[str] = ()) -> dict[str, list[str]]:
    """Group paths under the topmost folder among them. A folder that also holds one of `others` is no group."""
    members = set(paths)
    for other in others:
        for folder in ancestors(other):
            members.discard(folder)
    groups: dict[str, list[str]] = defaultdict(list)
    tops: dict[str, str | None] = {}
    for path in paths:
        if path in members:
            folder = parent(path)
            if folder not in tops:
                tops[folder] = next((it for it in reversed([*ancestors(path)]) if it in members), None)
            groups[tops[folder] or path].append(path)
    return _heaped(groups)


def loose_count(top: str, paths: Collection[str]) -> dict[str, int]:
    """For a heap's evidence: it weighs as much as its files would one by one."""
    members = set(paths)
    return {} if top in members else {"loose": sum(parent(path) not in members for path in members)}


def _heaped(groups: dict[str, list[str]]) -> dict[str, list[str]]:
    siblings = defaultdict(list)
    for top in groups:
        siblings[parent(top)].append(top)
    for folder, tops in siblings.items():
        if len(tops) > _MAX_LOOSE:
            subject = f"{folder.rstrip('/')}/*" if places.is_shared_folder(folder) else folder
            groups[subject] = [path for top in tops for path in groups.pop(top)]
    return dict(groups)
