"""Which paths and services count as the agent's own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from ..places import is_shared_folder, is_temporary
from .memory import Topic

_ANSIBLE = re.compile(r"(?:^|/)(?:\.ansible/tmp|ansible-tmp-\d[\d.-]*)(?:/|\Z)")
_WORKPLACE = re.compile(r"(?:/root|/home/[^/]+|/opt|/usr(?:/local)?/src)/[^./]")
_UNIT = re.compile(
    r"/(?:etc|run)/systemd/system/([^/]+?)(?:\.service|(\.(?:timer|socket|path)))|(?:/usr/local)?/etc/(?:init|rc)\.d/([^/]+)"
)
_TEMPORARY_NAME = r"(?:/var)?/tmp/tmp\.\w{6,10}\b"
_DEEPEST = 32
_ANNOUNCEMENTS = 16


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


def announced(templates: list[str], output: str) -> Iterator[tuple[Topic, str]]:
    """The pids and temporary paths that `output` has where `templates` have `$!` and `$(mktemp)`.

    When more fit than were announced, some are of other things, and none is taken.
    """
    lines = [line for text in templates[:_ANNOUNCEMENTS] for line in text[:1000].splitlines()]
    patterns: Counter[tuple[Topic, str]] = Counter()
    for line in lines:
        before, is_pid, _ = line.partition("$!")
        if is_pid:
            patterns["process", rf"{re.escape(before)}(\d+)" if before else r"(?m)^(\d+)\r?$"] += 1
        elif "mktemp" in line:
            patterns["path", _TEMPORARY_NAME] += 1
    for (topic, pattern), count in patterns.most_common(_ANNOUNCEMENTS):
        if len(found := set(re.findall(pattern, output))) <= count:
            yield from ((topic, name) for name in found)
