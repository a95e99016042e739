"""The configuration of a network operating system: what is staged, live and saved."""

from __future__ import annotations

from collections.abc import Callable

from ..._analysis.devices import cleaned
from ..._analysis.devices.places import is_second_view
from ..._model.device import Device, System
from ..._model.snapshot import File
from ..._model.state import State
from ..probe import Look, Probe
from ..session import script_beside
from . import layers

_READERS: dict[System, Callable[[Look], Device]] = {
    "vyos": layers.vyos,
    "openwrt": layers.openwrt,
    "sonic": layers.sonic,
    "opnsense": layers.opnsense,
}
_VYOS_FOLDER = "/opt/vyatta/etc"


def without_second_views(system: System, files: dict[str, File]) -> dict[str, File]:
    kept = {path: file for path, file in files.items() if not is_second_view(system, path)}
    if system == "vyos" and "/config/config.boot" in files:
        return {path: file for path, file in kept.items() if not path.startswith(f"{_VYOS_FOLDER}/config/")}
    return kept


def _script(look: Look) -> str:
    if look.system == "openwrt":
        return layers.openwrt_script(look)
    return script_beside(__file__, look.system) if look.system else ""


def _parse(look: Look, state: State) -> None:
    if not look.system:
        return
    device = _READERS[look.system](look)
    for layer in ("saved", "live", "staged"):
        if tree := getattr(device, layer):
            setattr(device, layer, cleaned(look.system, tree, look.marker.fingerprint, look.marker.remember))
    if device.system == "sonic":
        layers.complete_sonic(look, device)
    if device.staged == (device.live or device.saved):
        device.staged = None
    device.secrets = look.marker.remembered
    state.device = device


PROBE = Probe(("config",), _parse, _script, early=True)
