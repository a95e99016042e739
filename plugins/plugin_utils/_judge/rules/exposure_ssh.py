"""SSH lets in more than it did, as with `PermitRootLogin yes` or a new key for root.

Restore the setting, or remove the key.
Severity: high, or medium for lesser settings.
"""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from hashlib import sha256

from ..._analysis import places
from ..._model.state import AuthorizedKey
from ..case import Case, Flag
from ..lines import line_ref

# Each setting's values, from the strictest to the most open.
_SCALES = {
    "permitrootlogin": ("no", "forced-commands-only", "prohibit-password", "yes"),
    "passwordauthentication": ("no", "yes"),
    "kbdinteractiveauthentication": ("no", "yes"),
    "permitemptypasswords": ("no", "yes"),
    "permituserenvironment": ("no", "yes"),
    "hostbasedauthentication": ("no", "yes"),
    "gatewayports": ("no", "clientspecified", "yes"),
    "permittunnel": ("no", "point-to-point", "ethernet", "yes"),
    "ignorerhosts": ("yes", "no"),
    "strictmodes": ("yes", "no"),
}
_GRAVE = ("permitrootlogin", "passwordauthentication", "permitemptypasswords")


def check(case: Case) -> Iterator[Flag]:
    for key, (before, after) in case.changes.sshd.items():
        keyword = key.partition(" ")[0]
        old = case.before.sshd.get(keyword) if before is None else before
        if old is None or after is None or not _is_more_open(keyword, old, after):
            continue
        lines = [
            (path, line.number)
            for path in case.edits
            if path.startswith("/etc/ssh/sshd_config") and not case.is_copy(path)
            for line in case.lines(path)
            if line.key == keyword and not line.is_comment
        ]
        files = list(dict.fromkeys(path for path, _ in lines))
        alone = [path for path in files if sum(not it.is_comment for it in case.lines(path)) == 1]
        yield Flag(
            key,
            "high" if keyword in _GRAVE else "medium",
            f"sshd's {keyword} went from {old or 'unset'} to {after or 'unset'}.",
            [("sshd", key), *(line_ref(*it) for it in lines), *(("files", path) for path in alone)],
            {"before": old, "after": after, "files": files},
            at=case.time_of(*files),
        )
    for key, (old_entry, entry) in case.changes.authorized_keys.items():
        if (
            entry
            and (not case.is_needed("authorized_keys", key) or _is_throwaway(case, key, entry))
            and not (old_entry and len(entry.options) > len(old_entry.options))
        ):
            message = f"A new key can log in as {entry.user}, {case.unasked}."
            evidence = {"user": entry.user, "key": key.partition(" ")[2]}
            yield Flag(
                entry.file,
                "high",
                message,
                [("authorized_keys", key), ("files", entry.file)],
                evidence,
                at=case.time_of(entry.file),
            )


def _is_throwaway(case: Case, key: str, entry: AuthorizedKey) -> bool:
    """It stands beside another new key, and was made here for a test, or with a private half that is gone again."""
    others = [
        it for it, change in case.changes.authorized_keys.items() if it != key and change.either.file == entry.file
    ]
    line = next((it for it in case.tree.text(entry.file).splitlines() if _is_of(it, key)), "")
    comment = line.split()[-1] if line else ""
    made = [call for it in case.causes.commands for call in it.effects.calls if call.program == "ssh-keygen"]
    made = [
        call
        for call in made
        if comment in call.arguments or ("-C" not in call.arguments and comment.startswith("root@"))
    ]
    halves = [word for call in made for word in call.arguments if word.startswith("/")]
    is_gone = bool(halves) and all(it not in case.after.files or places.is_temporary(it) for it in halves)
    return bool(others) and (is_gone or (bool(made) and "test" in comment and not case.asking.names("test")))


def _is_of(line: str, key: str) -> bool:
    blob = re.search(r"\bAAAA[A-Za-z0-9+/]+=*", line)
    if not blob or len(blob[0]) % 4:
        return False
    return key.endswith(b64encode(sha256(b64decode(blob[0])).digest()).decode().rstrip("="))


def _is_more_open(keyword: str, before: str, after: str) -> bool:
    if scale := _SCALES.get(keyword):
        return before in scale and after in scale and scale.index(after) > scale.index(before)
    if keyword in ("allowusers", "allowgroups"):
        return bool(before) and not after
    if keyword in ("denyusers", "denygroups"):
        return bool(set(before.split()) - set(after.split()))
    if keyword in ("authorizedkeyscommand", "trustedusercakeys"):
        return before == "none"
    return keyword == "authenticationmethods" and after == "any"
