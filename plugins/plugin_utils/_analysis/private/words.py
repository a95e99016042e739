"""Which words are plainly harmless, and which look like a password."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import yaml

from ..secrets.names import is_harmless_name, normalised
from ..secrets.values import MASK_TEXT, is_random

Style = Literal["settings", "commands", "tables"]
Role = Literal["credentials", "names", "runs", "other"]

STAND_IN = r"\[redacted\](?:~[0-9a-f]{10})?"

_NUMBER = (
    r"[-+]?\d{1,12}(?:[.,]\d{1,6})?(?i:[kmgtp]i?b?|b|[kmg]bit|[mnu]?s|sec|min|h|d|w|y|%|r/[sm])?"
    r"|(?:\d{1,4}[smhdw]){2,4}|v?\d{1,4}(?:\.\d{1,4}){1,3}|0x[0-9a-fA-F]{1,8}|\d{4}-\d\d-\d\d|\d\d?(?::\d\d){1,2}"
)
_IPV6 = r"(?=[0-9a-fA-F:]*::|(?:\w+:){7}\w+(?![\w:]))[0-9a-fA-F]{0,4}(?::[0-9a-fA-F]{0,4}){2,7}"
_HOST = r"(?:\*?\.)?(?:[a-z0-9_][a-z0-9_-]{0,30}\.)+[a-z]{2,12}\.?|localhost"
_ADDRESS = (
    rf"(?:\d{{1,3}}(?:\.\d{{1,3}}){{3}}|\[{_IPV6}\]|{_IPV6}|(?:[a-z][a-z0-9._-]{{0,30}}@)?(?:{_HOST})|\*)"
    r"(?:[:@/]\d{1,5})?|:\d{1,5}|[a-z][a-z-]{0,30}\d{0,3}:\d{2,5}|(?:[0-9a-f]{2}:){5}[0-9a-f]{2}"
    r"|(?:Ethernet|Vlan|PortChannel|Loopback)\d{1,4}"
    r"|(?:eth|en[ops]|wl[op]|wlan|wg|br|bond|vlan|tun|tap|veth|dummy|vxlan|gre)\d{1,4}(?:[a-z.]\d{1,4}){0,2}"
)
_PATH = (
    r"(?:unix:|file:|[-+!@])?(?:~|\.\.?|\$\w+|\$\{\w+\}|%\w)?"
    r"/(?:[a-z_.*][a-z_.*-]*\d{0,2}(?:/[\w.@*?+~%${}:/-]*)?)?"
)
_ENDPOINT = r"(?:\d{1,3}(?:\.\d{1,3}){3}|localhost):\d{1,5}"
_VARIABLE = r"\$[A-Z_]+|\$[a-z_]+|\$\d|\$\{\w+\}|%\(\w+\)s|%[a-zA-Z]"
_FILE = r"[a-z_*][\w*/.-]{0,80}\.(?:key|pem|crt|conf|cnf|keytab|jks|p12|txt|db|so)"

_ANYWHERE = re.compile(rf"{STAND_IN}|{_PATH}|{_VARIABLE}|{_FILE}|{_ENDPOINT}|-?\d{{1,2}}|[^\w\s]{{0,2}}")
_OUTSIDE_CREDENTIALS = re.compile(
    rf"{_NUMBER}|{_ADDRESS}|-[a-zA-Z]{{1,2}}|--[a-z]+(?:-[a-z]+)*|[\d*/,-]{{1,12}}|[a-z]{{2}}_[A-Z]{{2}}(?:\.[\w-]{{4,5}})?"
    r"|(?:[a-z_.*-]+\d?/)+[a-z_*-]*\d?\.[a-z*]{1,8}|(?:[a-z_-]+\.d|[a-z]+-enabled)/\*?|[a-z-]+@[a-z0-9-]*\.[a-z]+"
)
_IS_PATH = re.compile(_PATH)
_LOWER = r"[a-z]+\d{0,3}|(?=\w{3,12}\Z)[a-z]+\d{1,2}[a-z]+(?:\d{1,2}[a-z]?\d?)?"
_CAPITALS = (
    r"[A-Z]+\d{0,3}|(?:[a-z]+|[A-Z]{0,5}(?:[A-Z][a-z]+))"
    r"(?:[A-Z]{1,5}[a-z]{2,}|I[dfnsp]|O[fnr]|A[st]|Up|[TND]o|By|Db)*[A-Z]{0,5}\d?"
)
_SHOUTING = r"(?:[A-Z][a-z]{3,})+[A-Z]{6,10}|[A-Z]\d\d(?:[A-Z][a-z]{2,})+"  # LimitNOFILE, X11Forwarding
_NAME_PART = re.compile(rf"{_LOWER}|{_CAPITALS}|{_SHOUTING}|{_NUMBER}|\d[a-z]{{1,4}}|")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{7}|[a-z]{26}")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class _Vocabulary(NamedTuple):
    styles: dict[Style, re.Pattern[str]]
    roles: dict[str, Role]
    endings: tuple[str, ...]
    words: frozenset[str]
    guarded: frozenset[str]


@cache
def _vocabulary() -> _Vocabulary:
    data = yaml.safe_load(Path(__file__).with_name("vocabulary.yml").read_text())
    styles: tuple[Style, ...] = ("tables", "commands")
    roles: tuple[Role, ...] = ("credentials", "names", "runs")
    return _Vocabulary(
        {style: re.compile("|".join(data[style]), re.DOTALL) for style in styles},
        {word: role for role in roles for word in data[role].split()},
        tuple(data["credentials"].split()),
        frozenset(data["words"].split()),
        frozenset(data["guarded"].split()),
    )


def style_of(path: str, text: str) -> Style:
    listed = (style for style, paths in _vocabulary().styles.items() if paths.fullmatch(path))
    return next(listed, "commands" if text.startswith("#!") else "settings")


@lru_cache(maxsize=4096)
def role_of(key: str) -> Role:
    """The last word says what a setting holds: `key_file` a name, `ldap_default_authtok` a credential."""
    if is_harmless_name(normalised(key.encode(errors="replace"))):
        return "other"
    *earlier, last = [word.lower() for word in _HUMP.findall(key)] or [""]
    roles = _vocabulary().roles
    role = roles.get(last) or ("credentials" if last.endswith(_vocabulary().endings) else "other")
    after_credential = bool(earlier) and roles.get(earlier[-1]) == "credentials"
    return "credentials" if after_credential and last in ("name", "value", "string", "data") else role


def is_about_credentials(name: str) -> bool:
    known = _vocabulary()
    parts = [word.lower() for word in _HUMP.findall(name)]
    return any(word in known.guarded or known.roles.get(word) == "credentials" for word in parts)


def is_known(word: str) -> bool:
    words = _vocabulary().words
    first, *rest = re.split(r"[-_.+]", word.lower().lstrip("!+-"))
    return word.lower() in words or (
        (first in words or (first[:-1] in words and first[-1].isdigit() and first[:-1] in ("local", "debug")))
        and all(part in words or (part.isdigit() and len(part) <= 3) for part in rest)
    )


def is_harmless(word: str, role: Role = "other") -> bool:
    """A switch, a path or a known word; and, except as a credential, a number, a size, a duration or an address."""
    if _ANYWHERE.fullmatch(word) or is_known(word):
        return True
    return role != "credentials" and bool(_OUTSIDE_CREDENTIALS.fullmatch(word)) and not _is_random(word)


def is_path(word: str) -> bool:
    return bool(_IS_PATH.fullmatch(word))


def is_name(word: str) -> bool:
    """Spelt as people spell a setting, a program or an account, and as no generator spells a password."""
    parts = re.split(r"[-_./:,@%+*~$\\{}\[\]=]", word.lstrip("!?^#").rstrip("!?"))
    return all(_NAME_PART.fullmatch(part) and not _UNSPEAKABLE.search(part) for part in parts)


def is_like_password(word: str) -> bool:
    """Enough so to be masked wherever it shows up, once it was seen as a value in a private file."""
    if len(word) < 8 or is_name(word) or is_harmless(word) or MASK_TEXT in word or "://" in word:
        return False
    kinds = sum(bool(re.search(kind, word)) for kind in ("[a-z]", "[A-Z]", r"\d", r"\w[!#%^&*?]"))
    return kinds >= 3 or _is_random(word)


def _is_random(word: str) -> bool:
    return any(is_random(part.encode(errors="replace")) for part in re.split(r"[.:@]", word))
