"""Ordering package versions by Debian's rules, which rpm's and apk's follow closely enough to tell a downgrade."""

from __future__ import annotations

import re
from itertools import zip_longest


def is_older(version: str, than: str) -> bool:
    for mine, theirs in zip(_parts(version), _parts(than), strict=True):
        for left, right in zip_longest(_pieces(mine), _pieces(theirs), fillvalue=([0], 0)):
            if left != right:
                return left < right
    return False


def _parts(version: str) -> tuple[str, str, str]:
    epoch, _, rest = version.rpartition(":")
    upstream, dash, revision = rest.rpartition("-")
    return (epoch, upstream, revision) if dash else (epoch, rest, "")


def _pieces(part: str) -> list[tuple[list[int], int]]:
    """Runs of letters and signs, each with the number after it. A tilde sorts before even the end."""
    return [
        ([-1 if sign == "~" else ord(sign) + 256 * (not sign.isalpha()) for sign in text] + [0], int(number or 0))
        for text, number in re.findall(r"(\D*)(\d*)", part)
    ]
