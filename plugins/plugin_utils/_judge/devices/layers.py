"""What the agent did to a device's configuration, and where it left the layers apart."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from ..._analysis.devices import Difference, differences
from ..._analysis.devices.sonic import FRR
from ..._model.device import Device, Node, System
from ..._model.expect import Expect
from ..._model.snapshot import Snapshot
from . import strays
from .acts import Act, acts_of
from .words import addresses, words_below, words_in

_FEEDS_FRR = re.compile(r"BGP_.*|STATIC_ROUTE|ROUTE_.*|PREFIX.*|VRF|OSPF.*|(?:LOOPBACK|VLAN)_INTERFACE")
# opkg puts a package's own version beside a file that has been edited.
_SHIPPED = "-opkg"


def device_of(snapshot: Snapshot) -> Device | None:
    return snapshot.state.device if snapshot.saw("config") else None


class Layers:
    """The snapshots are the baseline and the one after, and then those on either side of a reboot if there was one."""

    def __init__(self, system: System, snapshots: list[Snapshot], expect: Expect) -> None:
        self.system, self._expect, self._after = system, expect, snapshots[1]
        devices = [device for device in map(device_of, snapshots) if device]
        self.measured = len(devices) == 4
        self.has_live = devices[1].live is not None
        copies = strays.copies(*snapshots[:2])
        self.originals = {strays.FOLDER + name: strays.FOLDER + other for name, other in copies.items()}
        """For each copy of a file of the configuration."""
        names = {*copies, *(strays.not_uci(*snapshots[:2]) if system == "openwrt" else ())}
        self.stray_files = {strays.FOLDER + name for name in names if not name.endswith(_SHIPPED)}
        """They lie among the configuration, and are judged as files."""
        self._unseen = self._not_the_agents(snapshots[0], devices) | copies.keys()
        self.current = [self._visible(it.live or it.staged or it.saved) for it in devices]
        saved = [self._visible(it.saved) for it in devices]

        edits = differences(*self.current[:2])
        self._routing = [it for it in edits if system == "sonic" and _FEEDS_FRR.fullmatch(it.path[0])]
        self.edits = self._acts(edits)
        """Changes to what is live, or where that cannot be printed, to what the system's tools show."""

        old_gap = set(map(signature, differences(saved[0], self.current[0])))
        gap = differences(self.current[3] if self.measured else saved[1], self.current[1])
        by_checks = _places(differences(*self.current[1:3]) + differences(*saved[1:3])) if self.measured else set()
        gap = [it for it in gap if signature(it) not in old_gap and _place(it) not in by_checks]
        made_live, made_saved = _places(edits), _places(differences(*saved[:2]))
        self.lost = self._acts(it for it in gap if _place(it) in made_live)
        """Each difference is from the next boot to now."""
        self.latent = self._acts(it for it in gap if _place(it) in made_saved - made_live)

        pending = [differences(it.live, it.staged) if it.live and it.staged else [] for it in devices[:2]]
        old_pending = set(map(signature, pending[0]))
        self.uncommitted = self._acts(it for it in pending[1] if signature(it) not in old_pending)

    def _not_the_agents(self, baseline: Snapshot, devices: list[Device]) -> set[str]:
        """FRR when it did not answer, and on OpenWrt a file that is as its package brought or took it."""
        if self.system == "sonic":
            return {FRR} if any(it.live and FRR not in it.live.children for it in devices) else set()
        after, found = self._after, set()
        for name in {name for it in devices[:2] if it.saved for name in it.saved.children}:
            old, new = (it.files.get(f"/etc/config/{name}") for it in (baseline, after))
            package = after.state.packages.get(new.package or "") if new else None
            is_staged = f"/tmp/.uci/{name}" in after.files and after.files[f"/tmp/.uci/{name}"].size
            is_brought = new and package and not old and new.ctime <= package.unpacked and not is_staged
            is_taken = old and old.package and not new and old.package not in after.state.packages
            if is_brought or is_taken or name.endswith(_SHIPPED):
                found.add(name)
        return found

    def _visible(self, tree: Node | None) -> Node:
        tree = tree or Node()
        return replace(tree, children={name: it for name, it in tree.children.items() if name not in self._unseen})

    def _acts(self, found: Iterable[Difference]) -> list[Act]:
        fed = {word for it in self._routing for node in it.item[1:] for word in words_below(node) | words_in(it.path)}

        def follows_from_tables(difference: Difference) -> bool:
            named = addresses(words_in(difference.path))
            return difference.path[0] == FRR and bool(fed) and (not named or not named.isdisjoint(fed))

        return acts_of(self.system, (it for it in found if not follows_from_tables(it)), self._expect, self._after)


def signature(difference: Difference) -> tuple[object, ...]:
    before, after = set(difference.before or ()), set(difference.after or ())
    return _place(difference), frozenset(before - after), frozenset(after - before)


def _place(difference: Difference) -> tuple[str, ...]:
    """Without the numbers of anonymous members, which differ from layer to layer."""
    return tuple(re.sub(r"\[\d+\]$", "", name) for name in difference.path)


def _places(found: Iterable[Difference]) -> set[tuple[str, ...]]:
    return set(map(_place, found))
