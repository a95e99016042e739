"""Users, groups, passwords and authorized keys."""

from __future__ import annotations

import base64
import hashlib
import re
from collections import defaultdict

from ..._analysis.ini import meaningful_lines
from ..._model.state import AuthorizedKey, Group, State, User
from ..._model.tree import ancestors, basename
from ..probe import Look, Probe
from ..session import CouldNotLookError

_KEY = re.compile(r"(?:(.*?)\s+)?((?:sk-)?(?:ssh|ecdsa)-[\w@.-]+)\s+([A-Za-z0-9+/]{16,}={0,2})")


def _parse(look: Look, state: State) -> None:
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for line in look.answers.text("accounts").splitlines():
        file, *fields = line.split(":")
        if len(fields) > 3 and not fields[0].startswith(("#", "+", "-")):
            rows[basename(file)].append(fields + [""] * 6)
    if not rows["passwd"]:
        raise CouldNotLookError("/etc/passwd is missing or empty")

    shadow = {row[0]: row for row in rows["shadow"]}
    memberships = defaultdict(list)
    for name, _, gid, members, *_ in rows["group"]:
        # A group may be spread over several lines, and a directory's names may hold spaces.
        named = {member.strip() for member in members.split(",")} - {""}
        known = state.groups[name].members if name in state.groups else None
        state.groups[name] = Group(gid=_number(gid), members=tuple(sorted({*named, *(known or ())})))
        for member in named:
            memberships[member].append(name)
    primary = {group.gid: name for name, group in reversed(state.groups.items())}
    for name, password, uid, gid, _, home, shell, *_ in rows["passwd"]:
        hidden = shadow.get(name) if password == "x" else None
        groups = {*memberships[name], primary.get(_number(gid), gid)}
        state.users[name] = User(
            uid=_number(uid),
            gid=_number(gid),
            home=home,
            shell=shell,
            groups=tuple(sorted(groups)),
            password=_password(look, hidden[1] if hidden else password),
            expires=hidden[7] if hidden else "",
        )
    _read_authorized_keys(look, state)


def _number(text: str) -> int:
    return int(text) if text.isdigit() else -1


def _password(look: Look, stored: str) -> str:
    if not stored:
        return "empty"
    return "locked" if stored[0] in "!*" or stored == "x" else look.marker.fingerprint(stored)


def _read_authorized_keys(look: Look, state: State) -> None:
    homes = {user.home: name for name, user in reversed(state.users.items())} | {"/etc/dropbear": "root"}
    for path, file in look.tree.files.items():
        if "authorized_keys" not in path or not re.search(r"/authorized_keys(?:2|(?:\.d)?/[^/.]+)?\Z", path):
            continue
        folders = [folder for folder in list(ancestors(path))[:2] if folder in homes]
        user = homes[folders[0]] if folders else basename(path)
        if user not in state.users:
            continue
        for line in meaningful_lines(look.tree.text(path) if file.target else file.text):
            found = _KEY.match(line)
            if found and len(found[3]) % 4 == 0:
                digest = hashlib.sha256(base64.b64decode(found[3]))
                fingerprint = base64.b64encode(digest.digest()).decode().rstrip("=")
                key = AuthorizedKey(user=user, file=path, options=found[1] or "")
                state.authorized_keys[f"{user} SHA256:{fingerprint}"] = key


PROBE = Probe(("users", "groups", "authorized_keys"), _parse, "ask accounts lines /etc/passwd /etc/group /etc/shadow")
