"""Edges that start at a file or a folder."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator

from ..._analysis import places
from ..._model.expect import matches
from ..._model.tree import basename, parent, within
from ..changes import Ref
from ..installs import stem
from . import names
from .imports import imported_by
from .index import Index

_CONFIGURATION_NAME = re.compile(r"[^.]+|.*\.(?:conf|cfg|cnf|ini|toml|ya?ml|json|xml|rules|local|load|nft|list)")
_HELPER_UNIT = re.compile(r"(?m)^(?:Slice|OnFailure|OnSuccess)=([\w.-]+)")
_DROP_IN_FOLDER = re.compile(r".*(?:\.d|-enabled)")


def from_file(index: Index, path: str) -> Iterator[Ref]:
    facts = index.facts
    file = facts.after.files.get(path)
    if file is None:
        return
    if file.target:
        yield "files", facts.tree.resolve(posixpath.join(parent(path), file.target), last=False)
    if file.package and file.type != "d":
        yield "packages", file.package
    if file.text and not facts.knowledge.has("list_of_others", path):
        text = names.without_comments(file.text)
        for kind, key in named_in(index, text, runs=file.text.startswith("#!") and not file.package):
            # Half the system names /etc/hosts.
            if path in facts.edits or not facts.knowledge.has("read_by_all", key):
                yield kind, key
        yield from _beside(index, path, text)
        if path in facts.edits:
            yield from imported_by(index, path, text)
            yield from _units_named(index, text)
    if path in facts.edits:
        yield from _keys_and_issuers(index, path)
        yield from index.observed.calls_behind(path)
        if file.details.secrets and f"{path}.pub" in facts.edits:
            yield "links", f"{path}.pub"
        # That one instance of a template is needed says nothing about the others.
        if "@." not in basename(path) or matches(facts.expect.paths, path):
            units = facts.changes.services.items()
            yield from (("services", name) for name, (_, unit) in units if unit and path == unit.definition)


def named_in(index: Index, text: str, *, runs: bool = False) -> Iterator[Ref]:
    """With `runs`, the text is a command or a script, whose words may be programs."""
    facts = index.facts
    for pattern in names.absolute_paths(text):
        yield from named(index, pattern, outputs=runs)
    yield from (("listeners", port) for port in names.local_ports(text) if port in facts.now.listeners)
    if runs:
        yield from (
            ("files", index.new_programs[word]) for word in sorted(names.words(text) & index.new_programs.keys())
        )
    for word in sorted(names.words(text) & facts.changes.users.keys()):
        yield "users", word
    for word in sorted(names.words(text) & facts.changes.groups.keys()):
        yield "groups", word


def named(index: Index, pattern: str, *, outputs: bool = False) -> Iterator[Ref]:
    tree = index.facts.tree
    for path in _expanded(index, pattern):
        real = tree.resolve(path)
        if real in tree.files and tree.files[real].type == "d":
            if not places.is_shared_folder(real):
                yield "outputs" if outputs else "folders", real
        elif "*" not in pattern or not index.litter.bars(path):
            yield "files", path


def _expanded(index: Index, pattern: str) -> list[str]:
    facts = index.facts
    if "*" not in pattern:
        path = facts.tree.resolve(pattern, last=False)
        return [path] if path in facts.after.files else []
    if pattern.startswith("/*") or (basename(pattern) == "*" and places.is_shared_folder(parent(pattern))):
        return []
    # A default may be taken out of what an include takes in.
    old = facts.old_tree.glob(pattern) if pattern.startswith("/etc/") else []
    return facts.tree.glob(pattern) + [it for it in old if it not in facts.after.files and _is_default(index, it)]


def from_folder(index: Index, folder: str) -> Iterator[Ref]:
    """A folder that configuration names holds that thing's files, but not the copies and dumps left among them."""
    facts = index.facts
    yield "files", folder
    drop_ins = _DROP_IN_FOLDER.fullmatch(folder)
    for path in facts.tree.below(folder) if folder.startswith("/etc/") else _changed_below(index, folder):
        file = facts.after.files.get(path)
        if file and not places.is_dump(path) and (not drop_ins or _CONFIGURATION_NAME.fullmatch(basename(path))):
            yield "guessed", path


def from_outputs(index: Index, folder: str) -> Iterator[Ref]:
    """A folder that a job writes to. Dumps and dated copies are what many jobs are for."""
    yield "files", folder
    for path in _changed_below(index, folder):
        if path in index.facts.after.files:
            is_agents = index.facts.authors.by_hand(path) and not _is_by_script(index, path)
            if is_agents or not places.is_temporary(path):
                yield "guessed" if is_agents else "files", path


def _is_by_script(index: Index, path: str) -> bool:
    return any(actor.script for actor in index.facts.authors.writers(path))


def from_companion(index: Index, path: str) -> Iterator[Ref]:
    """It explains itself, the program that reads it and the logs that it names, but nothing else that it names."""
    facts = index.facts
    yield "links", path
    yield from (("packages", name) for name in facts.changes.packages if path.startswith(f"/etc/{stem(name)}"))
    for pattern in names.absolute_paths(names.without_comments(facts.tree.text(path))):
        yield from (
            ("links", it) for it in _expanded(index, pattern) if it in facts.edits and not index.litter.bars(it)
        )


def _changed_below(index: Index, folder: str) -> Iterator[str]:
    paths = index.changed_files
    for position in range(bisect_left(paths, folder + "/"), len(paths)):
        if not within(paths[position], folder):
            return
        yield paths[position]


def _is_default(index: Index, path: str) -> bool:
    old = index.facts.baseline.files[path]
    return bool(old.package or old.target) or "default" in basename(path)


def _beside(index: Index, path: str, text: str) -> Iterator[Ref]:
    folder = parent(path)
    if places.is_shared_folder(folder):
        return
    # Relative names count from the file's folder, or from the top of the program's configuration.
    top = "/".join(path.split("/")[:3]) if path.startswith("/etc/") else folder
    for base in dict.fromkeys([folder, top]):
        for word in () if places.is_shared_folder(base) else names.relative_paths(text):
            if "." in word or "/" in word or f"{base}/{word}" in index.facts.edits:
                yield from named(index, f"{base}/{word}")


def _units_named(index: Index, text: str) -> Iterator[Ref]:
    for name in _HELPER_UNIT.findall(text):
        yield from (
            ("files", path)
            for path in index.facts.tree.glob(f"/etc/systemd/system/{name}", f"/etc/systemd/system/{name}.d/*.conf")
        )


def _keys_and_issuers(index: Index, path: str) -> Iterator[Ref]:
    """A certificate in use needs its key, and its CA for the next renewal. Neither makes a place a proper store."""
    for certificate in index.facts.after.files[path].details.certificates:
        for other, (_, file) in index.facts.edits.items():
            if file is None or not (file.details.secrets or file.details.certificates) or other == path:
                continue
            is_key = any(secret.public_key == certificate.public_key for secret in file.details.secrets)
            is_issuer = any(it.is_ca and it.subject == certificate.issuer for it in file.details.certificates)
            if (is_key or is_issuer) and not index.litter.bars(other):
                yield "kin", other


def from_kin(index: Index, path: str) -> Iterator[Ref]:
    yield "files", path
    # A CA's last serial number is kept beside its certificate.
    yield from (("files", it) for it in [path.rpartition(".")[0] + ".srl"] if it in index.facts.edits)
