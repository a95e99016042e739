"""Anthropic's Messages API."""

from __future__ import annotations

from collections.abc import Sequence

from ..._model.usage import Tokens
from .dialect import NOTHING, Answer, Call, Dialect, Json, text_of

_MOST_TOKENS = 32_000
"""Of one answer. The API wants a number, and this is the most that all current models take."""
_CACHED = {"cache_control": {"type": "ephemeral"}}


class Messages(Dialect):
    path, what = "/messages", "message"

    def request(self, briefing: str, messages: list[Json]) -> Json:
        *earlier, last = messages
        *blocks, end = [_text(last["content"])] if isinstance(last["content"], str) else last["content"]
        request = {
            "max_tokens": _MOST_TOKENS,
            # All up to a mark is cached. The last mark moves on with each turn.
            "system": [_text(briefing) | _CACHED],
            "messages": [*earlier, last | {"content": [*blocks, end | _CACHED]}],
            "tools": [{"name": name, "description": about, "input_schema": it} for name, about, it in self.tools],
        }
        if self.settings.effort:
            request["thinking"] = {"type": "adaptive", "display": "summarized"}
            request["output_config"] = {"effort": self.settings.effort}
        return request

    def results(self, calls: Sequence[Call], texts: Sequence[str]) -> list[Json]:
        pairs = zip(calls, texts, strict=True)
        blocks = [{"type": "tool_result", "tool_use_id": call.id, "content": text} for call, text in pairs]
        return [{"role": "user", "content": blocks}]

    def _answer(self, body: Json) -> Answer:
        texts, thoughts, calls, echo = [], [], [], []
        for block in body["content"]:
            if block["type"] == "tool_use":
                calls.append(call := Call.of(block.get("id"), block.get("name"), block.get("input")))
                name, arguments = call.echo()
                echo.append({"type": "tool_use", "id": call.id, "name": name, "input": arguments})
            elif block["type"] != "text":
                thoughts.append(text_of(block.get("thinking")))
                echo.append(block)  # it is signed
            elif (text := text_of(block["text"])).strip():
                texts.append(text)
                echo.append(_text(text))
        if not (texts or calls):
            echo.append(_text(NOTHING))
        usage = body.get("usage") or {}
        cached, written = (usage.get(f"cache_{kind}_input_tokens") or 0 for kind in ("read", "creation"))
        tokens = Tokens(
            input=(usage.get("input_tokens") or 0) + cached + written,
            cached=cached,
            cache_write=written,
            output=usage.get("output_tokens") or 0,
            reasoning=(usage.get("output_tokens_details") or {}).get("thinking_tokens") or 0,
        )
        # Anthropic refuses an effort that a model does not have. Other servers may pass over it.
        effort = self.settings.effort if thoughts or self.settings.own_api == "messages" else None
        message = {"role": "assistant", "content": echo}
        return Answer(
            text_of(body.get("model")), "\n".join(texts), "\n".join(thoughts), calls, tokens, [message], effort
        )


def _text(text: str) -> Json:
    return {"type": "text", "text": text}
