"""OpenWrt's packages and feeds, read from opkg's own files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis.ini import paragraphs
from ..._model.state import Package, Repository, State, Transaction
from ..._model.tree import basename
from ..probe import Look, Owned, Probe

_STATUS = "/usr/lib/opkg/status"
_INFO = "/usr/lib/opkg/info"


def _script(look: Look) -> str:
    return f"ask opkg cat {_STATUS}\nask opkg_lists lines {_INFO}/*.list" if _STATUS in look.tree.files else ""


def _entries(look: Look) -> list[dict[str, str]]:
    return [it for it in paragraphs(look.answers.text("opkg")) if "not-installed" not in it["Status"]]


def _new(look: Look) -> dict[str, list[str]]:
    """The paths of each package that the previous snapshot did not have in this version."""
    known = {name: package.version for name, package in look.earlier_packages("opkg").items()}
    new: dict[str, list[str]] = {
        # An alternative is a link that opkg points at the package's program, as `priority:link:program`.
        it["Package"]: re.findall(r"\d+:(/[^:]+):", it.get("Alternatives", ""))
        for it in _entries(look)
        if known.get(it["Package"]) != it["Version"]
    }
    for file, path in re.findall(r"(?m)^(.*?)\.list:(/[^\t\n]*)", look.answers.text("opkg_lists")):
        new.get(basename(file), []).append(path)
    return new


def _owned(look: Look) -> Iterator[Owned]:
    # opkg writes its status last.
    return (Owned(name, paths, look.tree.files[_STATUS].ctime) for name, paths in _new(look).items())


def _parse(look: Look, state: State) -> None:
    if "opkg" not in look.answers:
        return
    known, new, written = look.earlier_packages("opkg"), _new(look), look.tree.files[_STATUS].ctime
    for fields in _entries(look):
        name, status = fields["Package"], fields["Status"].replace(",", " ").split()
        state.packages[name] = Package(
            manager="opkg",
            version=fields["Version"],
            status="installed" if status[-1] == "installed" else "broken",
            automatic=fields.get("Auto-Installed") == "yes",
            held="hold" in status,
            unpacked=written if name in new else known[name].unpacked,
            depends=_names(fields.get("Depends", "")),
            provides=_names(fields.get("Provides", "")),
            displaces=_names(fields.get("Conflicts", "")),
        )
    records = look.tree.glob(*(f"{_INFO}/{name}.*" for name in new)) if look.earlier else []
    if records:
        start = min(look.tree.files[path].ctime for path in records)
        state.transactions.append(Transaction(start=start - 1, end=written + 1, packages=tuple(sorted(new))))
    texts = {path: look.tree.text(path) for path in look.tree.glob("/etc/opkg.conf", "/etc/opkg/*.conf")}
    signed = any(re.search(r"(?m)^\s*option\s+check_signature(?!\s+0)", text) for text in texts.values())
    for path, text in texts.items():
        for url in re.findall(r"(?m)^\s*src(?:/gz)?\s+\S+\s+(\S+)", text):
            state.repositories[url.rstrip("/")] = Repository(files=(path,), signed=signed)


def _names(listed: str) -> tuple[str, ...]:
    return tuple(re.findall(r"(?:^|[,|])\s*([\w.+-]+)", listed))


PROBE = Probe(("packages", "transactions"), _parse, _script, owned=_owned)
