"""Configuration paths as each system spells them, and globs over them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..._model.device import ConfigPath, System
from ..._model.expect import matches

_SEPARATORS: dict[System, str] = {"vyos": " ", "openwrt": ".", "sonic": "|", "opnsense": "/"}


def spell(system: System, path: ConfigPath) -> str:
    if system == "vyos":
        return " ".join(word if re.fullmatch(r"\S+", word) else f"'{word}'" for word in path)
    return _SEPARATORS[system].join(filter(None, path))


def names_path(system: System, globs: Iterable[str], spelt: str) -> bool:
    """A glob names a path and all below it. `*` stops at the system's own separator, and not at a slash."""
    swap = str.maketrans({"/": _SEPARATORS[system], _SEPARATORS[system]: "/"})
    return matches((glob.translate(swap).removesuffix("/**") + "/**" for glob in globs), spelt.translate(swap))
