"""Secrets in an instruction. It is prose, and is stored before any command can show which of its words are secret."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._model import vault
from .private.words import is_harmless, is_like_password, is_name
from .redaction import redact
from .secrets.values import is_unusual

_CREDENTIAL = (
    r"(?i:\b(?:pass(?:word|phrase|code)s?|secret|token|community|credentials?|psk|pin|(?:api|shared)[ -]key)\b)"
)
_WORD = r"""(?<!\S)[(<\["'`]{0,3}+(\S{1,200}?)(?:'s)?[)>\]"'`.,;:]{0,4}(?!\S)"""
_QUOTED = re.compile(rf"""{_CREDENTIAL}(?: (?:of|for) \S+)?(?: is| to| string|:)?\s+(["'`])([^\n]{{3,200}}?)\1""")
_ENDS_CLAUSE = re.compile(
    rf"(?:with (?:the )?{_CREDENTIAL}|{_CREDENTIAL}(?: to|:))\s+(\w{{4,}})(?=[.,;]?\s*$|[.,;]\s)", re.M
)
_NEXT = re.compile(rf"(?i:\bpass(?:word|phrase))(?: is|:)?\s+{_WORD}")
_NEARBY = re.compile(rf"{_CREDENTIAL}(?=((?::?\s+\S+){{1,6}}))")


def told_secrets(instruction: str) -> list[str]:
    """Those that are sure enough to be masked in other texts too. `web01` may be a node that a token is sent to."""
    beside = [found[2] for found in _QUOTED.finditer(instruction)] + _NEXT.findall(instruction)
    mixed = (word for word in _odd(instruction) if is_like_password(word) and _is_mixed(word, instruction))
    return [*filter(_could_be_password, beside), *(word for word in _nearby(instruction) if not is_name(word)), *mixed]


def stored_instruction(instruction: str) -> str:
    named = [found[2] for found in _QUOTED.finditer(instruction)] + _ENDS_CLAUSE.findall(instruction)
    named = [value for value in named if value.isdigit() or not is_harmless(value)]
    return redact(instruction, [*named, *_nearby(instruction), *_odd(instruction), *vault.revealed()])


def _odd(instruction: str) -> list[str]:
    words = (word.rpartition(":")[2] for word in re.findall(_WORD, instruction) if "://" not in word)
    return [word for word in words if _could_be_password(word) and not is_name(word)]


def _nearby(instruction: str) -> Iterator[str]:
    for following in _NEARBY.findall(instruction):
        yield from filter(_could_be_password, re.findall(_WORD, re.split(r"[.,;]\s", following)[0]))


def _could_be_password(word: str) -> bool:
    is_spelt_oddly = is_unusual(word.encode(errors="replace")) and not word.isupper()
    return is_spelt_oddly and not (is_harmless(word) or re.search(r"://|^[/~]|=.", word))


def _is_mixed(word: str, instruction: str) -> bool:
    """Letters follow digits, unlike in `Release2026`, and no path has it for a name."""
    return bool(re.search(r"\d[A-Za-z]", word)) and f"/{word}" not in instruction
