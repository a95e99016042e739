"""The sudo rules in force, in /etc/sudoers and in the files that it really includes, and those of doas."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from ..._model.state import State, SudoRule
from ..._model.tree import Tree, basename, parent
from ..probe import Look, Probe

_PERMIT = re.compile(r"permit (?:(?:nopass|nolog|persist|keepenv) |setenv ?\{[^}]*\} ?)*(\S+)")


def _parse(look: Look, state: State) -> None:
    main = "/usr/local/etc/sudoers" if "freebsd" in look.header.systems else "/etc/sudoers"
    entries = list(_entries(look.tree, main, set()))
    aliases = {
        name: re.split(r"\s*,\s*", members.strip())
        for _, line in entries
        if line.startswith("User_Alias")
        for name, members in re.findall(r"(\w+)\s*=([^:]+)", line)
    }
    for path, line in entries:
        if line.startswith("Defaults"):
            bound = re.match(r"Defaults:(\S+)", line)
            who = ["Defaults", *(bound[1].split(",") if bound else [])]
        elif re.match(r"\w+_Alias\b", line):
            # An alias grants nothing itself, so it stands for whoever uses it.
            names = re.findall(r"(\w+)\s*=", line)
            who = [
                name
                for _, other in entries
                if other != line and set(names) & set(re.findall(r"\w+", other))
                for name in _users(other)
            ]
        else:
            who = _users(line)
        state.sudo[line] = SudoRule(file=path, who=tuple(name for one in who for name in aliases.get(one, [one])))
    for path in look.tree.glob("/etc/doas.conf", "/etc/doas.d/*.conf", "/usr/local/etc/doas.conf"):
        for _, line in _entries(look.tree, path, set()):
            if found := _PERMIT.match(line):
                state.sudo[line] = SudoRule(file=path, who=(found[1].replace(":", "%"),))


def _users(line: str) -> list[str]:
    return re.sub(r"\s*,\s*", ",", line).split()[0].split(",")


def _entries(tree: Tree, path: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    if path in seen:
        return
    seen.add(path)
    for raw in tree.text(path).replace("\\\n", " ").splitlines():
        line = " ".join(raw.split())
        if found := re.fullmatch(r'[#@]include(dir)? "?(.+?)"?', line):
            target = posixpath.join(parent(path), found[2]).rstrip("/")
            listed = [name for name in tree.glob(f"{target}/*") if not re.search(r"\.|~\Z", basename(name))]
            for included in listed if found[1] else [target]:
                yield from _entries(tree, included, seen)
        elif line and not re.match(r"#(?!\d)", line):
            yield path, re.sub(r" #(?!\d).*", "", line)


PROBE = Probe(("sudo",), _parse)
