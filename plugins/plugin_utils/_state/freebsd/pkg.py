"""Packages and repositories of pkg."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from ..._model.state import Package, Repository, State, Transaction
from ..probe import Look, Owned, Probe

# Not /usr/sbin/pkg, which would offer to install it.
_PROGRAM = "/usr/local/sbin/pkg"
_DATABASE = "/var/db/pkg/local.sqlite"


def _script(look: Look) -> str:
    if _DATABASE not in look.tree.files or not look.must_ask_again("packages", _DATABASE):
        return ""
    queries = {"pkg": "%n %v %a %k %t %R", "pkg_needs": "%n %dn", "pkg_files": "%n %Fp"}
    return "\n".join(f"ask {name} limit 300 {_PROGRAM} query -a '{query}'" for name, query in queries.items())


def _table(look: Look, name: str) -> dict[str, list[str]]:
    rows = defaultdict(list)
    for package, rest in re.findall(r"(?m)^(\S+) (.*)$", look.answers.text(name)):
        rows[package].append(rest)
    return rows


def _new(look: Look) -> dict[str, list[str]]:
    known, files = look.earlier_packages("pkg"), _table(look, "pkg_files")
    versions = {name: rows[0].split()[0] for name, rows in _table(look, "pkg").items()}
    return {name: files[name] for name in versions if name not in known or known[name].version != versions[name]}


def _owned(look: Look) -> Iterator[Owned]:
    return (Owned(name, paths, look.tree.files[_DATABASE].ctime) for name, paths in _new(look).items())


def _parse(look: Look, state: State) -> None:
    _repositories(look, state)
    known = look.earlier_packages("pkg")
    if "pkg" not in look.answers:
        state.packages.update(known if _DATABASE in look.tree.files else {})
        return
    new, needs, written = _new(look), _table(look, "pkg_needs"), look.tree.files[_DATABASE].ctime
    times = []
    for name, (row, *_) in _table(look, "pkg").items():
        version, automatic, locked, installed, *repository = row.split()
        times += [float(installed)] * (name in new)
        state.packages[name] = Package(
            manager="pkg",
            version=version,
            automatic=automatic == "1",
            held=locked == "1",
            sideloaded=repository in ([], ["unknown-repository"]),
            unpacked=written if name in new else known[name].unpacked,
            depends=tuple(needs[name]),
        )
    if look.earlier and times:
        state.transactions.append(Transaction(start=min(times) - 1, end=written + 1, packages=tuple(sorted(new))))


def _repositories(look: Look, state: State) -> None:
    """A later file amends an earlier one's repository of the same name."""
    settings: dict[str, dict[str, str]] = defaultdict(dict)
    for path in look.tree.glob("/etc/pkg/*.conf", "/usr/local/etc/pkg/repos/*.conf"):
        text = re.sub(r"(?m)^\s*#.*", "", look.tree.text(path)).replace("${ABI}", "$ABI")
        for name, body in re.findall(r'([\w-]+)"?\s*:?\s*\{((?:\$\{\w+\}|[^}])*)\}', text):
            found = re.findall(r'(\w+)"?\s*[:=]\s*"?([^\s",]+)', body)
            settings[name] |= {key.lower(): value for key, value in found} | {"file": path}
    for it in settings.values():
        if "url" in it and it.get("enabled", "yes").lower() in ("yes", "true", "on"):
            signed = it.get("signature_type", "none").lower() != "none"
            state.repositories[it["url"].removeprefix("pkg+")] = Repository(files=(it["file"],), signed=signed)


PROBE = Probe(("packages", "transactions", "repositories"), _parse, _script, owned=_owned)
