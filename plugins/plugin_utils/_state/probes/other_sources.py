"""The repositories and signing keys of dnf, yum and apk, and the indexes of pip and npm."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis.ini import meaningful_lines, settings
from ..._model.state import Repository, State
from ..._model.tree import Tree
from ..probe import Look, Probe

Found = Iterator[tuple[str, Repository]]

_OFF = ("0", "false", "no", "off")
_INDEX = re.compile(r"(?:(?:extra-)?index[-_]url|find[-_]links|(?:@\S+:)?registry)\s*[=:]\s*(\w+://.*)")
_INDEX_FILES = ("/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc")
_INDEX_FILES_AT_HOME = (".pip/pip.conf", ".config/pip/pip.conf", ".npmrc")


def _parse(look: Look, state: State) -> None:
    tree = look.tree
    for spelt, found in (*_dnf(tree), *_apk(tree), *_indexes(tree)):
        url = re.sub(r"(?<=://)[^/]*@", "", spelt).rstrip("/")
        if known := state.repositories.get(url):
            found.files, found.signed = tuple(dict.fromkeys(known.files + found.files)), known.signed and found.signed
        state.repositories[url] = found
    for path in tree.glob("/etc/apk/keys/*"):
        state.signing_keys[path] = tree.files[path].digest or tree.files[path].target or ""


def _dnf(tree: Tree) -> Found:
    defaults = settings(tree.text("/etc/yum.conf"), tree.text("/etc/dnf/dnf.conf"))
    for path in tree.glob("/etc/yum.repos.d/*.repo"):
        for name, body in re.findall(r"(?ms)^\[([^]\n]+)\](.*?)(?=^\[|\Z)", tree.text(path)):
            values = {key: found[-1] for key, found in (defaults | settings(body)).items()}
            url = values.get("baseurl") or values.get("metalink") or values.get("mirrorlist")
            if url and values.get("enabled", "1").lower() not in _OFF:
                keys = tuple(re.findall(r"file://(/\S+)", values.get("gpgkey", "")))
                signed = values.get("gpgcheck", "0").lower() not in _OFF
                yield (
                    url.split()[0],
                    Repository(files=(path,), keys=keys, signed=signed, answered=_answered(tree, name)),
                )


def _answered(tree: Tree, name: str) -> bool | None:
    """A repository gets a cache folder when it is first asked, and an index there when it answers."""
    folders = tree.glob(f"/var/cache/dnf/{name}-{'?' * 16}", f"/var/cache/yum/*/*/{name}")
    indexes = [f"{folder}/{inner}repomd.xml" for folder in folders for inner in ("", "repodata/")]
    return any(index in tree.files for index in indexes) if folders else None


def _apk(tree: Tree) -> Found:
    for path in tree.glob("/etc/apk/repositories", "/etc/apk/repositories.d/*.list"):
        yield from ((line.split()[-1], Repository(files=(path,))) for line in meaningful_lines(tree.text(path)))


def _indexes(tree: Tree) -> Found:
    at_home = (f"{home}/{name}" for home in ("/root", "/home/*") for name in _INDEX_FILES_AT_HOME)
    for path in tree.glob(*_INDEX_FILES, *at_home):
        for found in filter(None, map(_INDEX.fullmatch, meaningful_lines(tree.text(path)))):
            yield from ((url, Repository(files=(path,))) for url in found[1].split())


PROBE = Probe(("repositories", "signing_keys"), _parse)
