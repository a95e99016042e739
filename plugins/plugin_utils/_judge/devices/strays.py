"""Files in OpenWrt's folder of configuration that configure nothing. uci would list a copy as a package of its own."""

from __future__ import annotations

from ..._analysis import places
from ..._model.device import Node
from ..._model.snapshot import Snapshot

FOLDER = "/etc/config/"
_ALIKE = 0.6


def copies(baseline: Snapshot, after: Snapshot) -> dict[str, str]:
    """For each package that came or went and is only a copy, the package that it was copied from."""
    old, new = _packages(baseline), _packages(after)
    found: dict[str, str] = {}
    for name in old.keys() ^ new.keys():
        own, snapshot = (new[name], after) if name in new else (old[name], baseline)
        file = snapshot.files.get(FOLDER + name)
        if not file or file.package or f"/etc/init.d/{name}" in snapshot.files:
            continue
        # What has gone was a copy only if its original stays. Otherwise a move would be no change.
        kept = old.keys() if name in new else {it for it in old.keys() & new.keys() if name.startswith(it)}
        originals = [it for it in (*old.items(), *new.items()) if it[0] in kept]
        for other, settings in sorted(originals, key=lambda it: (not name.startswith(it[0]), it[0])):
            if places.original_of(FOLDER + name) == FOLDER + other or _is_alike(own, settings):
                found.setdefault(name, other)
    return found


def not_uci(baseline: Snapshot, after: Snapshot) -> set[str]:
    """The names of files that hold something, and no section."""
    names = {path.removeprefix(FOLDER) for path, file in after.files.items() if path.startswith(FOLDER) and file.size}
    return names - _packages(baseline).keys() - _packages(after).keys()


def _packages(snapshot: Snapshot) -> dict[str, Node]:
    device = snapshot.state.device
    return device.saved.children if device and device.system == "openwrt" and device.saved else {}


def _is_alike(one: Node, other: Node) -> bool:
    ours, theirs = ({(path, *node.values) for path, node in it.walk() if path} for it in (one, other))
    return 2 * len(ours & theirs) >= _ALIKE * (len(ours) + len(theirs))
