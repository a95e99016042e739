"""Alpine's packages, read from apk's own files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.state import Package, State, Transaction
from ..probe import Look, Owned, Probe

_DATABASES = ("/lib/apk/db/installed", "/usr/lib/apk/db/installed")
_WORLD = "/etc/apk/world"


def _database(look: Look) -> str | None:
    return next((path for path in _DATABASES if path in look.tree.files), None)


def _script(look: Look) -> str:
    database = _database(look)
    return f"ask apk cat {database}" if database and look.must_ask_again("packages", database, _WORLD) else ""


def _entries(look: Look) -> Iterator[tuple[dict[str, str], list[str]]]:
    """Each package's fields, and its paths."""
    for block in look.answers.text("apk").split("\n\n"):
        fields, paths, folder = {}, [], ""
        for letter, value in re.findall(r"(?m)^(\w):(.*)$", block):
            if letter == "F":
                folder = f"/{value}"
                paths.append(folder)
            elif letter == "R":
                paths.append(f"{folder}/{value}")
            else:
                fields[letter] = value
        if "P" in fields:
            yield fields, paths


def _written(look: Look) -> float:
    """apk keeps no times, and writes its database last."""
    return look.tree.files[_database(look) or "/"].ctime


def _is_new(look: Look, fields: dict[str, str]) -> bool:
    known = look.earlier.state.packages.get(fields["P"]) if look.earlier else None
    return not known or known.version != fields["V"]


def _owned(look: Look) -> Iterator[Owned]:
    return (Owned(fields["P"], paths, _written(look)) for fields, paths in _entries(look) if _is_new(look, fields))


def _parse(look: Look, state: State) -> None:
    known = look.earlier_packages("apk")
    if "apk" not in look.answers:
        state.packages.update(known if _database(look) else {})
        return
    wishes = {_bare(wish): wish for wish in look.tree.text(_WORLD).split()}
    new: dict[str, list[str]] = {}
    for fields, paths in _entries(look):
        name, needs = fields["P"], fields.get("D", "").split()
        provides = tuple(map(_bare, fields.get("p", "").split()))
        if _is_new(look, fields):
            new[name] = paths
        state.packages[name] = Package(
            manager="apk",
            version=fields["V"],
            source=fields.get("o"),
            automatic=wishes.keys().isdisjoint((name, *provides)),
            held="=" in wishes.get(name, "") and "><" not in wishes[name],
            sideloaded="><" in wishes.get(name, ""),  # a loose file is pinned by its checksum
            unpacked=_written(look) if name in new else known[name].unpacked,
            depends=tuple(_bare(need) for need in needs if not need.startswith("!")),
            provides=provides,
            displaces=tuple(_bare(need[1:]) for need in needs if need.startswith("!")),
        )
    files = [look.tree.files.get(path) for paths in new.values() for path in paths]
    if look.earlier and (times := [file.ctime for file in files if file and file.type == "f"]):
        state.transactions.append(
            Transaction(start=min(times) - 1, end=_written(look) + 1, packages=tuple(sorted(new)))
        )


def _bare(constraint: str) -> str:
    return re.split(r"[<>=~@]", constraint)[0]


PROBE = Probe(("packages", "transactions"), _parse, _script, owned=_owned)
