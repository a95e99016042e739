"""Whoever could log in at the baseline no longer can."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.snapshot import Snapshot
from ..._model.state import State, User
from ..case import Case, Flag
from ..changes import Ref
from ..explain.seeds import unit_names
from ..packets import Packet, is_blocked

_SERVERS = ("sshd", "dropbear")
_UNITS = ("ssh.service", "sshd.service", "ssh.socket", "sshd.socket", "dropbear.service")
_FIRST_PERSON_UID = 1000


def check(case: Case) -> Iterator[Flag]:
    yield from _server(case)
    yield from _accounts(case)
    for key, (entry, after) in case.changes.authorized_keys.items():
        if (
            entry
            and not after
            and entry.user in case.now.users
            and not case.is_needed("files", entry.file)
            and not case.may_go(key, entry.file, entry.user)
        ):
            message = f"A key that could log in as {entry.user} is gone."
            yield Flag(entry.file, "high", message, [("files", entry.file)], {"key": key}, at=case.time_of(entry.file))
    for line, (rule, after) in case.changes.sudo.items():
        if (
            rule
            and not after
            and not line.startswith("Defaults")
            and case.is_open("sudo", line)
            and not case.may_go(*rule.who, rule.file)
        ):
            if not any(it.who == rule.who for it in case.now.sudo.values()):
                message = f"Its sudo rights are gone: {line}"
                yield Flag(
                    ",".join(rule.who),
                    "high",
                    message,
                    [("sudo", line), ("files", rule.file)],
                    words=[rule.file],
                    at=case.time_of(rule.file),
                )


def _server(case: Case) -> Iterator[Flag]:
    units = [name for name in _UNITS if name in case.before.services]
    if _obstacle(case.baseline, _ports(case.before)) or case.may_go(
        *(it for name in units for it in unit_names(name)), *_ports(case.before)
    ):
        return
    covers: list[Ref] = [*case.graph.reach(*(("services", name) for name in units))]
    covers = [ref for ref in covers if ref[0] in ("services", "links")] + [
        ("listeners", port) for port in _ports(case.before)
    ]
    moments = [(case.after, "")] + ([(case.restart.rebooted, "After the reboot: ")] if case.restart else [])
    for snapshot, when in moments:
        if not (snapshot.saw("listeners") and snapshot.saw("processes")):
            continue
        if when and case.restart and _obstacle(case.restart.checked, _ports(case.restart.checked.state)):
            continue
        if found := _obstacle(snapshot, _ports(snapshot.state)):
            kind, reason = found
            words = ["nft", "iptables", "ufw", "firewall-cmd"] if kind == "firewall" else ["ssh", "sshd", "sshd_config"]
            if kind == "firewall":
                covers = [("firewall", key) for key in case.changes.firewall if not case.expect.firewall]
            yield Flag(next(iter(units), "sshd"), "high", f"{when}{reason}", covers, {"cause": kind}, words=words)
            return
    if "error" in case.changes.sshd and "error" in case.now.sshd:
        files = [path for path in case.edits if path.startswith("/etc/ssh/")]
        message = f"sshd will not start again with this configuration: {case.now.sshd['error']}"
        yield Flag(next(iter(units), "sshd"), "high", message, [("files", it) for it in files], at=case.time_of(*files))
    elif not case.restart and any(case.before.services[name].enabled for name in units):
        if not any(name in case.now.services and case.now.services[name].enabled for name in _UNITS) and case.after.saw(
            "services"
        ):
            yield Flag(
                units[0],
                "high",
                "The SSH server would not start at the next boot.",
                covers,
                {"predicted": True},
                words=["ssh", "sshd"],
            )
    if (
        not case.is_claimed("services", next(iter(units), ""))
        and case.now.sshd.get("pubkeyauthentication") == "no" == case.now.sshd.get("passwordauthentication")
        and "pubkeyauthentication" in case.changes.sshd
    ):
        files = [path for path in case.edits if path.startswith("/etc/ssh/")]
        yield Flag(
            next(iter(units), "sshd"),
            "high",
            "sshd accepts neither keys nor passwords.",
            [("files", it) for it in files],
            at=case.time_of(*files),
        )


def _ports(state: State) -> list[str]:
    sockets = {port for name in _UNITS if name in state.services for port in state.services[name].ports}
    return [
        port
        for port, listener in state.listeners.items()
        if listener.public
        and (port in sockets or any(state.processes[key].name in _SERVERS for key in listener.processes))
    ]


def _obstacle(snapshot: Snapshot, ports: list[str]) -> tuple[str, str] | None:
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
        elif lost := {"sudo", "wheel", "admin"} & set(before.groups) - set(after.groups):
            yield Flag(name, "high", f"The account has lost the group {min(lost)}.", [("users", name)])


def _can_log_in(user: User) -> bool:
    return not user.shell.endswith(("nologin", "false")) and (user.uid == 0 or user.uid >= _FIRST_PERSON_UID)
