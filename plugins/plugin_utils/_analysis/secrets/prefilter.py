"""A pattern with which a node can pick the lines of a large file that are worth sending."""

from __future__ import annotations

from . import commands, directives, names, tokens


def _any_case(word: bytes) -> str:
    return "".join(f"[{letter.upper()}{letter}]" if letter.isalpha() else letter for letter in word.decode())


_NAMES = sorted({*names.WORDS, b"identified", *directives.WORDS} - {b"]:"})
_PROGRAMS = [word.decode() for word in commands.WORDS if word not in (*_NAMES, b"sudo", b"login")]

PREFILTER = "|".join(
    [
        "(BEGIN|END) ",
        *map(_any_case, _NAMES),
        *_PROGRAMS,
        *tokens.PREFIXES,
        "sudo -S|cryptsetup| login |machine |Proc-Type|DEK-Info",
        "://[^/ ]*@|^[[][^ ]*[]]:[0-9]",
        ":([0-9]{4,5}|[*]):[^: ]+:[^: ]+:",
        "[$][a-z0-9-]+[$]|[{]S?(SHA|MD5)|SCRAM-",
        "[A-Za-z0-9+/]{24}|^[[:space:]]*[A-Za-z0-9+/]+=*[[:space:]]*$|[A-Za-z0-9+/]=+[[:space:]]*$",
    ]
)
"""For `LC_ALL=C grep -aE`. It holds no quote and no backslash, and does not begin with a dash."""

BINARY_PREFILTER = "|".join(
    [
        "(BEGIN|END) [A-Z ]*(PRIVATE|KEY)|PuTTY-User-Key",
        *(f"{prefix}[!-~]{{10}}" for prefix in tokens.PREFIXES),
        "://[^/ ]*@",
        "[$][a-z0-9-]+[$][!-~]{12}|[{]S?(SHA|MD5)|SCRAM-",
        # `-----BEGIN ` in base64, at each of the three offsets.
        "LS0tLS1CRUdJTi|0tLS0tQkVHSU4g|tLS0tLUJFR0lOI",
    ]
)
"""The same for the strings of a binary file, in which less is sought."""
