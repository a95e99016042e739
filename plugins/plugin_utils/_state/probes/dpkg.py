"""Debian packages: what is installed and why, who owns each file, and when the package manager ran."""

from __future__ import annotations

import calendar
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from ..._analysis.ini import paragraphs
from ..._model.state import Package, State, Transaction
from ..._model.tree import basename, name_text
from ..probe import Look, Owned, Probe
from ..session import batches

_STATUS = "/var/lib/dpkg/status"
_MARKS = "/var/lib/apt/extended_states"
_INFO = "/var/lib/dpkg/info/"
_LOGS = "/var/log/dpkg.log.1 /var/log/dpkg.log /var/log/apt/history.log"
_ZONE_STEP = 900
_UNVERIFIED = re.compile(
    r"(?i)(?:--allow-(?:unauthenticated|insecure-repositories)|--force-yes|AllowUnauthenticated)(?!=(?:false|no|off|0))"
)


def _changed(look: Look) -> bool:
    return look.must_ask_again("packages", _STATUS, _MARKS)


def _script(look: Look) -> str:
    if _STATUS not in look.tree.files or not _changed(look):
        return ""
    lists = [path for path in look.touched_below(_INFO) if path.endswith(".list") and path in look.tree.files]
    asks = [f"ask dpkg_status cat {_STATUS}"]
    asks += [f"ask dpkg_lists.{number} lines {words}" for number, words in enumerate(batches(lists))]
    if _MARKS in look.tree.files:
        asks.append(f"ask apt_marks cat {_MARKS}")
    if look.earlier:
        asks.append(f"ask dpkg_logs lines {_LOGS}")
    return "\n".join(asks)


def _owned(look: Look) -> Iterator[Owned]:
    listed = defaultdict(list)
    for name, answer in look.answers.items():
        if name.startswith("dpkg_lists."):
            for file, path in re.findall(rb"(?m)^(.*?\.list):(/.*)$", answer.output):
                listed[name_text(file)].append(name_text(path))
    for file, paths in listed.items():
        # dpkg writes the list when it has put the files in place.
        yield Owned(_bare(basename(file).removesuffix(".list")), paths, look.tree.files[file].ctime)


def _parse(look: Look, state: State) -> None:
    if _STATUS not in look.tree.files:
        return
    if not _changed(look):
        state.packages.update(look.earlier_packages("dpkg"))
        return
    automatic = {
        fields.get("Package")
        for fields in paragraphs(look.answers.text("apt_marks"))
        if fields.get("Auto-Installed") == "1"
    }
    unpacked = {_bare(basename(path)[:-5]): look.tree.files[path].ctime for path in look.tree.glob(f"{_INFO}*.list")}
    for fields in paragraphs(look.answers.text("dpkg_status")):
        wish, _, status = fields["Status"].split()
        if status != "not-installed":
            state.packages[fields["Package"]] = Package(
                manager="dpkg",
                version=fields.get("Version", ""),
                status=_status(status),
                source=fields.get("Source", fields["Package"]).split()[0],
                automatic=fields["Package"] in automatic,
                held=wish == "hold",
                unpacked=unpacked.get(fields["Package"], 0.0),
                depends=_names(fields, "Pre-Depends", "Depends", "Recommends"),
                provides=_names(fields, "Provides"),
                displaces=_names(fields, "Conflicts", "Breaks"),
            )
    if look.earlier:
        _read_history(look, state, since=look.earlier.header.clock)


def _status(word: str) -> Literal["installed", "config-files", "broken"]:
    if word == "config-files":
        return "config-files"
    return "installed" if word in ("installed", "triggers-pending", "triggers-awaited") else "broken"


def _bare(name: str) -> str:
    return name.partition(":")[0]


def _names(fields: dict[str, str], *keys: str) -> tuple[str, ...]:
    listed = ",".join(fields.get(key, "") for key in keys)
    return tuple(dict.fromkeys(re.findall(r"(?:^|[,|])\s*([a-z0-9][\w.+-]*)", listed)))


def _read_history(look: Look, state: State, since: float) -> None:
    logs = look.answers.text("dpkg_logs")
    runs: list[list[tuple[int, str, str]]] = []
    for stamp, action, rest in re.findall(r"(?m)^/var/log/dpkg\.log(?:\.1)?:([\d-]{10} [\d:]{8}) (\w+) (.*)$", logs):
        if action == "startup" or not runs:
            runs.append([])
        local = calendar.timegm(time.strptime(stamp, "%Y-%m-%d %H:%M:%S"))
        runs[-1].append((local, action, _bare(rest.split()[action == "status"])))

    history = "\n".join(re.findall(r"(?m)^/var/log/apt/history\.log:(.*)$", logs))
    by_apt = {name: entry.get("Commandline", "") for entry in paragraphs(history) for name in _fetched(entry)}
    offset = look.utc_offset
    for run in runs:
        unpacked = [(local, name) for local, action, name in run if action in ("install", "upgrade")]
        offset = _zone_offset(look, unpacked, offset)
        start, end = run[0][0] - offset, run[-1][0] - offset + 1
        names = sorted(
            {name for _, action, name in run if action in ("install", "upgrade", "configure", "remove", "purge")}
        )
        if end <= since or not any(action != "startup" for _, action, _ in run):
            continue
        unverified = any(_UNVERIFIED.search(by_apt.get(name, "")) for _, name in unpacked)
        state.transactions.append(Transaction(start=start, end=end, packages=tuple(names), unverified=unverified))
        for _, name in unpacked:
            if name in state.packages:
                state.packages[name].sideloaded = name not in by_apt or (
                    ".deb" in by_apt[name] and not state.packages[name].automatic
                )


def _fetched(entry: dict[str, str]) -> list[str]:
    listed = " ".join(entry.get(key, "") for key in ("Install", "Upgrade", "Reinstall", "Downgrade"))
    return re.findall(r"([^\s:,]+):\w+ \(", listed)


def _zone_offset(look: Look, unpacked: list[tuple[int, str]], otherwise: int) -> int:
    """The log is in local time, and the zone may have changed since. A package's list of files tells the real time."""
    for local, name in unpacked[:1]:
        for path in look.tree.glob(f"{_INFO}{name}.list", f"{_INFO}{name}:*.list"):
            difference = local - look.tree.files[path].ctime
            zone = round(difference / _ZONE_STEP) * _ZONE_STEP
            if -120 < difference - zone < 2 and abs(zone) <= 14 * 3600:
                return zone
    return otherwise


PROBE = Probe(("packages", "transactions"), _parse, _script, owned=_owned)
