"""Whether what stands in a password's place is one."""

from __future__ import annotations

import re
from enum import IntEnum

from .model import Secret, Span
from .text import Text

MASK_TEXT = "[redacted]"
MASK = MASK_TEXT.encode()

VALUE = (
    rb"""(?:\\"(?P<escaped>[^"\n]{0,1024}?)\\"|"(?P<double>(?>(?:[^"\\\n]|\\.){0,1024}))"|'(?P<single>[^'\n]{0,1024}+)'"""
    rb"""|["']?(?P<bare>(?>(?:[^\s"'\0]|["'](?=\w)){1,1024})))"""
)
"""A word as shells and configuration files quote it."""

HASH = (
    rb"\$(?:1|5|6|7|y|gy|apr1|sha1|scrypt|pbkdf2[\w-]{0,8}|argon2i?d?)\$(?:[\w./=,+-]{1,90}+\\?\$){1,4}[\w./+]{22,}+=?"
    rb"|\$2[abxy]\$\d\d\$[\w./]{53}|\{(?:S?SHA\d{0,3}|S?MD5)\}[A-Za-z0-9+/]{22,}+={0,2}"
    rb"|SCRAM-SHA-256\$\d+:[\w+/=]{16,64}\$[\w+/=]{44}:[\w+/=]{44}"
)

_REFERENCE = re.compile(
    rb"""
      \$[A-Za-z_]\w*+(?:$|[^\w$!@\#%^&*]) | \$\d$ | \$[({@*] | `                  # shell
    | .*(?:\$[({] | \{\{ | \{% | <% | %\(\w+\)s | \#\{)                          # templates
    | %[a-zA-Z]\b | %\w+%$ | @\w+@$ | \{[\w.\[\]]*\} | __\w+__$ | ![a-z]+$        # formats and tags
    | <[^>]*>$ | <[A-Za-z_-]+$ | &lt; | &\#x3C; | \[[\w -]*\]$ | \[redacted\] | \\[a-z]  # manuals
    | (?:~|\.\.?)?/(?:[a-z_.][a-z0-9_.-]*(?:/[\w./@*+-]*)?)?$ | [a-z]+://          # paths
    | NOT_LOGGING_\w+$ | VALUE_SPECIFIED_IN_NO_LOG_PARAMETER$                   # what Ansible logs in a secret's place
    | (?:env|file|fd|exec|unix|vault): | --?[a-z][a-z-]*$ | \W*$
    """,
    re.DOTALL | re.VERBOSE,
)
_KEYWORDS = frozenset(
    b"yes no true false on off 0 1 x none null nil define undef undefined empty unset default all any auto ask prompt "
    b"always never enabled disabled stdin required requisite optional sufficient include substack files compat systemd "
    b"sss nis db ldap str string bytes bool boolean int text md5 scram-sha-256 sha512 yescrypt plain trust peer "
    b"on_create prohibit-password without-password locked hidden ok failed invalid incorrect expired".split()
)
_PLACEHOLDER = re.compile(
    rb"(?:my|the|a|some|new|old|user|db|top|very|super)?[ _-]?(?:pass(?:word|wd|phrase)?|pwd?|token|key|user(?:name)?)$"
    rb"|(?:your|insert|enter|put|replace|dummy|fake|sample)(?:[ _-]|pass|secret|token|key|api|me)|.*[ _-]here$"
    rb"|.*(?:example|placeholder|redacted|change[ _-]?(?:me|this|it)|x{4}|\*{3}|\.{3})|(?:foo|bar|baz|todo|tbd|value)+$"
    rb"|(.)\1*$",
    re.IGNORECASE | re.DOTALL,
)
_COMMENT = re.compile(rb"\s*(?:[#;]|//(?![\w.-]+/)|/?\*\s|--\s|<!--|\.\\\"|dnl\s|>>>)")
_CLASSES = [re.compile(pattern) for pattern in (rb"[a-z]", rb"[A-Z]", rb"[0-9]")]
_WORDS = re.compile(rb"_*(?>(?:(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+|\d{1,4}+(?!\d))[-_. :/]{0,2}+)+)$")
_HASH = re.compile(HASH)


class Proof(IntEnum):
    """How much a value must look like a secret, given how little its surroundings prove."""

    ANY = 0
    UNUSUAL = 1
    RANDOM = 2
    NEVER = 3


def value_of(match: re.Match[bytes]) -> tuple[int, int, bytes]:
    """The place and unquoted content of a `VALUE`."""
    group = next(name for name in ("escaped", "double", "single", "bare") if match[name] is not None)
    value = match[group]
    if group == "double":
        value = re.sub(rb"""\\(["\\/$!])""", rb"\1", value)
    elif group == "bare":
        value = value.partition(b"\\n")[0].rstrip(b";,\\")
        value = value.rstrip(b")") if b"(" not in value else value
        return match.start(group), match.start(group) + len(value), value
    return *match.span(group), value


def judge(
    text: Text, start: int, end: int, value: bytes, proof: Proof = Proof.ANY, kind: str = "password"
) -> list[Span]:
    """Nothing for what is plainly no secret, a suspect span when in doubt, and otherwise a secret."""
    if _HASH.match(value):
        return []
    if is_harmless(value):
        literal = value.startswith(b"$") and text.content[start - 1 : start] == b"'" and is_unusual(value)
        return [Span(start, end)] if literal else []
    if text.is_manual or _COMMENT.match(text.before(start)):
        proof = max(proof, Proof.RANDOM)
    elif text.is_prose or text.is_code or text.is_binary:
        proof = max(proof, Proof.UNUSUAL)
    proved = {Proof.ANY: len(value) >= 3, Proof.UNUSUAL: is_unusual(value), Proof.RANDOM: is_random(value)}.get(proof)
    return [Span(start, end, Secret(kind, value) if proved and not is_placeholder(value) else None)]


def is_harmless(value: bytes) -> bool:
    """A keyword, a variable or a path: it says where the secret is, or that there is none."""
    return value.lower() in _KEYWORDS or bool(_REFERENCE.match(value))


def is_placeholder(value: bytes) -> bool:
    return bool(_PLACEHOLDER.match(value))


def is_unusual(value: bytes) -> bool:
    """More than a word, a name or a number."""
    if len(value) < 6 or b" " in value or not value.isascii() or not re.search(rb"[A-Za-z]", value):
        return False
    return bool(re.search(rb"[0-9]|\w[!@#%^&*]", value) and not re.search(rb"[(\[\\|]", value)) or is_random(value)


def is_random(value: bytes) -> bool:
    if (
        len(value) < 12
        or value.count(b":") > 1
        or _WORDS.match(value)
        or re.search(rb"[\s(\[\\|<\x80-\xff]", value)
        or len(set(value)) < 7
    ):
        return False
    flips = len(re.findall(rb"[a-z][A-Z]|[A-Za-z][0-9]|[0-9][A-Za-z]", value))
    return sum(bool(kind.search(value)) for kind in _CLASSES) >= 2 and flips >= 3
