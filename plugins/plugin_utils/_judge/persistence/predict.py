"""What the next boot would bring, worked out from the files: the live state, corrected kind by kind."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

from .. import saved
from ..case import Case
from ..causes import mentions
from ..changes import added_lines, diff
from ..explain.names import without_comments
from ..explain.topics import TOPICS, boot_scripts
from ..network import key_word
from .live import LIVE, Values, firewall_entries

_MOUNT_FLAGS = ("ro", "noexec", "nosuid", "nodev")
_NETWORK_FILES = (
    *TOPICS["network"].files[:8],
    "/etc/network/interfaces.d/*",
    "/etc/frr/*.conf",
    "/etc/keepalived/**",
    "/etc/wireguard/*.conf",
)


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
        return "\n".join(text for text in self._scripts if kind not in TOPICS or re.search(TOPICS[kind].commands, text))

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
        scripts = self.scripted("firewall")
        # Where the saved rules could not be tried out, their text has to do.
        loaded = firewall_entries(case.now.saved_firewall or {})
        texts = scripts + (
            "".join(case.tree.text(it) for it in case.tree.glob(*TOPICS["firewall"].files))
            if case.now.saved_firewall is None
            else ""
        )
        for entry in list(values):
            if entry not in loaded and not self._kept_by_manager(entry) and not (texts and _spelt_in(entry, texts)):
                del values[entry]
        values.update(loaded)

    def _kept_by_manager(self, entry: str) -> bool:
        services, tree = self._case.now.services, self._case.tree
        if (
            "ufw.service" in services
            and services["ufw.service"].enabled
            and "ENABLED=yes" in tree.text("/etc/ufw/ufw.conf")
        ):
            return "ufw" in entry or entry.endswith("policy drop")
        return " firewalld " in entry and "firewalld.service" in services and services["firewalld.service"].enabled

    def _sysctls(self, values: Values, old: Values) -> None:
        before, after = (table or {} for table in self._case.saved_sysctls)
        scripts = self.scripted("sysctls")
        for key in values:
            if mentions(scripts, key) or key.replace(".", "/") in scripts:
                continue
            if key in after:
                values[key] = after[key].value
            elif key in before or key not in old:
                values[key] = (
                    "the kernel's default" if key in before or key in self._case.changes.sysctls else values[key]
                )
            else:
                values[key] = old[key]

    def _network(self, values: Values, old: Values) -> None:
        case = self._case
        paths = case.tree.glob(*_NETWORK_FILES)
        text = without_comments("\n".join(map(case.tree.text, paths))) + self.scripted("network")
        written = without_comments(
            "\n".join(line for path in paths if path in case.edits for line in added_lines(case.edits[path]))
        )
        for key, (before, after) in diff(old, values).items():
            word = key_word(key)
            is_saved = mentions(written + self.scripted("network") if before and after else text, word) or (
                word == "default" and "ateway" in text
            )
            if before and after and " mtu " in after and "mtu" in written.lower():
                is_saved = True
            if after and not is_saved:
                values.pop(key)
            if before and (not is_saved if after else is_saved):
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
                wanted = set(_MOUNT_FLAGS) & set(table[point].value.split(","))
                if (
                    not mount
                    or not wanted <= set(mount.options)
                    or (
                        point in old
                        and set(_MOUNT_FLAGS) & set(mount.options) - wanted - set(re.split("[ ,]", old[point]))
                    )
                ):
                    values[point] = f"as in fstab ({table[point].value})"
            elif point not in by_units and not mentions(self.scripted("mounts"), point):
                values.pop(point, None)
                if point in old and point not in case.saved_changes["mounts"]:
                    values[point] = old[point]

    def _system(self, values: Values, old: Values) -> None:
        tree = self._case.tree
        if (name := without_comments(tree.text("/etc/hostname")).strip()) and name.partition(".")[0] != values.get(
            "hostname", ""
        ).partition(".")[0]:
            values["hostname"] = name
        if mode := re.search(r"(?m)^SELINUX=(\w+)", tree.text("/etc/selinux/config")):
            values["selinux"] = mode[1]


def _spelt_in(entry: str, text: str) -> bool:
    numbers = re.findall(r"\d[\d.]*", entry.partition(": ")[2].replace("/32", ""))
    return all(re.search(rf"(?<![\d.]){re.escape(number)}(?![\d.])", text) for number in numbers)
