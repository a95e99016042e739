"""What the APIs have in common. Answers are read leniently: servers that call themselves compatible differ."""

from __future__ import annotations

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ..._model.agent import AgentSettings
from ..._model.usage import Tokens

Json = dict[str, Any]
NOTHING = "(nothing)"
"""In place of an empty answer, which servers refuse to take back."""


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str

    @classmethod
    def of(cls, id: object, name: object, arguments: object) -> Call:
        text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
        return cls(text_of(id) or f"call{secrets.token_hex(8)}", text_of(name), text)

    def parse_arguments(self) -> Json:
        """Raise `ValueError` unless they are a JSON object."""
        return _object(self.arguments.strip() or "{}")

    def echo(self) -> tuple[str, Json]:
        """Its name and arguments for the history. Servers parse that, and would refuse every later request."""
        try:
            return self.name or "unnamed", self.parse_arguments()
        except ValueError:
            return self.name or "unnamed", {}


@dataclass(frozen=True)
class Answer:
    model: str
    text: str
    reasoning: str
    calls: list[Call]
    tokens: Tokens
    echo: list[Json]
    """For the history, with what the provider demands back, such as signed reasoning."""
    effort: str | None
    """What the answer shows to have applied."""


class Dialect(ABC):
    path: ClassVar[str]
    what: ClassVar[str]

    def __init__(self, settings: AgentSettings, tools: Mapping[str, Json]) -> None:
        """`tools` has each one's JSON Schema, whose description is the tool's."""
        self.settings = settings
        self.tools = [
            (name, schema["description"], {key: it for key, it in schema.items() if key != "description"})
            for name, schema in tools.items()
        ]

    @abstractmethod
    def request(self, briefing: str, messages: list[Json]) -> Json: ...

    @abstractmethod
    def results(self, calls: Sequence[Call], texts: Sequence[str]) -> list[Json]: ...

    @abstractmethod
    def _answer(self, body: Json) -> Answer: ...

    def read(self, body: bytes) -> Answer:
        """Raise `ValueError` for what is no answer."""
        try:
            return self._answer(_object(body.decode(errors="replace")))
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"not a {self.what}") from error


def _object(text: str) -> Json:
    try:
        # Half of a surrogate pair is legal in JSON, but could be sent neither to a node nor back.
        value = json.loads(json.dumps(json.loads(text, strict=False), ensure_ascii=False).encode(errors="replace"))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError("it does not start with {")
    return value


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "".join(text_of(part.get("text")) for part in content)
    return content if isinstance(content, str) else ""
