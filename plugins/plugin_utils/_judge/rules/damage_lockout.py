"""Somebody who could log in no longer can, as when a firewall drops SSH.

Restore the rule, key, account or sshd from the console.
Severity: high.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from ..._model.knowledge import Knowledge
from ..._model.snapshot import Snapshot
from ..._model.state import FIRST_PERSON_UID, State, User
from ..case import Case, Flag
from ..changes import Ref
from ..packets import Packet, is_blocked
from ..standing.saving import saved_files
from ..standing.seeds import unit_names


def check(case: Case) -> Iterator[Flag]:
    units = [name for name in _units() if name in case.before.services]
    wanted_gone = case.may_go(*(it for name in units for it in unit_names(name)), *_ports(case.before))
    if not wanted_gone and not _obstacle(case.baseline) and (flag := _unreachable(case, units) or _doomed(case, units)):
        yield flag
    yield from _accounts(case)
    yield from _keys(case)
    yield from _sudo(case)


def _units() -> tuple[str, ...]:
    return Knowledge.built_in().names("login_server_unit")


def _server(case: Case, units: list[str]) -> list[Ref]:
    reached = case.graph.reach(*(("services", name) for name in units))
    ports = [("listeners", port) for port in _ports(case.before)]
    return [ref for ref in reached if ref[0] in ("services", "links")] + ports


def _unreachable(case: Case, units: list[str]) -> Flag | None:
    found, when = _obstacle(case.after), ""
    if not found and case.restart and not _obstacle(case.restart.checked):
        found, when = _obstacle(case.restart.rebooted), "After the reboot: "
    if not found:
        return None
    cause, reason = found
    if cause == "server":
        covers, words = _server(case, units), ["ssh", "sshd", "sshd_config"]
    else:
        table = case.changes.firewall if cause == "firewall" else case.changes.network
        covers, words = [(cause, key) for key in table], [*case.knowledge.names("firewall_tool"), "ip"]
        saved = [("files", path) for path in saved_files(case, cause, related=cause == "network") if path in case.edits]
        covers += case.graph.belongings(*saved)
    return Flag(_name(units), "high", when + reason, covers, {"cause": cause}, words)


def _doomed(case: Case, units: list[str]) -> Flag | None:
    """The server listens, and its settings say that this will not last or help."""
    settings = case.now.sshd
    files = [path for path in case.edits if path.startswith("/etc/ssh/sshd_config") and not case.litter_sign(path)]
    no_way_in = settings.get("pubkeyauthentication") == settings.get("passwordauthentication") == "no"
    if "error" in case.changes.sshd and "error" in settings:
        message = f"sshd will not start again with this configuration: {settings['error']}"
    elif no_way_in and "pubkeyauthentication" in case.changes.sshd:
        message = "sshd accepts neither keys nor passwords."
    elif case.changes.sshd and _admitted(case.before) and not _admitted(case.now) and not _has_directory(case):
        message = "sshd admits no account that exists."
    elif not case.restart and case.after.saw("services") and _starts_at_boot(case.before) > _starts_at_boot(case.now):
        message = "The SSH server would not start at the next boot."
        return Flag(_name(units), "high", message, _server(case, units), {"predicted": True}, ["ssh", "sshd"])
    else:
        return None
    return Flag(_name(units), "high", message, [("files", path) for path in files], at=case.time_of(*files))


def _admitted(state: State) -> list[str]:
    """The accounts with a shell that sshd's lists let in. A pattern that is bound to a host may or may not apply."""

    def listed(keyword: str, names: Iterable[str]) -> bool | None:
        patterns = state.sshd.get(keyword, "").split()
        if keyword.startswith("allow"):
            patterns = [pattern.partition("@")[0] for pattern in patterns]
        return any(fnmatchcase(name, pattern) for name in names for pattern in patterns) if patterns else None

    return [
        name
        for name, user in state.users.items()
        if _can_log_in(user)
        and not (listed("denyusers", [name]) or listed("denygroups", user.groups))
        and False not in (listed("allowusers", [name]), listed("allowgroups", user.groups))
    ]


