"""Packages installed for the whole system by pip and npm, read from their own metadata."""

from __future__ import annotations

import csv
import json
import posixpath
import re
from collections.abc import Iterator

from ..._model.state import Package, State
from ..._model.tree import parent, within
from ..probe import Look, Owned, Probe
from ..session import quoted

_PYTHON = re.compile(
    r"/usr/(?:local/)?lib(?:64)?/python[\d.]+/(?:site|dist)-packages/([^/]+)-([^/-]+)\.dist-info/RECORD"
)
_NODE = re.compile(r"/usr/(?:local/)?lib/node_modules/((?:@[^/]+/)?[^/]+)/package\.json")


def _manifests(look: Look) -> dict[str, str]:
    """Each package's name, to the file that describes it. The distribution's own are left to its package manager."""
    found = {}
    for path in look.tree.starting_with("/usr/lib") + look.tree.starting_with("/usr/local/lib"):
        if path.endswith(("/RECORD", "/package.json")):
            if (python := _PYTHON.fullmatch(path)) and _is_pips(look, path):
                found[f"pip:{_normal(python[1])}"] = path
            elif node := _NODE.fullmatch(path):
                found[f"npm:{node[1]}"] = path
    return found


def _is_pips(look: Look, record: str) -> bool:
    """Distributions ship the same metadata, in a folder of their own or without naming an installer."""
    return f"{parent(record)}/INSTALLER" in look.tree.files and not record.startswith("/usr/lib/python3/")


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _script(look: Look) -> str:
    known = look.earlier.state.packages if look.earlier else {}
    touched = set(look.touched)
    asks = []
    for name, path in _manifests(look).items():
        if path in touched or (name not in known and not _is_distributions(look, path)):
            asks.append(f"ask {quoted(name)} head -c 4000000 {quoted(path)}")
            if name.startswith("pip:"):
                metadata = quoted(f"{parent(path)}/METADATA")
                asks.append(f"ask {quoted('needs ' + name)} grep '^Requires-Dist:' {metadata}")
    return "\n".join(ask for ask in asks if "\n" not in ask)


def _is_distributions(look: Look, path: str) -> bool:
    owner = look.tree.files[path].package
    return owner is not None and not owner.startswith(("pip:", "npm:"))


def _owned(look: Look) -> Iterator[Owned]:
    for name, path in _manifests(look).items():
        if name not in look.answers:
            continue
        folder = parent(path)
        if name.startswith("pip:"):
            rows = csv.reader(look.answers[name].text.splitlines())
            paths = {posixpath.normpath(posixpath.join(parent(folder), row[0])) for row in rows if row}
            paths |= {parent(item) for item in paths if within(parent(item), parent(folder))} - {parent(folder)}
            yield Owned(name, paths, look.tree.files[path].ctime)
        else:
            links = [
                link
                for link in look.tree.glob("/usr/bin/*", "/usr/local/bin/*")
                if look.tree.files[link].target and within(look.tree.resolve(link), folder)
            ]
            # npm leaves no sign of when it finished, so its files are read like any others.
            yield Owned(name, [folder, *look.tree.below(folder), *links], 0.0)


def _parse(look: Look, state: State) -> None:
    for name, path in _manifests(look).items():
        if _is_distributions(look, path):
            continue
        if name not in look.answers:
            if look.earlier and name in look.earlier.state.packages:
                state.packages[name] = look.earlier.state.packages[name]
        elif python := _PYTHON.fullmatch(path):
            needs = re.findall(r"(?m)^Requires-Dist: *([\w.-]+)", look.answers.text(f"needs {name}", ok=(0, 1, 2)))
            state.packages[name] = Package(
                manager="pip",
                version=python[2],
                automatic=f"{parent(path)}/REQUESTED" not in look.tree.files,
                sideloaded=f"{parent(path)}/direct_url.json" in look.tree.files,
                depends=tuple(dict.fromkeys([*(f"pip:{_normal(need)}" for need in needs), "python3"])),
            )
        else:
            state.packages[name] = Package(
                manager="npm", version=_version(look.answers[name].text), depends=("nodejs",)
            )


def _version(manifest: str) -> str:
    try:
        return str(json.loads(manifest)["version"])
    except (ValueError, LookupError, TypeError):
        return ""


PROBE = Probe(("packages",), _parse, _script, owned=_owned)
