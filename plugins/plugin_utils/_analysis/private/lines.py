"""Masking the values in a text of any syntax. Each line is read by itself, and masking it twice changes nothing."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..._model.errors import present
from ..secrets.values import MASK_TEXT
from .words import STAND_IN, Role, Style, is_harmless, is_like_password, is_name, is_path, role_of

Fingerprint = Callable[[str], str]

TAG_LENGTH = 10
_LONGEST_LINE = 16 << 10
_DEEPEST = 6

_STRING = r""""(?>(?:[^"\\]|\\.){0,512})"|'[^']{0,512}+'"""
_QUOTED = re.compile(_STRING)
_COMMENT = re.compile(r"(\s*(?:#+|;+|//+|%+|/\*+|<!--|--(?=\s)|\*(?=\s+[A-Za-z]))\s*)(.*)")
_REMARK = re.compile(rf"""(?>(?:{_STRING}|\S|\s(?![#;]\s|#[\w\[]|//\s|%%?\s))*)""")
_SECTION = re.compile(r"(\[+)([^\[\]{},=]+)(\]+)")
_SETTING = re.compile(
    r"""(?P<lead>(?:-\s+)*(?:(?:export|set|setenv|option|list|local|readonly|env|define)\s+(?=\S+[\s=]+\S))?)"""
    r"""(?P<key>[$@]?[A-Za-z_][\w./@-]*+(?:(?>(?:::[\w-]++)+)|(?: [a-z]++){1,4}(?= = ))?)"""
    r"""(?P<joint>\s*(?:=>|[:+?]?=)\s*|\s*:(?:\s+|$)|\s+)(?P<value>.*)"""
)
_OPENS = re.compile(
    r"""(?!\[redacted\])(?:#?\{|[\[(]|<<)\s*(?:$|["'{\[\]}]|<<"|[\w./:-]+\s*(?:[,\]]|[:=]\s|=>))|[\]})]+(?:[,.;\s]|$)"""
)
_QUOTED_KEY = re.compile(rf"(?:{_STRING})\s*(?::|=|,|[\]}}])")
_TERM = re.compile(rf"""{STAND_IN}|{_STRING}|(?>(?:[^\s"'{{}}\[\](),<>=:;]|:(?![\s"'{{\[]|$))+)""")
_MARKUP = re.compile(
    rf"""(<[/?!]?)([A-Za-z][\w:.-]*+)((?>(?:{_STRING}|[^<>"'])*))(>|$)|((?>(?:[^<]|<(?![/?!]?[A-Za-z]))+))"""
)
_ATTRIBUTE = re.compile(rf"""([\w:.-]++)(\s*=\s*)({_STRING})|[^\s/?]\S*""")
_WORD = re.compile(rf"""(?:{_STRING})(?=[\s,;)\]}}]|$)|\S+""")
_URL = re.compile(r"([a-z][a-z0-9+.:-]{0,30}://)(?:([^/@]*)@)?([\w.:\[\]$%{},-]*)([/?].*)?")
PUBLIC_KEY = re.compile(r"AAAA(?:[BC]3Nza|E2VjZHNh|[GI][Hn]N[rL])[A-Za-z0-9+/]+=*")
_IN_COMMAND = re.compile(
    rf"""(?P<key>(?<![\w/.$-])(?:-{{0,2}}|\$(?=\w+ ?=))[A-Za-z_][\w.-]*+)"""
    rf"""(?P<joint>["']?\]?(?:\s+=>?\s+|=>?(?!=)|:\s+)|(?<=[a-z])\s+(?=[^\s<>|&-]))(?P<value>{_STRING}|[^\s"'`;|&()<>]{{1,1024}}+)?"""
    r"""|[^\s"'`;|&()<>]++"""
)


def stand_in(fingerprint: str) -> str:
    return f"{MASK_TEXT}~{fingerprint[:TAG_LENGTH]}"


