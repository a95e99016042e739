"""RPM packages: what is installed and why, who owns each file, and when the package manager ran."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..._analysis.ini import meaningful_lines
from ..._model.state import Package, State, Transaction
from ..._model.tree import name_text, parent
from ..probe import Look, Owned, Probe
from ..session import quoted, script_beside

_DATABASES = [
    f"{folder}/{name}"
    for folder in ("/usr/lib/sysimage/rpm", "/var/lib/rpm")
    for name in ("rpmdb.sqlite", "Packages", "Packages.db")
]
_LOCKS = ("/etc/dnf/plugins/versionlock.list", "/etc/yum/pluginconf.d/versionlock.list")
_KEY = "gpg-pubkey"


class _Row(NamedTuple):
    name: str
    version: str
    source: str
    transaction: str
    installed: str
    signed: str
    requires: str
    provides: str
    displaces: str


def _database(look: Look) -> str | None:
    return next((path for path in _DATABASES if path in look.tree.files), None)


def _script(look: Look) -> str:
    database = _database(look)
    if not database or not look.must_ask_again("packages", database, *_LOCKS):
        return ""
    return f"database={quoted(parent(database))}\n{script_beside(__file__)}"


def _rows(look: Look) -> list[_Row]:
    """Oldest first, so that of several versions of one package the latest stands."""
    rows = (
        _Row._make(line.split("\t")) for line in look.answers.text("rpm_packages").splitlines() if line.count("\t") == 8
    )
    return sorted(rows, key=lambda row: int(row.installed))


def _owned(look: Look) -> Iterator[Owned]:
    listed = defaultdict(list)
    if answer := look.answers.get("rpm_files"):
        for name, path in re.findall(rb"(?m)^(\S+) (/.*)$", answer.output):
            listed[name.decode()].append(name_text(path))
    # rpm enters a package when it has put the files in place, and counts in whole seconds.
    unpacked = {row.name: int(row.installed) + 1.0 for row in _rows(look)}
    return (Owned(name, paths, unpacked[name]) for name, paths in listed.items() if name in unpacked)


def _parse(look: Look, state: State) -> None:
    if "rpm_packages" not in look.answers:
        if look.earlier and _database(look):
            state.packages.update(look.earlier_packages("rpm"))
            state.signing_keys.update(
                {key: it for key, it in look.earlier.state.signing_keys.items() if key.startswith(_KEY)}
            )
        return
    rows = _rows(look)
    state.signing_keys.update({f"{_KEY}-{row.version}": row.version for row in rows if row.name == _KEY})
    rows = [row for row in rows if row.name != _KEY]
    providers = defaultdict(list)
    for row in rows:
        for provided in row.provides.split():
            providers[provided].append(row.name)
    depends = {row.name: _needed(look, row, providers) for row in rows}
    # rpm keeps no reason. What came in one transaction with a package that needs it is taken as pulled in.
    pulled_in = {(row.transaction, name) for row in rows for name in depends[row.name]}
    locks = [line for path in _LOCKS for line in meaningful_lines(look.tree.text(path))]
    held = {re.sub(r"^\d+:|-[^-]+-[^-]+$", "", line) for line in locks}
    for row in rows:
        state.packages[row.name] = Package(
            manager="rpm",
            version=row.version,
            source=row.source.rsplit("-", 2)[0],
            automatic=(row.transaction, row.name) in pulled_in,
            held=row.name in held,
            sideloaded=not row.signed,
            unpacked=int(row.installed) + 1.0,
            depends=depends[row.name],
            displaces=tuple(row.displaces.split()),
        )
    state.transactions += _transactions(look, rows)


def _needed(look: Look, row: _Row, providers: dict[str, list[str]]) -> tuple[str, ...]:
    names: set[str] = set()
    for required in row.requires.split():
        file = look.tree.files.get(look.tree.resolve(required)) if required.startswith("/") else None
        # A rich dependency comes in brackets, and its alternatives all count.
        names.update(providers.get(required) or providers.get(required.strip("()"), []))
        names.update([file.package] if file and file.package else ())
    return tuple(sorted(names - {row.name}))


def _transactions(look: Look, rows: list[_Row]) -> Iterator[Transaction]:
    known = look.earlier_packages("rpm")
    runs = defaultdict(list)
    for row in rows if look.earlier else ():
        if int(row.installed) + 1 > (known[row.name].unpacked if row.name in known else 0):
            runs[int(row.transaction)].append(row)
    scripts = dict(re.findall(r"(?ms)^== (\S+)\n(.*?)(?=^== |\Z)", look.answers.text("rpm_scripts")))
    closed = look.tree.files[_database(look) or "/"].ctime
    for start, members in runs.items():
        # Scripts run on after the last package is entered, until the database is closed.
        last = int(members[-1].installed) + 1
        end = closed + 1 if start == max(runs) and 0 < closed - last < 60 else last + 1
        text = look.marker.redact("\n".join(scripts.get(row.name, "") for row in members))
        yield Transaction(start=start, end=end, packages=tuple(sorted(row.name for row in members)), scripts=text)


PROBE = Probe(("packages", "transactions"), _parse, _script, owned=_owned)
