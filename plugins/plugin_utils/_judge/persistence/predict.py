"""What the next boot would bring, worked out from the files: the live state, corrected kind by kind."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from itertools import product

from ..._model.expect import matches
from .. import saved
from ..case import Case
from ..causes import mentions
from ..changes import added_lines, diff
from ..network import key_word
from ..standing.names import absolute_paths, without_comments
from ..standing.saving import boot_scripts, firewall_includes, is_scripted, saved_files, units_at_work
from .live import LIVE, Values, firewall_entries

_MOUNT_FLAGS = {"ro", "noexec", "nosuid", "nodev"}


class Predictor:
    def __init__(self, case: Case) -> None:
        self._case = case

    def next_boot(self, kind: str) -> Values:
        values = dict(LIVE[kind](self._case.after))
        correct: Callable[[Values, Values], None] = getattr(self, f"_{kind}")
        correct(values, LIVE[kind](self._case.baseline))
        return values

    def scripted(self, kind: str) -> str:
        """The text of the boot scripts that deal with this kind of state."""
        return "\n".join(
            text
            for text in self._scripts
            if not self._case.knowledge.saves(kind) or is_scripted(self._case, kind, text)
        )

    @cached_property
    def _scripts(self) -> list[str]:
        return [text for _, text in boot_scripts(self._case)]

    def _services(self, values: Values, old: Values) -> None:
        case, services = self._case, self._case.now.services
        sockets = [unit for name, unit in services.items() if unit.enabled and name.endswith(".socket")]
        activated = {name for socket in sockets for name in socket.needs}
        for name, unit in services.items():
            if unit.enabled:
                arranged = name in old or not case.edits.keys().isdisjoint((*unit.links, *unit.files))
                if arranged and unit.state == "stopped" and not unit.oneshot:
                    values[name] = "running"
            elif name not in activated and not mentions(self.scripted("services"), name.rpartition(".")[0]):
                values.pop(name, None)

    def _containers(self, values: Values, old: Values) -> None:
        for name in list(values):
            if not self._case.now.containers[name].restarts and not mentions(self.scripted("containers"), name):
                del values[name]

    def _listeners(self, values: Values, old: Values) -> None:
        """A port goes with its service. One that no service holds is gone, unless a boot script starts its program."""
        now = self._case.now
        served = {key for keys in self._case.graph.index.processes_of.values() for key in keys}
        for port in list(values):
            holders = [now.processes[key] for key in now.listeners[port].processes if now.processes[key].pid != 1]
            scripted = any(mentions(self.scripted("listeners"), it.command.split()[-1]) for it in holders)
            if holders and served.isdisjoint(now.listeners[port].processes) and not scripted:
                del values[port]

    def _firewall(self, values: Values, old: Values) -> None:
        case = self._case
        loaded = firewall_entries(case.now.saved_firewall or {})
        texts = self.scripted("firewall") + "".join(map(case.tree.text, firewall_includes(case)))
        if case.now.saved_firewall is None:  # the saved rules could not be tried out, so their text has to do
            texts += "".join(map(case.tree.text, saved_files(case, "firewall")))
        for entry in list(values):
            if entry not in loaded and not self._kept_by_manager(entry) and not (texts and _spelt_in(entry, texts)):
                del values[entry]
        values.update(loaded)
        managers = (it.zones for it in case.knowledge.saves("firewall") if it.zones)
        for zones, (item, side) in product(managers, case.now.zone_ports.items()):
            zone, number = item.split()
            if side == "saved":
                gone = [entry for entry in old if _is_zones(entry, zone, number)]
                rule = zones.rule.replace("{zone}", zone).replace("{port}", number)
                values.update(dict.fromkeys(gone or [rule], "loaded"))

    def _kept_by_manager(self, entry: str) -> bool:
        now = self._case.now
        enabled = {name for name, unit in now.services.items() if unit.enabled}
        # One that has to be switched on goes before one that is merely enabled.
        for saves in sorted(self._case.knowledge.saves("firewall"), key=lambda it: not it.active):
            if saves.keeps and enabled.intersection(units_at_work(self._case, saves)):
                if not saves.zones:
                    return matches(saves.keeps, entry)
                is_shared = saves.zones.shared_if in now.firewall
                is_its = matches(saves.keeps, entry) or (is_shared and entry not in self._by_hand)
                unsaved = (item.split() for item, side in now.zone_ports.items() if side == "live")
                return is_its and not any(_is_zones(entry, *item) for item in unsaved)
        return False

    @cached_property
    def _by_hand(self) -> set[str]:
        built_in = firewall_entries({key: chain for key, chain in self._case.now.firewall.items() if chain.hook})
        return {entry for entry in built_in if re.search(r" (?:--dports?|-s|-d) ", entry)}

    def _sysctls(self, values: Values, old: Values) -> None:
        before, after = (table or {} for table in self._case.saved_sysctls)
        scripts = self.scripted("sysctls")
        paths = absolute_paths(scripts)
        for key in values:
            if mentions(scripts, key) or matches(paths, f"/proc/sys/{key.replace('.', '/')}"):
                continue
            if key in after:
                values[key] = after[key].value
            elif key in before or (key not in old and key in self._case.changes.sysctls):
                values[key] = "the kernel's default"
            elif key in old:
                values[key] = old[key]

    def _network(self, values: Values, old: Values) -> None:
        case = self._case
        # On a device, `old` already has all that the configuration brings.
        paths = [] if case.device else saved_files(case, "network")
        text = without_comments("\n".join(map(case.tree.text, paths))) + self.scripted("network")
        written = without_comments(
            "\n".join(line for path in paths if path in case.edits for line in added_lines(case.edits[path]))
        )
        for key, (before, after) in diff(old, values).items():
            word = key_word(key)
            is_saved = (
                mentions(written + self.scripted("network") if before and after else text, word)
                or (word == "default" and "gateway" in text.lower())
                or bool(before and after and " mtu " in after and "mtu" in written.lower())
            )
            if after and not is_saved:
                values.pop(key)
            if before and (not is_saved if after or case.device else is_saved):
                values[key] = before
        for word, target in re.findall(r"(?im)^\s*(address|destination|ip route)[= ]\s*([\da-f.:]+/\d+)", written):
            if not any(mentions(key, target) for key in case.now.network):
                values[f"{'address' if word.lower() == 'address' else 'route'} {target}"] = "present"

    def _modules(self, values: Values, old: Values) -> None:
        wanted = saved.modules(self._case.tree)
        for name in {*self._case.changes.modules, *self._case.saved_changes["modules"]}:
            wish = wanted[name].value if name in wanted else None
            if wish == "loaded" or mentions(self.scripted("modules"), name):
                values[name] = "loaded"
            elif wish == "blocked" or name not in old or name in self._case.saved_changes["modules"]:
                values.pop(name, None)

    def _mounts(self, values: Values, old: Values) -> None:
        case = self._case
        table = saved.mounts(case.tree)
        by_units = {path for unit in case.now.services.values() if unit.enabled for path in unit.paths}
        for point in {*case.changes.mounts, *case.saved_changes["mounts"]}:
            mount = case.now.mounts.get(point)
            if point in table:
                wanted = _MOUNT_FLAGS.intersection(table[point].value.split(","))
                live = _MOUNT_FLAGS.intersection(mount.options if mount else ())
                set_by_hand = live.difference(re.split("[ ,]", old[point])) if point in old else set()
                if not mount or wanted - live or set_by_hand - wanted:
                    values[point] = f"as in fstab ({table[point].value})"
            elif point not in by_units and not mentions(self.scripted("mounts"), point):
                values.pop(point, None)
                if point in old and point not in case.saved_changes["mounts"]:
                    values[point] = old[point]

    def _system(self, values: Values, old: Values) -> None:
        tree = self._case.tree
        name = without_comments(tree.text("/etc/hostname")).strip()
        if name and name.partition(".")[0] != values.get("hostname", "").partition(".")[0]:
            values["hostname"] = name
        if mode := re.search(r"(?m)^SELINUX=(\w+)", tree.text("/etc/selinux/config")):
            values["selinux"] = mode[1]
        before, kept = self._case.before.saved_system or {}, self._case.now.saved_system or {}
        for key in list(values):
            if key.startswith("selinux port "):
                del values[key]
            elif key.startswith("selinux boolean ") and key in old and key not in before:
                values[key] = old[key]
        values.update(kept)


def _spelt_in(entry: str, text: str) -> bool:
    """The kernel lists an ICMP type by its number and adds default limits, so only ports and addresses tell."""
    rule = re.sub(
        r"(?:icmp\S*[- ]type|icmp type|limit\S*|--log-level|--reject-with) \S+|icmpv?6|ip(?:v)?6|/32",
        "",
        entry.partition(": ")[2],
    )
    numbers = re.findall(r"\d[\d.]*", rule)
    return all(re.search(rf"(?<![\d.]){re.escape(number)}(?![\d.])", text) for number in numbers)


def _is_zones(entry: str, zone: str, number: str) -> bool:
    return f"_{zone}" in entry and mentions(entry.partition(": ")[2].replace(":", "-"), number)
