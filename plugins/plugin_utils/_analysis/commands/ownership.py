"""Which paths and services count as the agent's own."""

from __future__ import annotations

import re

from ..places import is_shared_folder, is_temporary

_ANSIBLE = re.compile(r"(?:^|/)(?:\.ansible/tmp|ansible-tmp-\d[\d.-]*)(?:/|\Z)")
_WORKPLACE = re.compile(r"(?:/root|/home/[^/]+|/opt|/usr(?:/local)?/src)/[^./]")
_UNIT = re.compile(
    r"/(?:etc|run)/systemd/system/([^/]+?)(?:\.service|(\.(?:timer|socket|path)))|(?:/usr/local)?/etc/(?:init|rc)\.d/([^/]+)"
)
_DEEPEST = 32


def is_ansibles(path: str) -> bool:
    return bool(_ANSIBLE.search(path))


def is_scratch(path: str) -> bool:
    """A place where a folder that is made only if missing was most likely missing."""
    return bool(is_temporary(path) or _WORKPLACE.match(path)) and not is_shared_folder(path) and path != "/var/tmp"


def with_parents(path: str) -> list[str]:
    parts = path.split("/", _DEEPEST)
    return ["/".join(parts[:length]) for length in range(len(parts), 0, -1)]


def service_defined_by(path: str) -> str | None:
    match = _UNIT.fullmatch(path)
    return match and (match[3] or match[1] + (match[2] or ""))