class Masker:
    def __init__(self, fingerprint: Fingerprint, style: Style = "settings") -> None:
        self._fingerprint, self._style = fingerprint, style

    def text(self, text: str) -> str:
        return re.sub(r"[^\s\ufeff](?:[^\r\n]*\S)?", lambda line: self._line(line[0]), text)

    def _hide(self, value: str) -> str:
        return value if re.fullmatch(STAND_IN, value) else stand_in(self._fingerprint(value))

    def _line(self, line: str) -> str:
        if self._style == "settings" and len(line) > _LONGEST_LINE and line[0] not in "{[<":
            return self._hide(line)
        is_directive = self._style != "settings" and re.match(r"#!|#include|[^#]|#\d", line)
        if not is_directive and (comment := _COMMENT.fullmatch(line)):
            return comment[1] + self._comment(comment[2], glued=not comment[1][-1].isspace())
        return self._settings(line) if self._style == "settings" else self._command(line)

    def _comment(self, text: str, *, glued: bool = False) -> str:
        """A setting that is switched off, or prose, of which nothing is shown."""
        if len(re.findall(r"\s[#;/%]", text)) > _DEEPEST:
            return self._hide(text)
        if re.match(r"(?:[A-Za-z']+[,.:]? ){3}", text) or (glued and is_like_password(text)):
            return self._runs(text, lambda word: word if re.fullmatch(STAND_IN, word) else None)
        return self._settings(text)

    def _settings(self, line: str) -> str:
        if re.match(r"<[/?!]?[A-Za-z][\w:.-]*(?:[\s>/]|$)", line):
            return self._markup(line)
        if re.match(STAND_IN, line):
            return self.value(line)
        if section := _SECTION.fullmatch(line):
            return section[1] + self._runs(section[2], self._name) + section[3]
        if _OPENS.match(line) or _QUOTED_KEY.match(line):
            return self._terms(line)
        if (setting := _SETTING.fullmatch(line)) and all(map(is_name, setting["key"].split())):
            is_item = setting["lead"].startswith("-") and setting["joint"].isspace()
            if not is_item:
                return line[: setting.start("value")] + self.value(setting["value"], role_of(setting["key"]))
        return self.value(line)

    def value(self, text: str, role: Role = "other", depth: int = 0) -> str:
        if depth > _DEEPEST:
            return self._hide(text)
        if not depth and _OPENS.match(text):
            return self._terms(text, role)
        if not depth and (end := _REMARK.match(text).end()) < len(text):  # type: ignore[union-attr]
            remark = present(_COMMENT.fullmatch(text[end:]))
            return self.value(text[:end], role, 1) + remark[1] + self._comment(remark[2])
        core = text.strip().removesuffix(" {").rstrip(";, ")
        before, after = text[: len(text) - len(text.lstrip())], text.lstrip()[len(core) :]
        if _QUOTED.fullmatch(core):
            return before + core[0] + self.value(core[1:-1], role, depth + 1) + core[-1] + after
        if role == "runs" and (" " in core or "/" in core):
            return Masker(self._fingerprint, "commands")._command(text)
        # As a whole, or each word of a passphrase could be guessed by itself.
        if role == "credentials" and not _URL.fullmatch(core):
            harmless = all(is_harmless(word, role) for word in re.split(r"[\s,]+", core))
            return text if harmless else before + self._hide(core) + after
        if role == "names" and all(is_name(word) and word.islower() for word in re.split(r",\s*", core)):
            return text
        return before + self._runs(core, lambda word: self._word(word, depth)) + after

    def _runs(self, text: str, shown: Callable[[str], str | None]) -> str:
        """Neighbouring words share one stand-in. What looks like a password has its own, to be known elsewhere."""
        parts: list[str] = []
        position, start = 0, None
        for word in _WORD.finditer(text):
            spelt = shown(word[0])
            if spelt is None and is_like_password(word[0]):
                spelt = self._hide(word[0])
            if spelt is not None and start is not None:
                parts.append(self._hide(text[start:position]))
            if spelt is not None or start is None:
                parts += [text[position : word.start()], spelt or ""]
                start = word.start() if spelt is None else None
            position = word.end()
        if start is not None:
            parts.append(self._hide(text[start:position]))
        return "".join(parts) + text[position:]

    def _name(self, word: str) -> str | None:
        return word if is_name(word.strip("\"'")) or is_harmless(word) else None

    def _word(self, word: str, depth: int) -> str | None:
        """The word as it may be shown. None: not at all."""
        if is_harmless(word) or PUBLIC_KEY.fullmatch(word):
            return word
        if _QUOTED.fullmatch(word):
            return self.value(word, "other", depth + 1)
        core = word.lstrip("(\"'").rstrip(")\"',;")
        if url := _URL.fullmatch(core):
            return word.replace(core, self._url(url), 1)
        if all(is_harmless(part) for part in re.split(r"[,;|]", core)) or all(map(is_harmless, core.split(":"))):
            return word
        key, equals, value = word.partition("=")
        if equals and value.strip("=") and re.fullmatch(r"[\w.-]{2,}", key) and is_name(key):
            return f"{key}={self.value(value, role_of(key), depth + 1)}"
        return None

    def _url(self, url: re.Match[str]) -> str:
        def part(found: re.Match[str]) -> str:
            key, equals, value = found[0].partition("=")
            if equals and is_name(key):
                return f"{key}={self.value(value, role_of(key), _DEEPEST)}"
            return found[0] if is_name(found[0]) or is_harmless(found[0]) else self._hide(found[0])

        user, colon, password = (url[2] or "").partition(":")
        login = (user if colon and is_name(user) else self._hide(user)) + colon + (password and self._hide(password))
        return url[1] + (f"{login}@" if url[2] else "") + url[3] + re.sub(r"[^/?&;]+", part, url[4] or "")

    def _terms(self, line: str, role: Role = "other") -> str:
        """JSON, Erlang terms, and YAML or TOML within brackets."""

        def term(found: re.Match[str]) -> str:
            nonlocal role
            bare, following = found[0].strip("\"'"), line[found.end() : found.end() + 40].lstrip()
            heads_tuple = line[found.start() - 1 : found.start()] == "{" and following[:1] == "," and bare == found[0]
            if (heads_tuple or following.startswith((":", "="))) and is_name(bare):
                role = role_of(bare)
                return found[0]
            return self.value(found[0], role, 1)

        return _TERM.sub(term, line)

    def _markup(self, line: str) -> str:
        role: Role = "other"

        def attribute(found: re.Match[str]) -> str:
            if found[1] and is_name(found[1]):
                own = role_of(found[1])
                return found[1] + found[2] + self.value(found[3], "names" if found[1] == "key" else own, 1)
            return self._name(found[0]) or self._hide(found[0])

        def piece(found: re.Match[str]) -> str:
            nonlocal role
            if found[5]:
                return self.value(found[5], role, 1)
            role = role_of(found[2]) if found[1] == "<" else "other"
            return found[1] + found[2] + _ATTRIBUTE.sub(attribute, found[3]) + found[4]

        parts, position = [], 0
        for found in _MARKUP.finditer(line):
            if found.start() > position:
                break
            parts.append(piece(found))
            position = found.end()
        return "".join(parts) + self.value(line[position:], "other", 1)

    def _command(self, line: str) -> str:
        """Programs, accounts and units go by plain names, which stay. What is assigned is a value like any other."""
        parts, position = [], 0
        while found := _IN_COMMAND.search(line, position):
            parts.append(line[position : found.start()])
            key, joint, value = found["key"], found["joint"], found["value"]
            if key and value and (role := self._role_in_command(key, joint, value)):
                parts.append(self._argument(key) + joint + self.value(value, role, 1))
                position = found.end()
            elif key and (is_name(key) or joint != "="):
                parts.append(self._argument(key) + joint)
                position = found.end("joint")
            else:
                word = found[0] if not key or not (value or "").startswith(("'", '"')) else key + joint
                parts.append(self._argument(word))
                position = found.start() + len(word)
        return "".join(parts) + line[position:]

    def _role_in_command(self, key: str, joint: str, value: str) -> Role | None:
        role = role_of(key)
        if value.startswith("$") and not is_like_password(value[1:]):
            return None
        if joint.isspace():
            return role if role == "credentials" and key.startswith("-") else None
        if self._style == "tables":
            return role if role == "credentials" and joint == "=" and not key.isupper() else None
        is_literal = value[0] in "\"'" and not re.search(r"[$`=]", value)
        if role == "credentials" or (is_literal and ":" not in joint) or (key.isupper() and joint == "="):
            return role if value[0] not in "\"'" or not re.search(r"\$[({]|`", value) else None
        return None

    def _argument(self, word: str) -> str:
        if (url := _URL.fullmatch(word)) and self._style != "tables":
            return self._url(url)
        if is_harmless(word) or is_name(re.sub(STAND_IN, "", word)) or PUBLIC_KEY.fullmatch(word):
            return word
        if self._style == "tables":
            pieces = re.split(r"([,:=])", word)
            return "".join(self._hide(it) if is_like_password(it) and "/" not in it else it for it in pieces)
        is_option = re.fullmatch(r"-[a-zA-Z]{1,6}|\+[%\\\w:.-]+", word) and (word[0] == "-" or "%" in word)
        return (
            word
            if is_option or all(is_path(it) or is_name(it) for it in re.split(r"[,:=]", word))
            else self._hide(word)
        )
