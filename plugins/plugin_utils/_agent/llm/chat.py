"""OpenAI's chat completions, which most other servers speak too."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..._model.usage import Tokens
from .dialect import NOTHING, Answer, Call, Dialect, Json, text_of


class Chat(Dialect):
    path, what = "/chat/completions", "chat completion"

    def request(self, briefing: str, messages: list[Json]) -> Json:
        tools = [
            {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}
            for name, description, schema in self.tools
        ]
        effort = {"reasoning_effort": self.settings.effort} if self.settings.effort else {}
        return {"messages": [{"role": "system", "content": briefing}, *messages], "tools": tools, **effort}

    def results(self, calls: Sequence[Call], texts: Sequence[str]) -> list[Json]:
        return [{"role": "tool", "tool_call_id": it.id, "content": text} for it, text in zip(calls, texts, strict=True)]

    def _answer(self, body: Json) -> Answer:
        message = body["choices"][0]["message"]
        sent = [(it, it.get("function") or {}) for it in message.get("tool_calls") or ()]
        calls = [Call.of(it.get("id"), function.get("name"), function.get("arguments")) for it, function in sent]
        text = text_of(message.get("content") or message.get("refusal"))
        reasoning = text_of(message.get("reasoning_content") or message.get("reasoning"))
        echo = _filled(message | {"tool_calls": [_echo(it, call) for (it, _), call in zip(sent, calls, strict=True)]})
        echo |= {"role": "assistant", "content": text or (None if calls else NOTHING)}
        tokens, effort = _tokens(body.get("usage") or {}), self.settings.effort
        # This API does not say what it applied, and many servers take any word.
        is_borne_out = bool(reasoning or tokens.reasoning) != (effort == "none")
        return Answer(
            text_of(body.get("model")), text, reasoning, calls, tokens, [echo], effort if is_borne_out else None
        )


def _filled(fields: Json) -> Json:
    """Some servers refuse their own null or empty list. DeepSeek demands its empty text back."""
    return {key: value for key, value in fields.items() if value not in (None, [], {})}


def _echo(sent: Json, call: Call) -> Json:
    name, arguments = call.echo()
    function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    return {**_filled(sent), "id": call.id, "type": "function", "function": function}


def _tokens(usage: Json) -> Tokens:
    prompt, completion = (usage.get(f"{side}_tokens_details") or {} for side in ("prompt", "completion"))
    read = usage.get("prompt_tokens") or 0
    return Tokens(
        input=read,
        cached=prompt.get("cached_tokens") or 0,
        cache_write=prompt.get("cache_write_tokens") or 0,
        # Some providers count reasoning in the total alone.
        output=max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - read),
        reasoning=completion.get("reasoning_tokens") or 0,
    )
