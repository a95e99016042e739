"""Tokens that their issuer marks with a prefix, and the long words among which they and base64 are found."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator

from .model import Secret, Span
from .text import Range, Text

PREFIXES = {
    "(AKIA|ASIA)": "[A-Z2-7]{16}",
    "AIza": r"[\w-]{35}",
    "AGE-SECRET-KEY-1": "[A-Z0-9]{58}",
    "GOCSPX-": r"[\w-]{28}",
    "SG[.]": r"[\w-]{22}[.][\w-]{43}",
    "do[opr]_v1_": "[a-f0-9]{64}",
    "dckr_pat_": r"[\w-]{27,}+",
    "eyJ": r"[\w-]{10,}+[.]eyJ[\w-]{10,}+[.][\w-]{20,}+",
    "gh[pousr]_": "[A-Za-z0-9]{36,}+",
    "github_pat_": r"\w{60,}+",
    "gl(pat|rt|dt|ptt|sa)[-_]": r"[\w-]{20,}+",
    "hf_": "[A-Za-z0-9]{34,}+",
    "hv[sbr][.]": r"[\w-]{24,}+",
    "npm_": "[A-Za-z0-9]{36}",
    "pypi-AgE": r"[\w-]{50,}+",
    "[sr]k_(live|test)_": "[A-Za-z0-9]{24,}+",
    "sk-": r"(?!ssh-|ecdsa-)[\w-]{32,}+",
    "SWMTKN-1-": "[a-z0-9-]{50,}+",
    "tskey-": r"[\w-]{24,}+",
    "xox[abeprs]-": r"[0-9][\w-]{20,}+",
    "ya29[.]": r"[\w.-]{40,}+",
}
"""Each prefix is also a POSIX extended pattern."""

_TOKEN = re.compile(
    (r"(?<![\w+-])(?:" + "|".join(prefix + rest for prefix, rest in PREFIXES.items()) + r")(?![\w+])").encode()
)
_WORD_BYTES = (string.ascii_letters + string.digits + "+/_-.").encode()
_SHAPE = bytes(ord("w") if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_LONG_WORD = re.compile(b"w" * 20 + b"w*")
_NAME_LIKE = re.compile(rb"[a-z_./+-]*+(?>(?:[A-Z][a-z_./-]{2,}+)*)$|[A-Z./-]*_[A-Z_./-]*$")


def long_words(content: bytes) -> list[Range]:
    """Runs of twenty or more characters that could be a token or base64, less those that are plainly names."""
    found = (match.span() for match in _LONG_WORD.finditer(content.translate(_SHAPE)))
    return [(start, end) for start, end in found if not _NAME_LIKE.match(content, start, end)]


def marked_tokens(text: Text, words: list[Range]) -> Iterator[Span]:
    for start, end in words:
        for match in _TOKEN.finditer(text.content, start, end):
            token = match[0]
            real = len(set(token[4:])) >= 9 and not re.search(rb"(?i)example|x{6}|0{8}|abcdefg|1234567", token)
            if real and re.search(rb"[0-9A-Z]", token):
                yield Span(*match.span(), Secret("token", token))
