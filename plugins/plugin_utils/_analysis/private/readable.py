"""Files that anybody may read. Only a credential's setting and what looks generated are masked in them."""

from __future__ import annotations

import re

from ..secrets.values import is_random
from .lines import PUBLIC_KEY, Fingerprint, Masker, stand_in
from .words import is_like_password, role_of, style_of

_LINE = re.compile(r"[^\s\ufeff](?:[^\r\n]*\S)?")
_KEY = re.compile(r"""(?:^(?:- |export )?["']?|[{<]|[{,] ?")([A-Za-z_][\w.-]{1,80}+)(?=["'\s=:>,])""")
_LONG_WORD = re.compile(r"(?<![\w+/.$%@~-])(?<!SHA256:)[\w+][\w+/-]{11,}+=*+(?![.@]?[\w/])")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def mask_readable(path: str, text: str, fingerprint: Fingerprint) -> str:
    style, masker = style_of(path, text), Masker(fingerprint)

    def line(found: re.Match[str]) -> str:
        keys = () if found[0].startswith(("#", ";", "//")) else _KEY.findall(found[0])
        return masker.text(found[0]) if any(role_of(key) == "credentials" for key in keys) else found[0]

    if style == "tables":
        return text
    return mask_generated(_LINE.sub(line, text) if style == "settings" else text, fingerprint)


def mask_generated(text: str, fingerprint: Fingerprint) -> str:
    def word(found: re.Match[str]) -> str:
        is_public = _UUID.search(found[0]) or PUBLIC_KEY.fullmatch(found[0])
        is_generated = not is_public and is_random(found[0].encode(errors="replace")) and is_like_password(found[0])
        return stand_in(fingerprint(found[0])) if is_generated and not _is_relative_path(found[0]) else found[0]

    return _LONG_WORD.sub(word, text)


def _is_relative_path(word: str) -> bool:
    return bool(re.match(r"[a-z_-]{3,}/", word))
