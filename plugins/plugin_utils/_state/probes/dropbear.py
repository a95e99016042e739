"""dropbear's settings, in the words of sshd. It has no file of its own: OpenWrt makes its arguments from UCI."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.device import Device
from ..._model.state import State
from ..probe import Look, Probe

_SUFFIX = " (dropbear)"
_OFF = ("0", "off", "false", "no", "disabled")
_FLAG_WHEN_OFF = {"PasswordAuth": "s", "RootPasswordAuth": "g", "RootLogin": "w"}
# Flags may be joined, until one that takes a value.
_FLAGS = re.compile(r" -([aBEFgijkmRstwz]+)")


def _parse(look: Look, state: State) -> None:
    state.sshd = {key: value for key, value in state.sshd.items() if not key.endswith(_SUFFIX)}
    known = {key: it for key, it in look.earlier.state.sshd.items() if key.endswith(_SUFFIX)} if look.earlier else None
    # A baseline that did not read them has nothing to compare with.
    if known == {}:
        return
    servers = list(_configured(state.device) if state.device and look.system == "openwrt" else _running(state))
    if not servers:
        state.sshd |= known or {}
        return
    for_root = [flags for flags in servers if "w" not in flags]
    root = "yes" if any("g" not in flags for flags in for_root) else "prohibit-password" if for_root else "no"
    switches = {
        "passwordauthentication": any("s" not in flags for flags in servers),
        "permitemptypasswords": any("B" in flags for flags in servers),
        "gatewayports": any("a" in flags for flags in servers),
    }
    settings = {"permitrootlogin": root} | {name: "yes" if on else "no" for name, on in switches.items()}
    state.sshd |= {name + _SUFFIX: value for name, value in settings.items()}


def _configured(device: Device) -> Iterator[str]:
    """The flags of each server, now and at the next boot."""
    for tree in filter(None, (device.saved, device.staged)):
        for section in tree.children["dropbear"].children.values() if "dropbear" in tree.children else ():
            if section.values == ["dropbear"] and section.value_of("enable") not in _OFF:
                flags = "".join(flag for name, flag in _FLAG_WHEN_OFF.items() if section.value_of(name) in _OFF)
                yield flags + "a" * (section.value_of("GatewayPorts") not in (None, *_OFF))


def _running(state: State) -> Iterator[str]:
    for key in {key for listener in state.listeners.values() if listener.public for key in listener.processes}:
        if state.processes[key].name == "dropbear":
            yield "".join(_FLAGS.findall(state.processes[key].command))


PROBE = Probe(("sshd",), _parse)
