"""The paths, local ports and programs that a piece of configuration names."""

from __future__ import annotations

import re
from collections.abc import Iterator

_COMMENT = re.compile(r"(?m)(?:^\s*(?:;|//)|(?:^|(?<=\s))#(?!!)).*")
_VARIABLE = re.compile(r"\$\([^)\n]*\)|`[^`\n]*`|\$\{[^}\n]*\}|\$\w+|%\{?\w+\}?%?|\{\w*\}")
_ASSIGNMENT = re.compile(r"""(?m)^\s*(?:export |local |readonly )?(\w+)=["']?(/[^\s"';]*)""")
_ABSOLUTE = re.compile(
    r"""(?:(?<![\w.*/:})-])|(?<=unix:)|(?<=file:)|(?<=append:)|(?<=[\s=]-))/[\w.*@+~?-][^\s"'`;,:|&<>(){}\[\]=]*"""
)
_RELATIVE = re.compile(r"""(?m)(?<=[\s="'])[\w*-][\w.*@+/-]*(?=["';]|\s*$)""")
_UPSTREAM = re.compile(r"(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])[:@](\d+)")


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def absolute_paths(text: str) -> list[str]:
    """As globs: a variable that is not plainly set to a path becomes `*`."""
    for name, value in _ASSIGNMENT.findall(text)[:50]:
        text = re.sub(rf"\$(?:{name}\b|\{{{name}\}})\"?", value.replace("\\", ""), text)
    found = _ABSOLUTE.findall(_VARIABLE.sub("*", text))
    return list(dict.fromkeys(re.sub(r"\*+", "*", path).rstrip("/.") or "/" for path in found))


def relative_paths(text: str) -> list[str]:
    """Last words of lines, which may name something beside the file, as in `include conf.d/*.conf`."""
    return list(dict.fromkeys(word.rstrip("/") for word in _RELATIVE.findall(text) if word.strip("*/.")))


def local_ports(text: str) -> Iterator[str]:
    for port in _UPSTREAM.findall(text):
        yield from (f"tcp/{port}", f"udp/{port}")


def words(text: str) -> set[str]:
    return set(re.findall(r"[\w.+@-]+", text))
