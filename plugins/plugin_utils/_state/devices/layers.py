"""Each system's layers, from the answers of its script. They still hold their secrets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..._analysis.devices import ConfigError, parse
from ..._analysis.devices.places import is_store
from ..._analysis.devices.sonic import FRR, merge, parse_frr
from ..._analysis.devices.text import normalised
from ..._analysis.devices.uci import Uci
from ..._model.device import Device, Node, System
from ..._model.finding import Gap
from ..._model.tree import basename
from ..probe import Look
from ..session import CouldNotLookError

# In the order in which they take effect: saved, overridden for this boot, staged by uci, staged by LuCI.
_UCI_FILES = ("/etc/config/*", "/tmp/run/uci/*")
_UCI_DELTAS = ("/tmp/.uci/*", "/tmp/run/rpcd/uci-*/*")
_UCI_STATEMENT = re.compile(r"(?m)^\W*(?:c|config|o|option|l|list)[ \t]")


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise CouldNotLookError(f"{what} cannot be read, at {error}") from None


def _layer(look: Look, system: System, name: str) -> Node:
    with _reading(f"the {name} configuration"):
        return parse(system, look.answers.text(f"config.{name}"))


def _note_gap(look: Look, subject: str, reason: str) -> None:
    """For a part without which the rest can still be judged."""
    look.header.gaps.append(Gap(node=look.header.node, subject=subject, reason=look.marker.redact(reason)))


def vyos(look: Look) -> Device:
    device = Device(system="vyos", saved=_layer(look, "vyos", "saved"), live=_layer(look, "vyos", "live"))
    try:
        device.staged = _layer(look, "vyos", "staged") if "config.staged" in look.answers else None
    except CouldNotLookError as error:
        _note_gap(look, "staged configuration", str(error))
    return device


def opnsense(look: Look) -> Device:
    return Device(system="opnsense", saved=_layer(look, "opnsense", "saved"))


def _uci_paths(look: Look, *globs: str) -> list[str]:
    files = look.tree.files
    return [path for path in look.tree.glob(*globs) if is_store("openwrt", path) and files[path].type in "fl"]


def openwrt_script(look: Look) -> str:
    """`uci export` would mix the staged changes in, and would not show LuCI's."""
    return "\n".join(f"ask uci:{path} cat {path}" for path in _uci_paths(look, *_UCI_FILES, *_UCI_DELTAS))


def openwrt(look: Look) -> Device:
    uci, trees = Uci(), []
    for globs in (_UCI_FILES[:1], (*_UCI_FILES[1:], *_UCI_DELTAS)):
        for path in _uci_paths(look, *globs):
            text = look.answers.text(f"uci:{path}")
            if path.startswith("/etc/") and not _UCI_STATEMENT.search(text):
                continue  # people keep notes and other programs' files there too
            with _reading(path):
                text = normalised(text)
                if path.startswith(("/etc/", "/tmp/run/uci/")):
                    uci.load(text, basename(path))
                else:
                    uci.apply(text)
        trees.append(uci.tree())
    if not trees[0].children:
        raise CouldNotLookError("/etc/config holds no configuration")
    return Device(system="openwrt", saved=trees[0], staged=trees[1])


def sonic(look: Look) -> Device:
    live, saved = _layer(look, "sonic", "live"), _layer(look, "sonic", "saved")
    if "config.defaults" in look.answers:
        saved = merge(_layer(look, "sonic", "defaults"), saved)
    answer = look.answers["frr.live"]
    if answer.status == 0:
        live.children[FRR] = parse_frr(answer.text)
    elif live.value_of("FEATURE", "bgp", "state") not in ("disabled", "always_disabled"):
        _note_gap(look, "FRR's configuration", f"vtysh failed: {answer.failure}")
    mode = saved.value_of("DEVICE_METADATA", "localhost", "docker_routing_config_mode")
    if mode in ("split", "split-unified"):
        files = [name for name in look.answers if name.startswith("frr.") and name != "frr.live"]
        kept = [name for name in files if (name == "frr.frr") == (mode == "split-unified")]
        saved.children[FRR] = parse_frr("\n".join(map(look.answers.text, kept)))
    return Device(system="sonic", saved=saved, live=live)


def complete_sonic(look: Look, device: Device) -> None:
    """Where FRR's files are made anew at each start, vtysh saves nothing, so the boot brings what it brought before."""
    earlier = look.earlier.state.device if look.earlier else None
    candidates = (device.saved, earlier.saved if earlier else None, device.live)
    frr = next((tree.children[FRR] for tree in candidates if tree and FRR in tree.children), None)
    if frr and device.saved:
        device.saved.children[FRR] = frr
