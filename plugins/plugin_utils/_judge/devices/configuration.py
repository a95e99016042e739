"""A device's acts, and its baseline as those acts alone would have left it.

The ordinary rules compare with that baseline, so they see only what was done round the configuration.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from ..._analysis.devices import spell
from ..._analysis.devices.places import is_store
from ..._model.device import SYSTEMS
from ..._model.expect import Expect
from ..._model.snapshot import Snapshot
from ..changes import Change, Changes, Ref
from . import applied, traffic
from .acts import Act
from .effects import effects, ways_in
from .layers import Layers, device_of, signature
from .words import words_below


class Configuration:
    def __init__(self, layers: Layers, snapshots: list[Snapshot]) -> None:
        self.layers, self._snapshots = layers, snapshots

    @classmethod
    def of(cls, snapshots: list[Snapshot], expect: Expect | None) -> Configuration | None:
        before, after = map(device_of, snapshots[:2])
        return cls(Layers(after.system, snapshots, expect or Expect()), snapshots) if before and after else None

    @property
    def changes(self) -> dict[str, Change[str]]:
        layers = self.layers
        found = [(it.path, it.after, it.before) for act in layers.latent for it in act.differences]
        found += [it[:3] for act in (*layers.uncommitted, *layers.edits) for it in act.differences]
        return {
            spell(layers.system, path): Change(*(None if side is None else " ".join(side) for side in sides))
            for path, *sides in found
        }

    @cached_property
    def unapplied(self) -> dict[Act, bool]:
        """Saved acts that are not in force, each with whether a reboot has shown that."""
        layers, (baseline, after, *restart) = self.layers, self._snapshots
        unsaved = {signature(it) for act in layers.lost for it in act.differences}
        found = {}
        for act in () if layers.has_live else layers.edits:
            measured = layers.measured and bool(act.topic.shows_in)
            if not unsaved.issuperset(map(signature, act.differences)) and (
                applied.shows_only_after_reboot(act, baseline, *restart)
                if measured
                else applied.seems_unapplied(act, baseline, after)
            ):
                found[act] = measured
        return found

    def rebased(self) -> tuple[Snapshot, Snapshot]:
        """The baseline and the snapshot after, for the ordinary rules."""
        layers, (baseline, after, *_) = self.layers, self._snapshots
        before, now, acts = baseline.state, after.state, layers.edits
        changes = Changes.between(baseline, after)
        # When all of the configuration has come through the reboot, what has not come through was not its doing.
        is_settled = layers.measured and not (layers.lost or layers.latent or self.unapplied)
        checked, later = (it.state for it in self._snapshots[2:]) if is_settled else (None, None)

        stores = {path for path in changes.files if is_store(layers.system, path)} - layers.stray_files
        brought: set[Ref] = {("files", path) for path in stores}
        for act in acts:
            brought.update(effects(act, changes, before, now))
            (brought if act.expected_by in ("config", "accounts") else act.effects).update(ways_in(act, changes))
        configured = words_below(layers.current[0]) | words_below(layers.current[1]) if acts else set()
        for key in traffic.network_effects(acts, configured, before, now):
            if not (checked and later) or (key in checked.network) == (key in later.network):
                brought.add(("network", key))

        rebased = _with(baseline, after, brought)
        is_steady = checked is not None and checked.firewall == now.firewall
        firewall = traffic.configured_firewall(acts, before, now, later if is_steady else None)
        if traffic.is_drastic(before.firewall, now):
            for act in (act for act in acts if "firewall" in act.topic.expect):
                act.effects.update(("firewall", key) for key in changes.firewall)
        else:
            rebased.state.firewall = firewall
        after = _with(after, after, ())
        rebased.state.saved_firewall = after.state.saved_firewall = (now.saved_firewall or {}) | firewall
        return rebased, after


def unattributed(baseline: Snapshot, after: Snapshot) -> tuple[Snapshot, Snapshot]:
    """On a device whose configuration is a gap, there is no telling which routes and rules are its doing."""
    system = next((name for name in SYSTEMS if name in after.header.systems), None)
    if not system:
        return baseline, after
    rebased = _with(baseline, after, (("files", it) for it in {*baseline.files, *after.files} if is_store(system, it)))
    rebased.header.unseen = [*baseline.header.unseen, "network", "firewall"]
    return rebased, after


def _with(baseline: Snapshot, after: Snapshot, refs: Iterable[Ref]) -> Snapshot:
    """A copy of the baseline in which these subjects are as they are after."""
    state, files = baseline.state.model_copy(), dict(baseline.files)
    tables = {"files": files}
    for kind, key in refs:
        if kind not in tables:
            tables[kind] = dict(getattr(state, kind))
            setattr(state, kind, tables[kind])
        new = (after.files if kind == "files" else getattr(after.state, kind)).get(key)
        if new is None:
            tables[kind].pop(key, None)
        elif kind == "files" and key in files and new.mode & ~files[key].mode & 0o6006:
            # Writing a file accounts for its content, not for opening it to others.
            files[key] = new._replace(mode=files[key].mode)
        else:
            tables[kind][key] = new
    # Listeners name their processes, which have to be there to be looked up.
    state.listeners = {
        port: it.model_copy(update={"processes": tuple(key for key in it.processes if key in state.processes)})
        for port, it in state.listeners.items()
    }
    return Snapshot(baseline.header.model_copy(update={"state": state}), files)
