"""Secrets that a command prints with nothing around them. Only the command shows what they are."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .secrets.values import is_harmless, is_random, is_unusual

_GENERATES = re.compile(r"openssl rand|pwgen|mkpasswd|\bapg\b|/dev/u?random|gen(?:key|psk)|token_(?:hex|urlsafe)")
_SECRET_NAME = r"(?i:pass(?!wd\b)|secret|token|cookie|psk|api_?key|\bpw\b|[._]pw\b|\.key\b)"
_SHOWS = re.compile(rf"\b(?:cat|head|tail|echo|printf|printenv|tee)\b[^\n;|&]{{0,200}}?{_SECRET_NAME}")
_DIGESTS = re.compile(r"\b(?:md5|sha\d+)sum\b|dgst|pubkey|fingerprint")
_LONE_WORD = re.compile(r"(?m)^(?:[\w -]{1,40}[:=] ?)??([^\s:=]{6,200}={0,2})\r?$")


def bare_secrets(command: str, output: str) -> Iterator[str]:
    if not output or not (_GENERATES.search(command) or _SHOWS.search(command)):
        return
    is_alone = len(output.split()) == 1 and not _DIGESTS.search(command)
    for word in _LONE_WORD.findall(output):
        value = word.encode(errors="replace")
        if word not in command and not is_harmless(value) and (is_random(value) or (is_alone and is_unusual(value))):
            yield word
