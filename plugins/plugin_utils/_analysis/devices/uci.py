"""OpenWrt's UCI: its files and `uci export`, and the lines of `uci show`, `uci changes` and delta files."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from ..._model.device import Node
from .text import ConfigError
from .uci_words import statements

DELETED = "(deleted)"
_NAME = re.compile(r"\w+", re.ASCII)
_PACKAGE = re.compile(r"[\w-]+", re.ASCII)
_LINE = re.compile(
    r"([-+@^|~]?)([\w-]+)\.(\w+|@[^\s.=\[]+\[-?\d+\])(?:\.(\w+))?(?:([-+]?)=(.*))?", re.DOTALL | re.ASCII
)
_INTERNAL_NAME = re.compile(r"cfg([\da-f]{2,})[\da-f]{4}")
_KEYWORDS = {spelling: word for word in ("package", "config", "option", "list") for spelling in (word, word[0])}
_ORDERED_TYPES = ("rule", "rule6", "redirect", "nat", "include", "policy")
_UNORDERED_LISTS = re.compile(
    r"network|device|ports|proto|icmp_type|(?:not)?interface|(?:src|dest)_(?:ip|mac|port)|allowed_ips|entry|subnet"
)


@dataclass(eq=False)
class _Section:
    type: str
    anonymous: bool
    options: dict[str, list[str]] = field(default_factory=dict)


_Package = dict[str, _Section]
"""In order. An anonymous section is keyed by the number that uci gives it on loading, or as the text spells it."""


class Uci:
    """Packages, to which files and then changes are added."""

    def __init__(self) -> None:
        self._packages: dict[str, _Package] = {}

    def read(self, text: str, package: str = "") -> None:
        """Read a text of any form."""
        first = next(statements(text), None)
        if first and first[0][0] not in _KEYWORDS:
            self.apply(text)
        else:
            self.load(text, package)

    def load(self, text: str, package: str = "") -> None:
        """A file takes the place of its package, whatever `package` lines it has."""
        sections: _Package = {}
        self._packages[package] = sections
        section = None
        for (first, *words), position in statements(text):
            keyword = _KEYWORDS.get(first)
            name, value = [*words, "", ""][:2]
            if not keyword or not name or len(words) > (1 if keyword == "package" else 2):
                raise ConfigError.at(text, position, "expected package, config, option or list, and its arguments")
            named = value if keyword == "config" else name
            if named and not (_PACKAGE if keyword == "package" else _NAME).fullmatch(named):
                raise ConfigError.at(text, position, "a name has a character that UCI does not allow")
            if keyword == "package":
                if not package:
                    sections, section = self._packages.setdefault(name, {}), None
            elif keyword == "config":
                section = sections.setdefault(value or f"#{len(sections) + 1}", _Section(name, anonymous=not value))
                if section.type != name:
                    raise ConfigError.at(text, position, "an earlier section of this name has another type")
            elif section is None:
                raise ConfigError.at(text, position, "an option comes before the first section")
            elif keyword == "list":
                section.options.setdefault(name, []).append(value)
            elif value:
                section.options[name] = [value]

    def apply(self, text: str) -> None:
        """Without its package, a change cannot be carried out, so what it takes away is noted as a value."""
        loaded = set(self._packages)
        for (first, *more), position in statements(text):
            line = _LINE.fullmatch(first)
            if not line or (line[6] is None and line[1] != "-") or (more and (line[1] or line[5] or not line[4])):
                raise ConfigError.at(text, position, "expected a UCI statement, or a line like package.section=value")
            sign, package, name, option, operator, value = line.groups("")
            sign = sign or {"+": "|", "-": "~"}.get(operator, "")
            sections = self._packages.setdefault(package, {})
            key = _key(sections, name) if package in loaded else name
            anonymous = sign == "+" or name.startswith("@") or bool(_INTERNAL_NAME.fullmatch(name))
            if package not in loaded or (not option and value and sign in ("", "+")):
                sections.setdefault(key, _Section("", anonymous))
            if package not in loaded and sign in ("-", "~", "^", "@"):
                note = {"-": DELETED, "~": f"{DELETED} {value}", "^": f"(moved to {value})"}.get(sign, f"(now {value})")
                sections[key].options.setdefault(option or "-", []).append(note)
            elif key in sections and option:
                _change_option(sections[key].options, sign, option, [value, *more])
            elif key in sections:
                _change_section(sections, sign, key, value)

    def tree(self) -> Node:
        root = Node()
        for package, sections in self._packages.items():
            counts: Counter[str] = Counter()
            for key, section in sections.items():
                kind = f"@{section.type}" if section.anonymous and section.type else ""
                node = root.child(package, f"{kind}[{counts[section.type]}]" if kind else key)
                counts[section.type] += 1
                node.values, node.kind = [section.type] if section.type else [], kind
                node.sequence = section.type if section.type in _ORDERED_TYPES else ""
                for name, values in section.options.items():
                    if values:
                        node.child(name).values = sorted(values) if _UNORDERED_LISTS.fullmatch(name) else [*values]
        return root


def parse_uci(text: str) -> Node:
    """The sections of a file that does not name its package are under the name ''."""
    uci = Uci()
    uci.read(text)
    return uci.tree()


def _key(sections: _Package, name: str) -> str:
    if name not in sections and (internal := _INTERNAL_NAME.fullmatch(name)):
        numbered = f"#{int(internal[1], 16)}"
        return numbered if numbered in sections else name
    if name.startswith("@"):
        kind, _, number = name[1:-1].partition("[")
        keys = [key for key, section in sections.items() if section.type == kind]
        return keys[int(number)] if -len(keys) <= int(number) < len(keys) else name
    return name


def _change_option(options: dict[str, list[str]], sign: str, name: str, values: list[str]) -> None:
    old = options.get(name, [])
    if sign == "|":
        options.setdefault(name, []).extend(values)
    elif sign == "~":
        options[name] = [value for value in old if value != values[0]]
    elif sign == "@":
        options[values[0]] = options.pop(name, [])
    elif sign == "-":
        # With a number, it takes one member out of a list.
        options[name] = [it for index, it in enumerate(old) if values[0].isdigit() and str(index) != values[0]]
    else:
        options[name] = values if any(values) else []


def _change_section(sections: _Package, sign: str, key: str, value: str) -> None:
    if sign == "-" or not value:
        del sections[key]
    elif sign in ("@", "^"):
        items = list(sections.items())
        place = [*sections].index(key)
        _, section = items.pop(place)
        if sign == "@":
            key, section.anonymous = value, False
        items.insert(int(value) if sign == "^" and value.isdecimal() else place, (key, section))
        sections.clear()
        sections.update(items)
    else:
        sections[key].type = value
