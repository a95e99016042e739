"""ACLs, capabilities, immutable flags and SELinux labels. Setting any of them changes the ctime."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ..._model.snapshot import Attribute, Details, File, Snapshot
from ..._model.tree import name_text
from ..session import Session, batches, quoted, script_beside
from ..survey import unescape_mount_field
from . import raw_attributes

_PATHS_PER_CALL = 20_000
_MOST_TIMES = 2000
_TOOLS: dict[Attribute, str] = {"acl": "getfacl", "capabilities": "getcap", "flags": "lsattr"}
_OWNING_GROUP = re.compile(r"(?<![^,])group::...,?")

Found = Iterator[tuple[str, str, str]]
"""Path, field of `Details`, and value."""


@dataclass
class Attributes:
    of: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """Each path that has any, to its fields of `Details`."""
    blind_to: set[Attribute] = field(default_factory=set)


def read_attributes(session: Session, paths: list[str]) -> Attributes:
    found = Attributes()
    for start in range(0, len(paths), _PATHS_PER_CALL):
        group = paths[start : start + _PATHS_PER_CALL]
        # The tools print names as they are, so one with a line break is asked about alone.
        odd = [path for path in group if "\n" in path]
        plain = {path for path in group if "\n" not in path}
        words = [*map(quoted, odd), *batches(sorted(plain))]
        asks = (f"attributes {number} {some}" for number, some in enumerate(words))
        answers = session.run("\n".join([script_beside(__file__), *asks]))
        for name, answer in answers.items():
            source, _, number = name.partition(".")
            for path, kind, value in _PARSERS[source](answer.output):
                if value and (int(number) < len(odd) or path in plain):
                    found.of[odd[int(number)] if int(number) < len(odd) else path][kind] = value
        raw = [answer.status for name, answer in answers.items() if name.startswith("raw.")]
        if any(raw) or not raw:
            found.blind_to |= _blind_to(session.tools, [kind for kind in _TOOLS if f"{kind}.0" not in answers])
    return found


def not_written(session: Session, files: Mapping[str, File]) -> list[str]:
    """Those whose ctime is not that of a write, which sets the mtime to the same moment."""
    asks = [f"ask {number} date -r {quoted(path)} +%s" for number, path in enumerate(list(files)[:_MOST_TIMES])]
    times = dict(zip(files, session.run("\n".join(asks)).values(), strict=False)) if asks else {}
    return [
        path for path, file in files.items() if path not in times or times[path].text.strip() != str(int(file.ctime))
    ]


def blind_to_of(snapshot: Snapshot, tools: Container[str]) -> set[Attribute]:
    """A snapshot that does not say had nothing but the usual tools."""
    if snapshot.header.blind_to is not None:
        return set(snapshot.header.blind_to)
    folders = [f"{top}/{name}" for top in ("", "/usr", "/usr/local") for name in ("bin", "sbin")]
    lacking = [kind for kind, tool in _TOOLS.items() if not any(f"{it}/{tool}" in snapshot.files for it in folders)]
    return _blind_to(tools, lacking)


def _blind_to(tools: Container[str], lacking: Iterable[Attribute]) -> set[Attribute]:
    """The `ls` of GNU and of FreeBSD at least marks a file that has an ACL. FreeBSD has no capabilities."""
    if "freebsd" in tools:
        return {"acl_entries", "flags"}
    return {"acl_entries" if kind == "acl" and "gnu_find" in tools else kind for kind in lacking}


def comparable(file: File, earlier: File, blind_to: Container[Attribute]) -> Details:
    """The file's details, less any difference that only comes from what each snapshot could read."""
    old, new = earlier.details, file.details
    if old.acl and new.acl and "+" in (old.acl, new.acl):
        new = new._replace(acl=old.acl)
    elif old.acl and not _OWNING_GROUP.search(old.acl) and re.match(r"(?:user|group):", old.acl):
        new = new._replace(acl=_OWNING_GROUP.sub("", new.acl).rstrip(","))
    if earlier.inode == file.inode:
        new = new._replace(**{kind: getattr(old, kind) for kind in _TOOLS if kind in blind_to})
    return new


def _flags(output: bytes) -> Found:
    for letters, name in re.findall(rb"(?m)^([-\w]+) (/.*)$", output):
        yield name_text(name), "flags", "".join(flag for flag in "ia" if flag in letters.decode())


def _capabilities(output: bytes) -> Found:
    pattern = rb"(?ms)^(/.*?)(?: =)? ((?:cap_[\w,]+|all)?[=+][eip]+(?: cap_\S+)*)$"
    for name, value in re.findall(pattern, output):
        yield name_text(name), "capabilities", value.decode().replace("+", "=")


def _acls(output: bytes) -> Found:
    for name, body in re.findall(rb"(?m)^# file: (.*)\n((?:.+\n)*)", output):
        yield unescape_mount_field(name.replace(b"\\\\", b"\\134")), "acl", _beyond_mode(body.decode().splitlines())


def _beyond_mode(lines: list[str]) -> str:
    """With named entries, the mode shows the mask in place of the owning group's rights."""
    named = any(re.match(r"(?:user|group):\d", line) for line in lines)
    kept = r"default:|(?:user|group):\d" + "|group::" * named
    return ",".join(line.split()[0] for line in lines if re.match(kept, line))


def _marks(output: bytes) -> Found:
    for name in re.findall(rb"(?m)^\S{10}\+ [^/]*(/.*)$", output):
        yield name_text(name), "acl", "+"


def _raw(output: bytes) -> Found:
    acls: dict[str, list[str]] = defaultdict(list)
    for name, digits, file in re.findall(rb"([\w.]+) ([0-9a-f]+) ([^\0]*)\0", output):
        path, value = name_text(file), bytes.fromhex(digits.decode())
        if name == b"flags":
            yield path, "flags", raw_attributes.flags_text(value)
        elif name == b"security.capability":
            yield path, "capabilities", raw_attributes.capabilities_text(value)
        else:
            acls[path] += raw_attributes.acl_lines(value, "default:" * name.endswith(b"default"))
    yield from ((path, "acl", _beyond_mode(lines)) for path, lines in acls.items())


def _labels(output: bytes) -> Found:
    for label, name in re.findall(rb"(\w+:\w+:\w+\S*) +(/.*)", output):
        yield name_text(name), "label", label.decode()


_PARSERS: dict[str, Callable[[bytes], Found]] = {
    "flags": _flags,
    "capabilities": _capabilities,
    "acl": _acls,
    "marks": _marks,
    "raw": _raw,
    "label": _labels,
}
