"""Replacing a configuration's secrets, in values and in names, by stand-ins that differ when the secrets do."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..._model.device import ConfigPath, Node, System
from ..redaction import redact
from ..secrets.values import MASK

Fingerprint = Callable[[str], str]

_SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase|key)|secret|psk|token|_cak|^pass|_pass|_pwd?|^pin(?:code)?)\d?$"
    r"|^(?:key\d?|prv|apikeys|otp_seed|tls|cisco_authentication|(?:ro|rw|trap_?)community|authentication_key)$"
    r"|(?:priv(?:ate)?|pre_?shared|shared|static|secret|md5|tls|auth|api|license|enc(?:ryption)?|[sr]0kh|wep)_?key$"
    r"|^(?:key_string|secret_string|r[01]kh|ldap_bindpw|bindpw|sae_password|auth_secret|preshared)$"
)
_SWITCH = re.compile(r"[01]|true|false|yes|no|on|off|(?:en|dis)abled?|none", re.IGNORECASE)
_FILE = re.compile(r"/(?:etc|usr|var|config)/[\w./-]+")
_FRR_SECRET = re.compile(r"((?:^| )(?:password(?: 8| clear| md5)?|authentication-key|key-string|md5|secret) )(\S+)")
_COULD_HIDE_ONE = re.compile(r"[\s=:]|^.{20}", re.DOTALL)
_STAND_IN = re.compile(re.escape(MASK.decode()) + r"#\w+")


def masked(system: System, node: Node, fingerprint: Fingerprint, path: ConfigPath = ()) -> Node:
    def hide(secret: str) -> str:
        return f"{MASK.decode()}#{fingerprint(secret)}"

    def free_text(value: str) -> str:
        shown = redact(value) if _COULD_HIDE_ONE.search(value) and not _is_public(path) else value
        return value if shown == value else f"{shown} {hide(value)}"

    secret = _holds_secret(system, path)
    values = [hide(it) if secret and it and not _is_harmless(path, it) else free_text(it) for it in node.values]
    copy = Node(values, {}, node.kind, node.sequence)
    for name, child in node.children.items():
        # An unquoted value in a set command cannot be told from a name.
        if _names_are_secret(system, path) or (secret and system == "vyos" and not (child.values or child.children)):
            shown = hide(name)
        elif system == "sonic" and " " in name:
            shown = _FRR_SECRET.sub(lambda found: found[1] + hide(found[2]), name)
        else:
            shown = free_text(name) if "://" in name else name
        copy.children[shown] = masked(system, child, fingerprint, (*path, name))
    return copy


def without_fingerprints(text: str) -> str:
    return _STAND_IN.sub(MASK.decode(), text)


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
