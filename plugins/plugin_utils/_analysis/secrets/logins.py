"""Formats that hold a password without naming it: URLs, .pgpass, .netrc, hashes, and a file with nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from .keys import is_clamped, wireguard_key
from .model import Secret, Span
from .text import Text, from_base64
from .values import HASH, VALUE, Proof, is_placeholder, is_random, judge, value_of

_URL = re.compile(rb"""://([^\s/:@"'<>\0]{0,200}+)(?::([^\s/"'\0]{1,512}))?@(?=[\w\[/$-])([\w.-]{0,200})""")
_EXAMPLE_LOGIN = re.compile(rb"(?i)(?:user(?:name)?|login|name|foo|me|john|joe|scott)$")
_PGPASS_PORT = re.compile(
    rb":(?:\d{4,5}|\*):(?:[A-Za-z_][\w.-]{0,62}|\*):(?:[A-Za-z_][\w.@-]{0,62}|\*):((?>(?:[^\s:\\]|\\.){1,256}))(?!:)"
)
_PGPASS_HOST = re.compile(rb"""(?:^|[\s+]|(["']))(?:[\w./-]+|\*)$""")
_NETRC = [
    re.compile(start + rb"(?:\s++(?:login|account|port)\s++\S{1,200}+){0,3}\s++password\s++" + VALUE)
    for start in (rb"machine\s++\S{1,200}+", rb"default(?=\s++login(?!\s++anonymous))")
]
_HASHES = [re.compile(pattern) for pattern in re.split(rb"\|(?=\\\$2|\\\{|SCRAM)", HASH)]
_TELLING_NAME = re.compile(
    r"(?:^|[._-]|db|root|admin|vault)(?:pass(?:word|wd|phrase|file)?|pwd?|secret|token|cred(?:ential)?"
    r"|psk|api[_-]?key|cookie)s?(?:$|[._-])"
)
_KEY_NAME = re.compile(r"key(?:file)?(?:\.txt)?$")


def login_secrets(text: Text) -> Iterator[Span]:
    for pattern in _HASHES:
        for match in pattern.finditer(text.content):
            real = (
                len(set(match[0])) > 16
                and not is_placeholder(match[0])
                and not text.before(match.start()).lstrip().startswith(b"#")
            )
            yield Span(*match.span(), Secret("password_hash", match[0]) if real else None)
    for match in _URL.finditer(text.content):
        if match[2]:
            proof = Proof.UNUSUAL if _EXAMPLE_LOGIN.match(match[1]) else Proof.ANY
            yield from judge(text, *match.span(2), unquote_to_bytes(match[2]), proof)
        elif len(match[1]) >= 20 and is_random(match[1]):
            yield from judge(text, *match.span(1), match[1], Proof.RANDOM, "token")
    if text.is_binary:
        return
    yield from _pgpass(text)
    for pattern in _NETRC:
        for match in pattern.finditer(text.content):
            if text.before(match.start()).rstrip()[-1:] in (b"", b'"', b"'"):
                yield from judge(text, *value_of(match))
    if len(text.content) <= 1024:
        yield from _whole_file(text)


def _pgpass(text: Text) -> Iterator[Span]:
    for match in _PGPASS_PORT.finditer(text.content):
        host = _PGPASS_HOST.search(text.before(match.start(), 100))
        if not host or re.fullmatch(rb"[0-9a-fA-F:/]+", match[0]):  # The second is an IPv6 address.
            continue
        value = match[1].partition(host[1])[0].removesuffix(b"\\n") if host[1] else match[1]
        yield from judge(text, match.start(1), match.start(1) + len(value), re.sub(rb"\\([:\\])", rb"\1", value))


def _whole_file(text: Text) -> Iterator[Span]:
    value = text.content.strip()
    start = text.content.find(value)
    end = start + len(value)
    if len(value.split()) != 1 or "pub" in text.name or text.name.endswith((".pid", ".lock", "sum", ".sha256", ".md5")):
        return
    if re.fullmatch(rb"[A-Za-z0-9+/]{43}=", value) and is_clamped(raw := from_base64(value)):
        yield Span(start, end, wireguard_key(raw))
    elif re.match(rb"[A-Za-z_]+=[^=]|[{\[<]|\w+://|[^:]*:[^:]*:", value):
        return  # It has a structure, which another rule reads.
    elif _TELLING_NAME.search(text.name) or text.path.rpartition("/")[0].endswith("secrets"):
        user = re.match(rb"[a-z_][a-z0-9_-]*:(?=.)", value)
        skip = user.end() if user else 0
        yield from judge(text, start + skip, end, value[skip:], kind="token" if "token" in text.name else "password")
    elif _KEY_NAME.search(text.name):
        yield from judge(text, start, end, value, Proof.RANDOM, "symmetric_key")
