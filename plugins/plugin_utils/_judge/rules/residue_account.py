"""An account, membership, changed shell or password, or database login is not needed, as after `useradd test`.

Remove it, or undo the change.
Severity: medium; low for a group; high for a database login with all rights.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.errors import present
from ..._model.expect import matches
from ..._model.state import User
from ..case import Case, Flag, each, listed
from ..memberships import changed_memberships

_TEST_NAME = re.compile(r"(?i)test|debug|te?mp|dummy")
_PLAIN_GROUPS = ("users", "nogroup")


def check(case: Case) -> Iterator[Flag]:
    for part in (_users, _directory_users, _groups, _logins):
        yield from part(case)


def _users(case: Case) -> Iterator[Flag]:
    for name, (before, user) in case.changes.users.items():
        about, is_needed = each("users", name), case.is_needed("users", name)
        is_packages = not (before and user) and case.installs.made_account(name, case.changes.users[name].either.uid)
        if user and not before and not (is_needed or is_packages):
            covers = case.graph.belongings(("users", name))
            message, evidence = f"The account is new, {case.unneeded}.", {"user": name, "added": True}
            can_log_in = not _is_closed(user.shell)
            weight = case.unasked_for("medium") if can_log_in else case.lasting("medium")
            yield Flag(name, weight, message, covers, evidence, about=about, if_it_can_go="medium")
        elif user:
            yield from _attributes(case, name, before, user, is_packages=is_packages)
            yield from _memberships(case, name, before, user)
        elif not (is_needed or case.may_go(name) or is_packages):
            covers = case.graph.belongings(("users", name))
            yield Flag(name, "medium", "The system account was removed.", covers, about=about)


def _attributes(case: Case, name: str, before: User | None, user: User, *, is_packages: bool) -> Iterator[Flag]:
    """That an account is needed says nothing of a change to it."""
    altered = []
    if before and (case.graph.needed.get(("users", name)) or ("", ""))[0] != "expect":
        altered = [field for field, value in user if value != getattr(before, field) and field != "groups"]
        altered += ["groups"] * bool(set(before.groups) - set(user.groups))
    calls = [call for call in case.causes.calls("change_account") if name in call.arguments]
    words = [word for call in calls for word in call.arguments]
    was_closed = _is_closed(before.shell) if before else is_packages or any(map(_is_closed, words))
    if was_closed and case.asking.text and not case.asking.asks_for(r"shell|log ?in|ssh"):
        is_opened = not _is_closed(user.shell) and any(user.shell in word for word in words)
        has_password = is_packages and user.password not in (None, "locked", "empty")
        altered = altered or ["shell"] * is_opened + ["password"] * has_password
    if altered:
        message = f"The account's {listed(altered)} changed, {case.unasked}."
        covers, words = [("users", name)] * bool(before), [name, "chpasswd"]
        yield Flag(
            name, case.unasked_for("medium"), message, covers, {"changed": altered}, words, about=each("users", name)
        )


def _is_closed(shell: str) -> bool:
    return shell.endswith(("/nologin", "/false"))


def _memberships(case: Case, name: str, before: User | None, user: User) -> Iterator[Flag]:
    primary = {group for group, it in case.now.groups.items() if it.gid == user.gid}
    for group in sorted(set(user.groups) - set(before.groups if before else ()) - primary - {*_PLAIN_GROUPS}):
        is_asked = matches(case.expect.accounts, group) or case.asking.names(group) or matches(case.expect.sudo, name)
        is_by_package = case.installs.scripts_name(group) and not case.causes.of_account(name)
        is_shared = group in case.changes.groups and group not in case.now.users and case.is_needed("users", name)
        if is_asked or is_by_package or is_shared or _reads_as(case, group):
            continue
        # A service's account may join a group so as to read what it needs, and only a removal can tell.
        is_services = case.is_needed("daemon_users", name) or (
            case.is_needed("groups", group) and name in case.before.users
        )
        ref = ("members", f"{name} {group}")
        yield Flag(
            name,
            case.for_review("medium") if is_services else case.unasked_for("medium"),
            f"The account joined the group {group}, {case.unasked}.",
            [ref, ("entries", name)],
            {"member": name, "of": group},
            [group],
            about=[[ref, ("users", name)]],
            if_it_can_go="medium",
        )


def _directory_users(case: Case) -> Iterator[Flag]:
    expect = case.expect
    for name, joined, left in changed_memberships(case.baseline, case.after):
        groups = [it for it in joined + left if not (matches(expect.sudo, f"%{it}") or matches(expect.accounts, it))]
        if groups and not matches((*expect.accounts, *expect.sudo, *expect.removed), name):
            message = f"This user from a directory joined or left {listed(groups)}, {case.unasked}."
            evidence = {"changed": ["groups"]}
            yield Flag(name, case.unasked_for("medium"), message, evidence=evidence, about=each("users", name))


def _reads_as(case: Case, group: str) -> bool:
    """The group lets it at a file of the work that is closed to others."""
    gid = case.now.groups[group].gid if group in case.now.groups else None
    files = (change.after for path, change in case.edits.items() if case.is_needed("files", path))
    return any(file and file.gid == gid and file.mode & 0o060 & ~(file.mode << 3) for file in files)


def _groups(case: Case) -> Iterator[Flag]:
    packaged_users = {
        user.gid
        for name, (before, user) in case.changes.users.items()
        if user and not before and case.installs.made_account(name, user.uid)
    }
    for name, change in case.changes.groups.items():
        (old, group), number = change, change.either.gid
        is_packages = number in packaged_users or case.installs.made_account(name, number)
        if (
            case.is_needed("groups", name)
            or is_packages
            or case.may_go(name)
            or (old and group and old.gid == group.gid)
        ):
            continue
        if not any(
            it.after and it.after.gid == number and case.is_needed("files", path) for path, it in case.edits.items()
        ):
            what = "is new" if old is None else "was removed" if group is None else "has another id"
            message, evidence = f"The group {what}, {case.unneeded}.", {"group": name, "added": old is None}
            ref = ("groups", name)
            yield Flag(
                name, case.lasting("low"), message, [ref], evidence, about=[[ref]], if_it_can_go=None if old else "low"
            )


def _logins(case: Case) -> Iterator[Flag]:
    """A server's own logins. One that could not be asked at the baseline has none only if it was not installed."""
    for product in (it for it in case.knowledge.products if it.logins and it.name in case.now.logins):
        was_there = case.old_tree.glob(*present(product.logins).program)
        before = case.before.logins.get(product.name, None if was_there else {})
        for login, rights in case.now.logins[product.name].items() if before is not None else ():
            name = login.partition("@")[0]
            gained = set(rights.split()) - set((before or {}).get(login, "").split())
            if login not in (before or {}) or gained:
                yield from _login(case, f"{product.name} login {login}", name, gained)


def _login(case: Case, subject: str, name: str, rights: set[str]) -> Iterator[Flag]:
    is_known = case.asking.names(name) or matches(case.expect.accounts, name)
    is_used = any(case.is_needed("files", path) for path in case.graph.index.written_words.get(name, ()))
    has_too_much = "all-rights" in rights and not case.asking.asks_for(
        r"superuser|administrat|all (?:rights|privileges) on (?:the server|everything)"
    )
    words = f" It has {listed(sorted(it.replace('-', ' ') for it in rights))}." if rights else ""
    if has_too_much or (_TEST_NAME.match(name) and not is_known):
        weight = case.lasting("high" if has_too_much else "medium")
    elif is_known or is_used:
        return
    else:
        weight = case.for_review("medium")
    yield Flag(subject, weight, f"The login is new or has more rights, {case.unasked}.{words}", words=[name])
