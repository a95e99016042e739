"""The SSH server's effective settings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from ..._analysis.ini import meaningful_lines
from ..._model.state import State
from ..._model.tree import Tree
from ..probe import Look, Probe

_DEFAULTS = {
    "allowgroups": "",
    "allowusers": "",
    "authenticationmethods": "any",
    "authorizedkeyscommand": "none",
    "authorizedkeysfile": ".ssh/authorized_keys .ssh/authorized_keys2",
    "denygroups": "",
    "denyusers": "",
    "gatewayports": "no",
    "hostbasedauthentication": "no",
    "ignorerhosts": "yes",
    "kbdinteractiveauthentication": "yes",
    "passwordauthentication": "yes",
    "permitemptypasswords": "no",
    "permitrootlogin": "prohibit-password",
    "permittunnel": "no",
    "permituserenvironment": "no",
    "port": "22",
    "pubkeyauthentication": "yes",
    "strictmodes": "yes",
    "trustedusercakeys": "none",
}
_ADDITIVE = ("allowgroups", "allowusers", "denygroups", "denyusers", "port")
_SYNONYMS = {"challengeresponseauthentication": "kbdinteractiveauthentication", "without-password": "prohibit-password"}


def _installation(look: Look) -> tuple[str, str]:
    """The folder of its configuration, and the program. OPNsense runs the one from ports."""
    if look.system == "opnsense":
        return "/usr/local/etc/ssh", "/usr/local/sbin/sshd"
    return "/etc/ssh", "/usr/sbin/sshd"


def _unchanged(look: Look) -> bool:
    return not look.must_ask_again("sshd", *_installation(look))


def _script(look: Look) -> str:
    program = _installation(look)[1]
    if program not in look.tree.files or _unchanged(look):
        return ""
    return f"ask sshd limit 60 {program} -T -C user=nobody,host=nowhere.invalid,addr=192.0.2.1"


def _parse(look: Look, state: State) -> None:
    if look.earlier and _unchanged(look):
        state.sshd = look.earlier.state.sshd
        return
    answer = look.answers.get("sshd")
    if not answer:
        return
    written = _settings(_lines(look.tree, f"{_installation(look)[0]}/sshd_config", set()))
    # sshd will not print its settings without the folder that its stopped service takes away.
    effective = _settings(("", line) for line in answer.text.splitlines()) if answer.status == 0 else {}
    state.sshd = _DEFAULTS | written | effective
    if answer.status and "privilege separation directory" not in answer.errors:
        state.sshd["error"] = look.marker.redact(answer.failure.strip())


def _lines(tree: Tree, path: str, seen: set[str], match: str = "") -> Iterator[tuple[str, str]]:
    """Each line with the Match block that it is in."""
    seen.add(path)
    for line in meaningful_lines(tree.text(path)):
        keyword, *arguments = re.split(r"[\s=]+", line)
        if keyword.lower() == "include":
            for included in tree.glob(*(posixpath.join("/etc/ssh", pattern) for pattern in arguments)):
                if included not in seen:
                    yield from _lines(tree, included, seen, match)
        elif keyword.lower() == "match":
            match = "" if line.lower().split()[1:] == ["all"] else f" (Match {' '.join(arguments)})"
        else:
            yield match, line


def _settings(lines: Iterator[tuple[str, str]]) -> dict[str, str]:
    found: dict[str, str] = {}
    for match, line in lines:
        keyword, *words = re.split(r"[\s=]+", re.sub(r"\s#.*", "", line).replace('"', ""))
        keyword = _SYNONYMS.get(keyword.lower(), keyword.lower())
        value = " ".join(_SYNONYMS.get(word, word.lower() if word.lower() in ("yes", "no") else word) for word in words)
        if keyword in _ADDITIVE and keyword + match in found:
            found[keyword + match] += f" {value}"
        elif keyword in _DEFAULTS:
            found.setdefault(keyword + match, value)
    return found


PROBE = Probe(("sshd",), _parse, _script)
