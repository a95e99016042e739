"""One answer of a model, read leniently: servers that call themselves compatible differ in every detail."""

from __future__ import annotations

import json
import secrets
from dataclasses import dataclass
from typing import Any

from ...._model.usage import Tokens

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str
    sent: Json

    def parse_arguments(self) -> Json:
        """Raise `ValueError` unless they are a JSON object."""
        return _object(self.arguments.strip() or "{}")

    def echo(self) -> Json:
        try:
            arguments = json.dumps(self.parse_arguments(), ensure_ascii=False)
        except ValueError:
            arguments = "{}"  # servers parse the history, and would refuse every later request
        function = {"name": self.name or "unnamed", "arguments": arguments}
        return {**_filled(self.sent), "id": self.id, "type": "function", "function": function}


@dataclass(frozen=True)
class Answer:
    model: str
    text: str
    reasoning: str
    calls: list[Call]
    tokens: Tokens | None
    sent: Json

    def echo(self) -> Json:
        """The message for the history. Some providers demand their own fields back, such as signed reasoning."""
        calls = [call.echo() for call in self.calls]
        content = self.text or (None if calls else "(nothing)")
        return {**_filled({**self.sent, "tool_calls": calls}), "role": "assistant", "content": content}


def read_answer(body: bytes) -> Answer:
    """Raise `ValueError` for what is no chat completion."""
    try:
        completion = _object(body.decode(errors="replace"))
        message = completion["choices"][0]["message"]
        return Answer(
            model=_text(completion.get("model")),
            text=_text(message.get("content") or message.get("refusal")),
            reasoning=_text(message.get("reasoning_content") or message.get("reasoning")),
            calls=[_call(sent) for sent in message.get("tool_calls") or ()],
            tokens=_tokens(completion.get("usage") or {}),
            sent=message,
        )
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("not a chat completion") from error


def _object(text: str) -> Json:
    try:
        # Half of a surrogate pair is legal in JSON, but could be sent neither to a node nor back.
        value = json.loads(json.dumps(json.loads(text, strict=False), ensure_ascii=False).encode(errors="replace"))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError("it does not start with {")
    return value


def _filled(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content)
    return content if isinstance(content, str) else ""


def _call(sent: Json) -> Call:
    function = sent.get("function") or {}
    arguments = function.get("arguments") or ""
    return Call(
        id=_text(sent.get("id")) or f"call{secrets.token_hex(8)}",
        name=_text(function.get("name")),
        arguments=arguments if isinstance(arguments, str) else json.dumps(arguments),
        sent=sent,
    )


def _tokens(usage: Json) -> Tokens | None:
    prompt, completion = (usage.get(f"{side}_tokens_details") or {} for side in ("prompt", "completion"))
    read = usage.get("prompt_tokens") or 0
    tokens = Tokens(
        input=read,
        cached=prompt.get("cached_tokens") or 0,
        cache_write=prompt.get("cache_write_tokens") or 0,
        # Some providers count reasoning in the total alone.
        output=max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - read),
        reasoning=completion.get("reasoning_tokens") or 0,
    )
    return tokens if tokens.total else None
