"""Edges that start at a package. `packages` means that it must be there; `software`, that it is in use."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis import places
from ..._model.tree import ancestors, basename, parent
from ..changes import Ref
from ..installs import stem
from .index import Index

_EXTRA = re.compile(r".*-(?:dev|devel|dbg|dbgsym|debuginfo|docs?|examples?|tests?)(?:-[\d.]+)?")
_BY_DEFAULT_NAME = re.compile(r"(?:config|daemon|main|local)\.\w+|.*\.local")
_STATE_ROOTS = ("/var/lib", "/var/log", "/var/cache", "/var/spool", "/run", "/run/lock")


def from_package(index: Index, name: str) -> Iterator[Ref]:
    facts = index.facts
    package = facts.now.packages.get(name)
    if package is None:
        return
    for needed in package.depends:
        yield from (("packages", provider) for provider in index.providers.get(needed, ()))
    for other, (before, after) in facts.changes.packages.items():
        if before and (after is None or after.status == "config-files"):
            theirs, ours = {other, *before.provides}, {name, *package.provides}
            if name in facts.changes.packages and (theirs & set(package.displaces) or ours & set(before.displaces)):
                yield "packages", other
        elif before and after and after.source == package.source and name in facts.changes.packages:
            yield "packages", other  # siblings are upgraded together
    if name in facts.changes.packages:
        # What a new package starts by itself is part of installing it.
        yield from (("defaults", service) for service in index.services_of.get(name, ()))


def from_software(index: Index, name: str) -> Iterator[Ref]:
    facts = index.facts
    yield "packages", name
    package = facts.now.packages.get(name)
    if package is None:
        return
    if package.automatic:
        yield from (("packages", other) for other in _fronts(index, name))
    if facts.knowledge.has("general_package", name):
        return
    yield from (("software", other) for other in _family(index, name))
    yield from (("services", service) for service in index.services_of.get(name, ()))
    yield from (("jobs", key) for key, job in facts.now.jobs.items() if index.package_of(job.file) == name)
    yield from (("folders", folder) for folder in index.folders_of.get(name, ()))
    yield from state_named_after(index, {name, stem(name)})
    yield from _configuration(index, name)


def state_named_after(index: Index, words: set[str]) -> Iterator[Ref]:
    """By convention a service keeps its state, logs and sockets under its own name."""
    tree = index.facts.tree
    for word in sorted(word for word in words if len(word) > 2):
        for root in _STATE_ROOTS:
            for path in tree.glob(f"{root}/{word}", f"{root}/{word}d", f"{root}/{word}.*", f"{root}/{word}-*"):
                if tree.files[path].type == "d":
                    is_agents = index.facts.authors.made_by_agent(path) and basename(path) not in (word, f"{word}d")
                    yield from () if is_agents else [("folders", path)]
                elif not (places.is_dump(path) or places.is_archive(path)):
                    yield "guessed", path


def is_extra(name: str) -> bool:
    return bool(_EXTRA.fullmatch(name))


def _is_kin(index: Index, one: str, other: str) -> bool:
    packages = index.facts.now.packages
    return not is_extra(other) and (stem(one) == stem(other) or packages[one].source == packages[other].source)


def _family(index: Index, name: str) -> Iterator[str]:
    """One program often comes as several packages: `app`, `app-common` and `app-bin`."""
    packages = index.facts.now.packages
    yield from (other for other in packages[name].depends if other in packages and _is_kin(index, name, other))
    yield from (
        other
        for other, it in packages.items()
        if name in it.depends and stem(other) == stem(name) and _is_kin(index, name, other)
    )


def _fronts(index: Index, name: str) -> Iterator[str]:
    """New packages that are only another name for this one, as `default-app-server` would be."""
    for other, (before, after) in index.facts.changes.packages.items():
        if after and not before and name in after.depends and other not in index.with_content:
            yield other


def _configuration(index: Index, name: str) -> Iterator[Ref]:
    facts = index.facts
    owned = index.configuration_of.get(name, [])
    word = stem(name)
    homes = [path for path in owned if facts.after.files[path].type == "d" and not places.is_shared_folder(path)]
    # A folder that several packages share, as /etc/ssh, belongs to none, and is known by its name.
    tops = {"/".join(path.split("/")[:3]) for path in owned}
    named = [
        f"/etc/{name}",
        f"/etc/{word}",
        *sorted(top for top in tops if len(basename(top)) > 2 and basename(top) in name),
    ]
    homes += [path for path in dict.fromkeys(named) if path in facts.after.files and path not in homes]
    yield from (("files", path) for path in owned if facts.after.files[path].type != "d")
    # An example or a default site makes way for the task's own.
    yield from (
        ("links", path) for path in facts.edits if not facts.edits[path].after and _was_default(index, path, homes)
    )
    # Files that the program reads without being told to.
    for pattern in (
        f"/etc/{word}.*",
        f"/etc/{word}d.conf",
        f"/etc/{word}",
        f"/etc/default/{name}",
        f"/etc/sysconfig/{name}",
    ):
        for path in facts.tree.glob(pattern):
            if facts.after.files[path].type != "d":
                yield "guessed", path
    for home in homes:
        for path in facts.tree.glob(f"{home}/*"):
            if _is_read_by_default(index, path, word):
                yield "guessed", path
    for path in facts.packaged:
        if path.startswith("/etc/") and any(folder in homes for folder in ancestors(path)):
            yield "files", path


def _was_default(index: Index, path: str, homes: list[str]) -> bool:
    old = index.facts.baseline.files[path]
    return bool(old.target) and not set(homes).isdisjoint(ancestors(path)) and "default" in basename(path)


def _is_read_by_default(index: Index, path: str, word: str) -> bool:
    facts = index.facts
    name, folder = basename(path), parent(path)
    if facts.after.files[path].type == "d" or not re.search(
        r"\.(?:conf|cfg|cnf|ini|toml|ya?ml|json|local)\Z|\A[^.]+\Z", name
    ):
        return False
    if name.startswith((word, basename(folder))) or _BY_DEFAULT_NAME.fullmatch(name):
        return True
    # A drop-in folder is read whole, unless some file says which part of it.
    top = "/".join(path.split("/")[:3])
    stated = any(
        f"{basename(folder)}/*" in facts.after.files[it].text
        for it in facts.tree.glob(f"{top}/*", f"{top}.*", f"{parent(folder)}/*")
    )
    return folder.endswith(".d") and not stated
