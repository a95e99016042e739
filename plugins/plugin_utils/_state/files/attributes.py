"""ACLs, capabilities, immutable flags and SELinux labels. Setting any of them changes the ctime."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from ..._model.tree import name_text
from ..session import Session, batches, script_beside
from ..survey import unescape_mount_field

_PATHS_PER_CALL = 20_000

Found = Iterator[tuple[str, str]]


def read_attributes(session: Session, paths: list[str]) -> dict[str, dict[str, str]]:
    """Map each path that has any to its fields of `Details`."""
    attributes: dict[str, dict[str, str]] = defaultdict(dict)
    # These tools print names as they are, so one with a line break is asked about alone.
    odd = [path for path in paths if "\n" in path]
    plain = [path for path in paths if "\n" not in path]
    groups = [plain[start : start + _PATHS_PER_CALL] for start in range(0, len(plain), _PATHS_PER_CALL)]
    for group in groups + [[path] for path in odd[:100]]:
        asks = [
            f"set -- {words}\n" + "\n".join(f'ask {field}.{number} {function} "$@"' for field, function in _ASKS)
            for number, words in enumerate(batches(group))
        ]
        wanted = {path.partition("\n")[0]: path for path in group} | {path: path for path in group}
        for name, answer in session.run("\n".join([script_beside(__file__), *asks])).items():
            field = name.partition(".")[0]
            for path, value in _PARSERS[field](answer.output):
                if path in wanted and value:
                    attributes[wanted[path]][field] = value
    return attributes


def _flags(output: bytes) -> Found:
    for letters, name in re.findall(rb"(?m)^([-\w]+) (/.*)$", output):
        yield name_text(name), "".join(flag for flag in "ia" if flag in letters.decode())


def _capabilities(output: bytes) -> Found:
    for name, value in re.findall(rb"(?m)^(/.*?)(?: =)? ((?:cap_[\w,]+|all)?[=+][eip]+(?: cap_\S+)*)$", output):
        yield name_text(name), value.decode().replace("+", "=")


def _acls(output: bytes) -> Found:
    for name, body in re.findall(rb"(?m)^# file: (.*)\n((?:.+\n)*)", output):
        entries = re.findall(r"(?m)^(?:default:\S+|(?:user|group):\d+:\S+)", body.decode())
        yield unescape_mount_field(name.replace(b"\\\\", b"\\134")), ",".join(entries)
    for name in re.findall(rb"(?m)^\S{10}\+ [^/]*(/.*)$", output):
        yield name_text(name), "+"


def _labels(output: bytes) -> Found:
    for label, name in re.findall(rb"(\w+:\w+:\w+\S*) +(/.*)", output):
        yield name_text(name), label.decode()


_ASKS = (("flags", "flags"), ("capabilities", "capabilities"), ("acl", "acls"), ("label", "labels"))
_PARSERS: dict[str, Callable[[bytes], Found]] = {
    "flags": _flags,
    "capabilities": _capabilities,
    "acl": _acls,
    "label": _labels,
}
