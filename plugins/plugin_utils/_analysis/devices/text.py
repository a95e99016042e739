"""What all the parsers ask of a text."""

from __future__ import annotations

import re

from ..._model.errors import InputError

MAX_CHARACTERS = 16 << 20
MAX_DEPTH = 64
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"


class ConfigError(InputError):
    """The reason never quotes the text, which may hold a secret."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")
        self.line = line

    @classmethod
    def at(cls, text: str, position: int, reason: str) -> ConfigError:
        return cls(text.count("\n", 0, min(position, len(text.rstrip()))) + 1, reason)


def normalised(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ConfigError.at(text, MAX_CHARACTERS, f"it is longer than {MAX_CHARACTERS >> 20} MiB")
    text = re.sub(r"\r+\n|\r", "\n", text.removeprefix("\ufeff")) if "\r" in text else text.removeprefix("\ufeff")
    if found := re.search("[\0\x1a\x1b\ufeff]", text):
        raise ConfigError.at(text, found.start(), "it holds a control character; give plain UTF-8 text")
    return text
