"""Replacing a configuration's secrets, in values and in names, by stand-ins that differ when the secrets do."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..._model.device import ConfigPath, Node, System
from ..private import words
from ..redaction import redact
from ..secrets.values import MASK_TEXT

Fingerprint = Callable[[str], str]

_SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase|key)|secret|psk|token|_cak|^pass|_pass|_pwd?|^pin(?:code)?)\d?$"
    r"|^(?:key\d?|prv|apikeys|otp_seed|tls|cisco_authentication|(?:ro|rw|trap_?)community|authentication_key)$"
    r"|(?:priv(?:ate)?|pre_?shared|shared|static|secret|md5|tls|auth|api|license|enc(?:ryption)?|[sr]0kh|wep)_?key$"
    r"|^(?:key_string|secret_string|r[01]kh|ldap_bindpw|bindpw|sae_password|auth_secret|preshared)$"
)
_SWITCH = re.compile(r"[01]|true|false|yes|no|on|off|(?:en|dis)abled?|none", re.IGNORECASE)
_FILE = re.compile(r"/(?:etc|usr|var|config)/[\w./-]+")
_FRR_SECRET = re.compile(
    r"((?:^| )(?:(?:[a-z]+-)?password(?: 8| clear| md5)?|authentication-key|key-string|md5|secret"
    r"|authentication string|nhrp authentication|hmac-sha-\d+ key) )(\S+)"
)
_COULD_HIDE_ONE = re.compile(r"[\s=:]|^.{20}", re.DOTALL)
_STAND_IN = re.compile(re.escape(MASK_TEXT) + r"#\w+")
_ENDS_MASKED = re.compile(_STAND_IN.pattern + r"\Z")


def masked(
    system: System, node: Node, fingerprint: Fingerprint, remember: Fingerprint | None = None, path: ConfigPath = ()
) -> Node:
    """`remember` makes the fingerprints of what is surely a secret. Masking a tree twice changes nothing."""

    def hide(secret: str, *, surely: bool = True) -> str:
        if done := _ENDS_MASKED.search(secret):
            return done[0]
        mark = (remember or fingerprint) if surely or words.is_like_password(secret) else fingerprint
        return f"{MASK_TEXT}#{mark(secret)}"

    def free_text(value: str) -> str:
        could_hide_one = _COULD_HIDE_ONE.search(value) and not _is_public(path) and not _STAND_IN.search(value)
        shown = redact(value) if could_hide_one else value
        return value if shown == value else f"{shown} {hide(value)}"

    def shown_value(value: str) -> str:
        if secret and value and not _is_harmless(path, value):
            return hide(value)
        return hide(value, surely=False) if role and not _is_plain(value, role) else free_text(value)

    secret = _holds_secret(system, path)
    role = None if secret else _guarded_role(system, path)
    copy = Node([shown_value(it) for it in node.values], {}, node.kind, node.sequence)
    for name, child in node.children.items():
        # An unquoted value in a set command cannot be told from a name.
        could_be_value = system == "vyos" and not (child.values or child.children)
        if _names_are_secret(system, path) or (secret and could_be_value):
            shown = hide(name)
        elif role and could_be_value:
            shown = shown_value(name)
        elif system == "sonic" and " " in name:
            shown = _FRR_SECRET.sub(lambda found: found[1] + hide(found[2]), name)
        else:
            shown = free_text(name) if "://" in name else name
        copy.children[shown] = masked(system, child, fingerprint, remember, (*path, name))
    return copy


def _guarded_role(system: System, path: ConfigPath) -> words.Role | None:
    """What a setting holds, if it or one above it has to do with credentials."""
    # BGP has communities too, and those of SNMP are known by their place.
    names = [name.partition("[")[0] for name in path if "community" not in name.lower()]
    if not names or _is_public(path) or (system == "openwrt" and len(path) < 3):
        return None
    role = words.role_of(path[-1]) if "community" not in path[-1].lower() else "other"
    return role if role == "credentials" or any(map(words.is_about_credentials, names)) else None


def _is_plain(value: str, role: words.Role) -> bool:
    if role == "names" and words.is_name(value):
        return True
    return all(words.is_harmless(word, role) for word in re.split(r"[\s,]+", value))


def without_fingerprints(text: str) -> str:
    return _STAND_IN.sub(MASK_TEXT, text)


def _is_public(path: ConfigPath) -> bool:
    name = path[-1].lower() if path else ""
    return "public-keys" in path or path[-2:] == ("public", "key") or name.startswith(("public", "pubkey"))


def _is_harmless(path: ConfigPath, value: str) -> bool:
    """As in `tls 1`, `ask_password off` and `key /etc/uhttpd.key`."""
    if _FILE.fullmatch(value):
        return True
    return path[-1].lower() not in ("password", "key", "secret") and bool(_SWITCH.fullmatch(value))


def _names_are_secret(system: System, path: ConfigPath) -> bool:
    if system == "sonic":
        return path[-1:] == ("SNMP_COMMUNITY",)
    return system == "vyos" and path[-1:] == ("community",) and "snmp" in path


def _holds_secret(system: System, path: ConfigPath) -> bool:
    if not path or _is_public(path) or (system == "openwrt" and len(path) < 3):
        return False
    name = path[-1].lower().replace("-", "_")
    if name == "community":  # BGP has communities too
        return system == "openwrt" or any("snmp" in word.lower() for word in path)
    return bool(_SECRET_NAME.search(name)) or (system == "opnsense" and "apikeys" in path)
