"""What knowledge adds: files that look after something needed, and what a product needs without naming it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from ..._analysis import places
from ..._model.expect import matches
from ..._model.knowledge import Needs
from ..._model.tree import ancestors, basename, parent
from ..changes import Ref, added_lines
from ..installs import stem
from . import names
from .index import Index


def companions(index: Index, needed: Container[Ref]) -> Iterator[tuple[Ref, Ref]]:
    """Each, with the needed thing that it serves."""
    facts = index.facts
    things = _by_name(index, needed)
    for path, change in facts.edits.items():
        if not change.after or not facts.knowledge.has("looks_after", path) or index.litter.bars(path):
            continue
        if change.before and _is_taken_over(path, change.before.text, change.after.text, things):
            continue
        text = names.without_comments("\n".join(added_lines(change)))
        named = [it for pattern in names.absolute_paths(text) for it in (pattern, *ancestors(pattern))]
        served: list[Ref] = [
            ("expect", "paths") if matches(facts.expect.paths, it) else ("files", it)
            for it in named
            if not places.is_shared_folder(it) or it in facts.edits
            if matches(facts.expect.paths, it) or ("files", it) in needed
            if it in facts.changes.files or matches(facts.expect.paths, it) or places.is_log(it)
        ]
        words = names.words(text) | set(re.split(r"[._-]", basename(path))) | {basename(path).partition(".")[0]}
        words |= {part for it in named for part in basename(it).split(".")[:1]}
        served += (things[word] for word in sorted(words & things.keys()))
        if served:
            yield ("looked_after", path), served[0]


def _is_taken_over(path: str, old: str, new: str, things: Container[str]) -> bool:
    """It looked after something else, and nothing in it still does."""
    earlier = names.absolute_paths(names.without_comments(old))
    stems = {re.split(r"[.*]", basename(it))[0] or basename(parent(it)) for it in earlier}
    is_own = any(word in things for word in re.split(r"[._-]", basename(path)))
    return bool(stems) and not is_own and not any(it in names.without_comments(new) for it in stems)


def _by_name(index: Index, needed: Container[Ref]) -> dict[str, Ref]:
    """The needed things that the work brought or that `expect` names."""
    facts, found = index.facts, {}
    for name in facts.changes.users:
        if ("users", name) in needed:
            found[name] = "users", name
    for name in facts.now.services:
        short = re.split(r"[@.]", name)[0]
        if ("services", name) in needed and (name in facts.changes.services or matches(facts.expect.services, short)):
            found[short] = "services", name
    for name in facts.changes.packages:
        if ("software", name) in needed:
            found |= dict.fromkeys((name, stem(name)), ("software", name))
    for name, path in index.new_programs.items():
        if ("files", path) in needed:
            found[name] = "files", path
    return found


def from_known_needs(index: Index, ref: Ref) -> Iterator[Ref]:
    for needs in index.facts.knowledge.needs:
        if _applies(index, needs, ref):
            yield from _needed(index, needs)


def _applies(index: Index, needs: Needs, ref: Ref) -> bool:
    facts, (kind, key) = index.facts, ref
    if kind in ("files", "links"):
        written = facts.tree.text(key) if needs.text and key in facts.edits else ""
        return bool(needs.text and written and re.search(needs.text, names.without_comments(written)))
    if kind == "mounts":
        mount = facts.now.mounts.get(key)
        return bool(mount and (matches(needs.mounts, mount.type) or matches(needs.mounts, mount.source)))
    if kind == "jobs":
        return bool(needs.text and key in facts.now.jobs and re.search(needs.text, facts.now.jobs[key].command))
    return matches({"software": needs.packages, "services": needs.units, "listeners": needs.ports}.get(kind, ()), key)


def _needed(index: Index, needs: Needs) -> Iterator[Ref]:
    facts = index.facts
    paths = (path for path in facts.edits if needs.paths and matches(needs.paths, path))
    yield from (("files", path) for path in paths if not index.litter.bars(path))
    yield from (("packages", name) for name in needs.software if name in facts.now.packages)
    yield from (("services", name) for name in needs.services if name in facts.now.services)
    yield from (("sysctls", key) for key in facts.changes.sysctls if matches(needs.sysctls, key))