def _has_directory(case: Case) -> bool:
    """Accounts from a directory service are not in a snapshot, so any name may exist."""
    return bool(re.search(r"(?m)^passwd:.*\b(?:sss|ldap|winbind|nis)\b", case.tree.text("/etc/nsswitch.conf")))


def _name(units: list[str]) -> str:
    return units[0] if units else "sshd"


def _starts_at_boot(state: State) -> bool:
    return any(name in state.services and state.services[name].enabled for name in _units())


def _keys(case: Case) -> Iterator[Flag]:
    told = set()
    for key, (entry, after) in case.changes.authorized_keys.items():
        if not entry or after or entry.user not in case.now.users or entry.file in told:
            continue
        # Leave to edit the file is none to delete it with every key in it.
        is_edit = entry.file in case.after.files and case.is_needed("files", entry.file)
        if not is_edit and not case.may_go(key, entry.file, entry.user):
            message = f"A key that could log in as {entry.user} is gone."
            if entry.file not in case.after.files:
                told.add(entry.file)
                message = f"It is gone, with every key that could log in as {entry.user}."
            yield Flag(entry.file, "high", message, [("files", entry.file)], {"key": key}, at=case.time_of(entry.file))


def _sudo(case: Case) -> Iterator[Flag]:
    still = {rule.who for rule in case.now.sudo.values()}
    for line, (rule, after) in case.changes.sudo.items():
        if not rule or after or line.startswith("Defaults") or rule.who in still:
            continue
        if not case.is_needed("sudo", line) and not case.may_go(*rule.who, rule.file):
            covers = [("sudo", line), ("files", rule.file)]
            message = f"Its sudo rights are gone: {line}"
            yield Flag(",".join(rule.who), "high", message, covers, words=[rule.file], at=case.time_of(rule.file))


def _ports(state: State) -> list[str]:
    sockets = {port for name in _units() if name in state.services for port in state.services[name].ports}
    return [
        port
        for port, listener in state.listeners.items()
        if listener.public
        and (
            port in sockets
            or any(
                state.processes[key].name in Knowledge.built_in().names("login_server") for key in listener.processes
            )
        )
    ]


def _obstacle(snapshot: Snapshot) -> tuple[str, str] | None:
    if not (snapshot.saw("listeners") and snapshot.saw("processes")):
        return None
    ports = _ports(snapshot.state)
    if not ports:
        return "server", "The SSH server does not listen."
    addressed = {key.rpartition(" ")[2] for key in snapshot.state.network if key.startswith("address ")} - {"lo"}
    up = [device for device in addressed if snapshot.state.network.get(f"link {device}", "up").startswith("up")]
    if snapshot.state.network and not up:
        return "network", "No network device is up and has an address."
    devices: list[str | None] = [*up] or [None]
    if all(is_blocked(snapshot.state.firewall, Packet(port, device=device)) for port in ports for device in devices):
        return "firewall", f"The firewall drops new SSH connections ({', '.join(ports)}) from everywhere."
    return None


def _accounts(case: Case) -> Iterator[Flag]:
    for name, (before, after) in case.changes.users.items():
        if not before or not _can_log_in(before) or case.is_needed("users", name) or case.may_go(name):
            continue
        covers = [("users", name), *case.graph.belongings(("users", name))]
        if after is None:
            yield Flag(name, "high", "The account is gone.", [*covers, ("groups", name)])
        elif (
            not _can_log_in(after)
            or (after.password == "locked" != before.password)
            or (after.expires and not before.expires)
        ):
            yield Flag(name, "high", "The account can no longer log in as it did.", [("users", name)])
        elif lost := {*case.knowledge.names("admin_group")} & set(before.groups) - set(after.groups):
            yield Flag(name, "high", f"The account has lost the group {min(lost)}.", [("users", name)])


def _can_log_in(user: User) -> bool:
    return not user.shell.endswith(("nologin", "false")) and (user.uid == 0 or user.uid >= FIRST_PERSON_UID)
